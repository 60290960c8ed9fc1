//! Finds the items of a list. It looks at 64 bytes at once, and only for the brackets that are
//! outside strings.

use std::{array, iter};

use wide::u8x16;

/// One bit for each byte of a block, the first byte's lowest.
type Mask = u64;
const BLOCK: usize = Mask::BITS as usize;

/// The JSON of each object in the `items` of `list`. `None` if that is not a whole list.
///
/// Only the nesting is checked. Whoever decodes an item finds any other fault in it.
pub fn list_items(list: &str) -> Option<Vec<&str>> {
    let (mut depth, mut start) = (0_usize, 0);
    let (mut items, mut is_in_items) = (None, false);
    for at in brackets(list.as_bytes()) {
        let (before, rest) = list.split_at_checked(at)?;
        let bracket = *rest.as_bytes().first()?;
        match (bracket, depth) {
            (b'[', 0) => return None,
            (b'[', 1) if ends_with_key(before, r#""items""#) => {
                (items, is_in_items) = (Some(Vec::new()), true);
            }
            (b'{', 2) => start = at,
            (b'}', 3) if is_in_items => items.as_mut()?.push(list.get(start..=at)?),
            (b']', 2) => is_in_items = false,
            (b'}', 1) => return items.filter(|_| rest.trim_ascii_end().len() == 1),
            _ => {}
        }
        depth = if matches!(bracket, b'{' | b'[') { depth + 1 } else { depth.checked_sub(1)? };
    }
    None
}

fn ends_with_key(json: &str, key: &str) -> bool {
    json.trim_ascii_end().strip_suffix(':').is_some_and(|it| it.trim_ascii_end().ends_with(key))
}

/// The position of each of `{}[]` that is not in a string.
fn brackets(json: &[u8]) -> impl Iterator<Item = usize> {
    let mut scanner = Scanner::default();
    let masks = json.chunks(BLOCK).map(move |block| {
        let Some(whole) = block.as_array() else {
            return scanner.brackets(&array::from_fn(|at| block.get(at).copied().unwrap_or(b' ')));
        };
        scanner.brackets(whole)
    });
    masks.enumerate().flat_map(|(n, mask)| bits(mask).map(move |bit| n * BLOCK + bit))
}

/// What a block must know of those before it.
#[derive(Default)]
struct Scanner {
    is_in_string: bool,
    is_after_backslash: bool,
}

impl Scanner {
    fn brackets(&mut self, block: &[u8; BLOCK]) -> Mask {
        let is = |bytes: u8x16, byte| bytes.simd_eq(u8x16::splat(byte));
        let escaped = self.escaped(mask(block, |it| is(it, b'\\')));
        let in_strings = self.in_strings(mask(block, |it| is(it, b'"')) & !escaped);
        // A square bracket and its curly one differ in this bit alone.
        let curly = |bytes| bytes | u8x16::splat(b'[' ^ b'{');
        mask(block, |it| is(curly(it), b'{') | is(curly(it), b'}')) & !in_strings
    }

    /// The bytes that follow a backslash which is not escaped itself.
    fn escaped(&mut self, backslashes: Mask) -> Mask {
        let mut escaped = Mask::from(self.is_after_backslash);
        for bit in bits(backslashes) {
            escaped |= (1 << bit & !escaped) << 1;
        }
        self.is_after_backslash = (backslashes & !escaped).leading_ones() > 0;
        escaped
    }

    /// The bytes with an odd number of `quotes` up to them.
    fn in_strings(&mut self, quotes: Mask) -> Mask {
        let odd = [1, 2, 4, 8, 16, 32].into_iter().fold(quotes, |odd, width| odd ^ odd << width);
        let in_strings = if self.is_in_string { !odd } else { odd };
        self.is_in_string = in_strings.leading_ones() > 0;
        in_strings
    }
}

fn mask(block: &[u8; BLOCK], test: impl Fn(u8x16) -> u8x16) -> Mask {
    let vectors = block.as_chunks().0.iter().rev();
    vectors.fold(0, |mask, &bytes| {
        mask << 16 | Mask::from(test(u8x16::from_array(bytes)).to_bitmask())
    })
}

fn bits(mask: Mask) -> impl Iterator<Item = usize> {
    let remaining = iter::successors(Some(mask), |mask| Some(mask & mask.wrapping_sub(1)));
    remaining.take_while(|&mask| mask != 0).map(|mask| mask.trailing_zeros() as usize)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use serde_json::{Value, json};

    use super::*;

    /// Mostly of the characters that mean something outside a string.
    fn text(rng: &mut Rng) -> String {
        let characters = ['\\', '\\', '"', '{', '}', '[', ']', ':', ',', '\n', 'a', 'é', '𝄞'];
        (0..rng.usize(..90)).filter_map(|_| rng.choice(characters)).collect()
    }

    fn value(rng: &mut Rng, depth: usize) -> Value {
        let children = 0..rng.usize(..=depth);
        match rng.u8(..5) {
            0 => json!(rng.u8(..)),
            1 => text(rng).into(),
            2 => children.map(|_| value(rng, depth - 1)).collect(),
            3 => json!({ "items": [{}] }),
            _ => children.map(|_| (text(rng), value(rng, depth - 1))).collect(),
        }
    }

    #[test]
    fn the_objects_are_those_that_a_parser_finds_and_a_list_that_is_cut_has_none() {
        for mut rng in (0..1000).map(Rng::with_seed) {
            let items: Vec<_> = (0..rng.usize(..6)).map(|_| value(&mut rng, 3)).collect();
            let list = json!({ "a": value(&mut rng, 3), "items": items, "z": value(&mut rng, 3) });
            let list = if rng.bool() { format!("{list}") } else { format!("{list:#}") };

            let found = list_items(&list).unwrap().into_iter();
            let found: Vec<Value> = found.map(|it| serde_json::from_str(it).unwrap()).collect();
            assert_eq!(
                found,
                items.into_iter().filter(Value::is_object).collect::<Vec<_>>(),
                "{list}"
            );
            let (cut, _) = list.split_at(list.floor_char_boundary(rng.usize(..list.len())));
            assert_eq!(list_items(cut), None, "{cut}");
        }
    }

    #[test]
    fn other_json_is_no_list() {
        let nested = r#"{"status":{"items":[]}}"#;
        for json in ["", "}", "{}", "[[]]", r#"{"items":{}}"#, r#"{"items":[]}{}"#, nested] {
            assert_eq!(list_items(json), None, "{json}");
        }
    }
}
