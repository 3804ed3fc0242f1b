//! Other people's text, made safe for a terminal.

use std::borrow::Cow;
use std::io::{Write, stderr};

/// Drops control characters, with which text could move the cursor or command the terminal.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let is_command = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
    if text.contains(is_command) { text.replace(is_command, "").into() } else { text.into() }
}

/// JSON escapes only the first range of control characters. This escapes the second, losing nothing.
pub(crate) fn printable_json(json: &str) -> String {
    let mut safe = String::with_capacity(json.len());
    for c in json.chars() {
        match c {
            '\u{7f}'..='\u{9f}' => safe.push_str(&format!("\\u{:04x}", u32::from(c))),
            c => safe.push(c),
        }
    }
    safe
}

pub(super) fn one_line(text: &str) -> String {
    printable(text).trim_end().replace('\n', " ")
}

/// One line on stderr.
pub(crate) fn aside(line: &str) {
    let _ = writeln!(stderr(), "{}", one_line(line));
}

pub(crate) fn error(message: &str) {
    let _ = writeln!(stderr(), "error: {}", printable(message).trim_end());
}
