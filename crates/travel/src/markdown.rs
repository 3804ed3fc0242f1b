//! Putting other people's words into an answer, where they have to stay words.

use crate::Position;

/// Text for one line or table cell, with no markup of its own.
pub fn plain(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for letter in text.trim().chars() {
        match letter {
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' => escaped.extend(['\\', letter]),
            _ if letter.is_control() => escaped.push(' '),
            _ => escaped.push(letter),
        }
    }
    escaped
}

pub fn link(text: &str, url: &str) -> String {
    format!("[{}]({})", plain(text), url.replace('(', "%28").replace(')', "%29").replace(' ', "%20"))
}

impl Position {
    /// This point on OpenStreetMap.
    pub fn map_url(self) -> String {
        format!("https://osm.org/?mlat={:.4}&mlon={:.4}&zoom=17", self.latitude, self.longitude)
    }
}
