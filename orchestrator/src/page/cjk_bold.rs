//! CommonMark does not take `**` for bold between punctuation and a letter, which is where text without spaces
//! has it. So while such text is parsed, the stars are padded with something that passes for a letter.

use pulldown_cmark::{Event, Tag};

/// A noncharacter, which Unicode keeps for a program's own use.
const PAD: char = '\u{FDD0}';

pub(super) fn padded(text: &str) -> String {
    let (mut padded, mut rest) = (String::new(), text);
    while let Some(start) = rest.find("**") {
        let (head, tail) = rest.split_at(start);
        rest = tail.trim_start_matches('*');
        let sides = [head.chars().next_back(), rest.chars().next()];
        let is_due = sides.into_iter().flatten().any(is_cjk) && !head.ends_with('\\');
        let [before, after] =
            sides.map(|side| side.filter(|it| is_due && !it.is_whitespace()).and(Some(PAD)));
        let stars = &tail[..tail.len() - rest.len()];
        padded.extend(head.chars().chain(before).chain(stars.chars()).chain(after));
    }
    padded + rest
}

pub(super) fn unpadded(text: &str) -> String {
    text.replace(PAD, "")
}

/// In HTML an address is percent-encoded, where [`unpadded`] would miss the padding.
pub(super) fn unpad_link(mut event: Event<'_>) -> Event<'_> {
    if let Event::Start(Tag::Link { dest_url, .. }) = &mut event {
        *dest_url = unpadded(dest_url).into();
    }
    event
}

/// Ideographs, kana and their punctuation; Hangul; full-width forms.
fn is_cjk(character: char) -> bool {
    matches!(character, '\u{2E80}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7AF}' | '\u{FF00}'..='\u{FFEF}')
}
