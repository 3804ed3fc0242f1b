//! Other people's text, made safe for a terminal.

use std::borrow::Cow;
use std::io::{self, ErrorKind, Write, stderr, stdout};
use std::process::ExitCode;

use crate::Abort;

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

pub(crate) fn one_line(text: &str) -> String {
    printable(text).trim_end().replace('\n', " ")
}

/// A whole document on stdout, which its maker has made safe.
pub(crate) fn print(document: &str) -> Result<ExitCode, Abort> {
    written(write_out(document))
}

pub(super) fn write_out(text: &str) -> io::Result<()> {
    stdout().write_all(text.as_bytes()).and_then(|()| stdout().flush())
}

/// A reader that has had enough, as `head` does, needs no message.
pub(super) fn written(result: io::Result<()>) -> Result<ExitCode, Abort> {
    match result {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Abort::Failed(format!("cannot write the answer: {cause}")))
        }
        _ => Ok(ExitCode::SUCCESS),
    }
}

/// One line on stderr.
pub(crate) fn aside(line: &str) {
    let _ = writeln!(stderr(), "{}", one_line(line));
}

pub(crate) fn error(message: &str) {
    let _ = writeln!(stderr(), "error: {}", printable(message).trim_end());
}
