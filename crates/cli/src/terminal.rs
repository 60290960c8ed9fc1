//! What people are shown. Colour is dropped unless the stream is a terminal, and users' text never
//! drives one.

use std::{
    fmt::Write as _,
    io::{ErrorKind, Write},
};

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use serde_json::Value;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const RED: Style = AnsiColor::Red.on_default();

/// Lines for standard output.
#[derive(Default)]
pub struct Page(String);

impl Page {
    pub fn line(&mut self, style: Style, text: impl AsRef<str>) {
        self.0.extend([format!("{style}{}{style:#}\n", escaped(text.as_ref()))]);
    }

    /// Sets what follows apart from what came before, if anything did.
    pub fn gap(&mut self) {
        self.0.extend((!self.0.is_empty()).then_some('\n'));
    }

    pub fn print(&self) -> Result<()> {
        write(anstream::stdout(), &self.0)
    }
}

/// Such as `1 route` or `2 routes`.
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// For YAML and scripts, which have escapes of their own.
pub fn print(text: &str) -> Result<()> {
    write(std::io::stdout(), text)
}

/// JSON may leave all but the ASCII controls unescaped, and some of the others drive a terminal too.
pub fn print_json(json: &Value) -> Result<()> {
    let mut text = String::new();
    for unit in format!("{json:#}\n").encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ ..=b'~') => text.push(byte.into()),
            _ => write!(text, "\\u{unit:04x}")?,
        }
    }
    print(&text)
}

/// Goes to standard error, and so stays out of a pipe.
pub fn note(text: impl AsRef<str>) {
    anstream::eprintln!("{BOLD}note:{BOLD:#} {}", escaped(text.as_ref()));
}

pub fn error(error: &anyhow::Error) {
    let lines: Vec<_> = format!("{error:#}").lines().map(escaped).collect();
    anstream::eprintln!("{RED}error:{RED:#} {}", lines.join("\n"));
}

/// A reader that has seen enough, as `head` has, is no error.
fn write(mut stream: impl Write, text: &str) -> Result<()> {
    match stream.write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

pub fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '\\' | '\'' | '"' => escaped.push(c),
            _ => escaped.extend(c.escape_debug()),
        }
    }
    escaped
}
