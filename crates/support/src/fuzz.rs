//! A seeded fuzzer: it damages the admissions of the golden cases, which reach every rule.

use std::{env, thread};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::{
    admission::{Admission, Answer},
    golden,
};

/// What our parsers split at, trim, count or convert.
#[rustfmt::skip]
const TOKENS: &[&str] = &[
    "", " ", "\t", "\n", "\0", "\u{1b}[2J", "\u{a0}", "\u{202e}", "\u{feff}", "é", "İ", "ß", "\u{b5}s", "🔑",
    ".", ",", "/", "=", "*", "*.", "-", "+", "_", "!", "(", ")", " in ", "{}", "\"", "\\", ":", "::", "auto-",
    "0", "1", "255", "65536", "9223372036854775807", "18446744073709551616", "s", "ms", "h", "A", "infra",
];

pub struct Fuzzer(pub Rng);

/// Runs `test` with each seed below `FUZZ_CASES`, or else below `cases`.
pub fn each_seed(cases: u64, mut test: impl FnMut(&mut Fuzzer)) {
    struct Blame(u64);
    impl Drop for Blame {
        fn drop(&mut self) {
            if thread::panicking() {
                eprintln!("That was seed {}.", self.0);
            }
        }
    }
    for seed in 0..env::var("FUZZ_CASES").map_or(cases, |cases| cases.parse().unwrap()) {
        let _blame = Blame(seed);
        test(&mut Fuzzer(Rng::with_seed(seed)));
    }
}

/// Every admission of the golden cases.
pub fn corpus(policy: impl Fn(&Admission) -> Answer) -> Vec<Admission> {
    let mut all = Vec::new();
    golden::play(&mut |admission| {
        let answer = policy(&admission);
        all.push(admission);
        answer
    });
    all
}

impl Fuzzer {
    pub fn pick<'a, T>(&mut self, all: &'a [T]) -> &'a T {
        self.0.choice(all).unwrap()
    }

    /// One of `corpus`, damaged in a few places.
    pub fn admission(&mut self, corpus: &[Admission]) -> Admission {
        let mut admission = self.pick(corpus).clone();
        for _ in 0..self.0.usize(1..=4) {
            let Admission { object, old, settings, objects, .. } = &mut admission;
            let parts: Vec<_> = [object, settings].into_iter().chain(old).chain(objects).collect();
            let part = self.0.choice(parts).unwrap();
            self.json(part);
        }
        admission
    }

    /// Damages one value in `json`, mostly a leaf.
    pub fn json(&mut self, json: &mut Value) {
        let goes_on = self.0.u8(..16) > 0;
        match json {
            Value::String(text) if goes_on => *text = self.text(text),
            Value::Array(items) if goes_on && !items.is_empty() => {
                let at = self.0.usize(..items.len());
                match self.0.u8(..8) {
                    0 => items.extend(vec![items[at].clone(); *self.pick(&[1, 64])]),
                    _ => self.json(&mut items[at]),
                }
            }
            Value::Object(fields) if goes_on && !fields.is_empty() => {
                // With another type, an object is merely left out.
                let keys =
                    fields.keys().filter(|key| !["apiVersion", "kind"].contains(&key.as_str()));
                let key = self.0.choice(keys.cloned().collect::<Vec<_>>()).unwrap_or_default();
                let mut value = fields.remove(&key).unwrap_or_default();
                match self.0.u8(..16) {
                    0 => {}
                    1 => drop(fields.insert(self.text(&key), value)),
                    _ => {
                        self.json(&mut value);
                        fields.insert(key, value);
                    }
                }
            }
            _ => {
                let others = json!([
                    null,
                    true,
                    0,
                    -1,
                    443,
                    65536,
                    0.5,
                    1e308,
                    u64::MAX,
                    "",
                    [],
                    {},
                    [json]
                ]);
                *json = self.pick(others.as_array().unwrap()).clone();
            }
        }
    }

    /// `text` with a few spans replaced, some by enough to pass a limit.
    pub fn text(&mut self, text: &str) -> String {
        let mut text = text.to_owned();
        for _ in 0..self.0.usize(1..=3) {
            let start = text.floor_char_boundary(self.0.usize(..=text.len()));
            let end = text.floor_char_boundary(start + self.pick(&[0, 0, 1, 2, 8, 1000]));
            let times = *self.pick(&[1, 1, 1, 1, 1, 1, 2, 20, 63, 253]);
            text.replace_range(start..end, &self.pick(TOKENS).repeat(times));
        }
        text
    }
}
