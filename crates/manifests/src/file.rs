//! One YAML or JSON file, within the limits on its size.

use std::{
    borrow::Cow,
    cell::OnceCell,
    fmt, fs,
    io::{self, Read},
    path::Path,
};

use anyhow::{Context, Error, Result, anyhow, ensure};
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_saphyr::{
    Error::{AliasReplayLimitExceeded, UnknownAnchor},
    Spanned,
    budget::BudgetBreach,
};

use crate::{line::Outline, object::Fault};

/// The path that stands for standard input.
pub const STDIN: &str = "-";
/// The most that one file may hold, as written and with its aliases expanded.
const MAX_BYTES: usize = 64 << 20;
/// The most keys and values in one file, likewise. An export of that size has far fewer.
const MAX_VALUES: usize = 8_000_000;
/// The most YAML events that the aliases of one document may expand to.
const MAX_ALIAS_EVENTS: usize = 100_000;

/// The text of a file. It displays as its name.
pub struct File {
    name: String,
    text: String,
    /// Few runs need a line, so only they pay for keeping the position of each value.
    outlines: OnceCell<Vec<Spanned<Outline>>>,
}

impl File {
    /// Reads the file at `path`, or [`STDIN`].
    ///
    /// # Errors
    /// If it cannot be read or is too large.
    pub fn read(path: &Path) -> Result<Self> {
        let (name, source): (_, io::Result<Box<dyn Read>>) = if path == Path::new(STDIN) {
            ("standard input".into(), Ok(Box::new(io::stdin())))
        } else {
            (path.display().to_string(), fs::File::open(path).map(|file| Box::new(file) as _))
        };
        let mut bytes = Vec::new();
        source
            .and_then(|source| source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
            .with_context(|| format!("cannot read {name}"))?;
        ensure!(
            bytes.len() <= MAX_BYTES,
            "{name}: it is larger than {} MiB. Split it",
            MAX_BYTES >> 20
        );
        Ok(Self::new(name, &bytes))
    }

    /// A file that is in memory, such as an entry of a ConfigMap.
    pub fn new(name: String, bytes: &[u8]) -> Self {
        // Files that were joined with `cat` bring a byte-order mark each.
        let text = encoding_rs::UTF_8.decode(bytes).0.replace("\n\u{feff}", "\n");
        Self { name, text, outlines: OnceCell::new() }
    }

    pub(crate) fn size(&self) -> usize {
        self.text.len()
    }

    /// Whether it seems to have an object of that type, for a file that cannot be parsed.
    pub(crate) fn mentions(&self, group: &str, kind: &str) -> bool {
        let mut kinds = self
            .text
            .split("kind")
            .skip(1)
            .map(|rest| rest.trim_start_matches([':', ' ', '"', '\'']));
        self.text.contains(&format!("{group}/"))
            && kinds.any(|rest| rest.split(|c: char| !c.is_alphanumeric()).next() == Some(kind))
    }

    /// Whether it has the marks of Go's templates, as Helm's do, or of Jinja.
    pub(crate) fn is_template(&self) -> bool {
        ["{{", "{%"].iter().any(|mark| self.text.contains(mark))
    }

    /// Its documents, without the empty ones.
    ///
    /// # Errors
    /// Names the line that is no YAML or JSON, or at which a limit is reached.
    pub fn documents(&self) -> Result<Vec<Value>> {
        self.parse().map_err(|error| {
            let line = error.location().map(|location| location.line());
            self.at(line, &describe(&error))
        })
    }

    /// The error for a fault in the document with that index.
    pub fn error(&self, document: usize, fault: &Fault) -> Error {
        let outlines = self.outlines.get_or_init(|| self.parse().unwrap_or_default());
        let line = outlines.get(document).map(|root| Outline::line_of(root, &fault.pointer));
        self.at(line, &fault.message)
    }

    fn at(&self, line: Option<u64>, message: &str) -> Error {
        let line = line.map(|line| format!("line {line}: ")).unwrap_or_default();
        anyhow!("{self}: {line}{message}")
    }

    /// In `*name: value`, YAML 1.2 makes the colon part of the alias. kubectl does not, and so reads
    /// an alias as a key. Only the parser knows where that is no mere text, so it is asked again for each.
    fn parse<T: DeserializeOwned>(&self) -> Result<Vec<T>, serde_saphyr::Error> {
        let (mut text, mut budget) = (Cow::from(&self.text), MAX_BYTES);
        loop {
            let error = match Self::parse_strictly(&text) {
                Err(error) => error,
                parsed => return parsed,
            };
            budget = budget.saturating_sub(text.len());
            match colon_of_alias(&text, &error).filter(|_| budget > 0) {
                Some(colon) => text.to_mut().insert(colon, ' '),
                None => return Err(error),
            }
        }
    }

    fn parse_strictly<T: DeserializeOwned>(text: &str) -> Result<Vec<T>, serde_saphyr::Error> {
        // The parser's own counts are too low for the export of a large cluster. Without aliases,
        // a file has no more values than bytes, so a small bomb is refused early.
        let count = MAX_VALUES.min(text.len() + MAX_ALIAS_EVENTS);
        let options = serde_saphyr::options! {
            budget: serde_saphyr::budget! {
                max_nodes: count,
                max_events: 2 * count,
                max_documents: count,
                max_aliases: count,
                max_anchors: count,
                max_merge_keys: count,
                max_total_scalar_bytes: MAX_BYTES,
                enforce_alias_anchor_ratio: false,
            },
            alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MAX_ALIAS_EVENTS },
            emit_comments: false,
            non_finite_float_policy: serde_saphyr::NonFiniteFloatPolicy::AsString,
            // The lines around a fault may be those of a Secret, and errors end up in CI logs.
            with_snippet: false,
        };
        serde_saphyr::from_str_multiple_with_options(text, options)
    }
}

impl fmt::Display for File {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// The documents in a string of a manifest. A file may have many such strings, so one that could have
/// aliases to expand is not read.
pub(crate) fn embedded_yaml(text: &str) -> Option<Vec<Value>> {
    let may_have_aliases = text.contains('&') && text.contains('*');
    (!may_have_aliases).then(|| File::parse_strictly(text).ok())?
}

/// Where the colon is that ends the unknown alias of `error`, if it is about one.
fn colon_of_alias(text: &str, error: &serde_saphyr::Error) -> Option<usize> {
    let UnknownAnchor { location } = error.original_error() else { return None };
    let (start, _) = text.char_indices().nth(location.span().offset().try_into().ok()?)?;
    let alias = text.get(start..)?.split([' ', '\t', '\r', '\n']).next()?;
    Some(start + alias.strip_suffix(':')?.len())
}

fn describe(error: &serde_saphyr::Error) -> String {
    match (error.original_error(), error.budget_breach()) {
        (_, Some(BudgetBreach::Depth { .. })) => "it is nested too deep for a manifest".into(),
        (AliasReplayLimitExceeded { .. }, _) | (_, Some(_)) => {
            "it has too many values, or its aliases expand too far. Split it, or write them out"
                .into()
        }
        _ => format!(
            "it is not valid YAML or JSON. Correct it, or render it if it is a template: {error}"
        ),
    }
}
