//! Durations as Go writes them, such as `1m30s` or `1.5h`.

use std::time::Duration;

/// `None` if Go would refuse it, or if it is negative.
pub(crate) fn parse(text: &str) -> Option<Duration> {
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    let mut rest = text.strip_prefix('+').unwrap_or(text);
    if rest == "0" {
        return Some(Duration::ZERO);
    }
    let mut total = 0_i64;
    loop {
        let (number, tail) = rest.split_at(rest.find(|c| !is_numeric(c))?);
        let (unit, tail) = tail.split_at(tail.find(is_numeric).unwrap_or(tail.len()));
        total = total.checked_add(nanoseconds(number, unit)?)?;
        if tail.is_empty() {
            return total.try_into().ok().map(Duration::from_nanos);
        }
        rest = tail;
    }
}

fn nanoseconds(number: &str, unit: &str) -> Option<i64> {
    let unit: i64 = match unit {
        "ns" => 1,
        "us" | "\u{b5}s" | "\u{3bc}s" => 1_000,
        "ms" => 1_000_000,
        "s" => 1_000_000_000,
        "m" => 60_000_000_000,
        "h" => 3_600_000_000_000,
        _ => return None,
    };
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let digit = |c: char| c.to_digit(10).map(i64::from);
    let whole =
        whole.chars().try_fold(0_i64, |sum, c| sum.checked_mul(10)?.checked_add(digit(c)?))?;
    let fraction =
        fraction.chars().rev().try_fold(0, |sum, c| Some((sum + digit(c)? * unit) / 10))?;
    whole.checked_mul(unit)?.checked_add(fraction).filter(|_| !matches!(number, "" | "."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_fractions_and_every_unit_add_up() {
        for (text, millis) in [
            ("0", 0),
            ("+30s", 30_000),
            ("1m30s", 90_000),
            ("1.5h", 5_400_000),
            (".25m5.s", 20_000),
            ("1ms1000us1000µs1000000ns", 4),
        ] {
            assert_eq!(parse(text), Some(Duration::from_millis(millis)), "{text}");
        }
    }

    #[test]
    fn what_go_would_refuse_and_what_is_negative_is_none() {
        let long = format!("{}s", "9".repeat(100));
        for bad in
            ["", "30", "s", ".s", "1m30", "1d", "1S", " 1s", "1..5s", "-1s", "2562048h", &long]
        {
            assert_eq!(parse(bad), None, "{bad}");
        }
    }
}
