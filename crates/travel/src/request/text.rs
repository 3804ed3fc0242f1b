//! A folded request, and the tests on what stands before and after a point in it.
//!
//! Phrases are `|`-separated lists in folded spelling. Latin ones match whole words only.

use std::ops::Range;

use crate::fold::fold_noting_capitals;

pub(super) struct Text {
    pub(super) folded: String,
    capitals: Vec<usize>,
}

impl Text {
    pub(super) fn new(words: &str) -> Text {
        let mut capitals = Vec::new();
        let folded = fold_noting_capitals(words, |offset| capitals.push(offset));
        Text { folded, capitals }
    }

    pub(super) fn is_capital(&self, offset: usize) -> bool {
        self.capitals.binary_search(&offset).is_ok()
    }

    pub(super) fn before(&self, offset: usize) -> &str {
        self.folded[..offset].trim_end_matches(' ')
    }

    pub(super) fn after(&self, offset: usize) -> &str {
        self.folded[offset..].trim_start_matches(' ')
    }

    /// The offset of a tail of the text.
    pub(super) fn offset_of(&self, tail: &str) -> usize {
        self.folded.len() - tail.len()
    }

    /// Every occurrence of the phrases, phrase by phrase.
    pub(super) fn find(&self, phrases: &str) -> impl Iterator<Item = Range<usize>> {
        let matches = phrases.split_terminator('|').flat_map(|phrase| self.folded.match_indices(phrase));
        matches.map(|(start, phrase)| start..start + phrase.len()).filter(|span| {
            let (phrase, before) = (&self.folded[span.clone()], &self.folded[..span.start]);
            !joins(before, phrase) && !joins(phrase, &self.folded[span.end..])
        })
    }

    pub(super) fn has(&self, phrases: &str) -> bool {
        self.find(phrases).next().is_some()
    }
}

/// What follows the longest of the phrases that `text` starts with.
pub(super) fn skip<'a>(text: &'a str, phrases: &str) -> Option<&'a str> {
    let rests = phrases
        .split_terminator('|')
        .filter_map(|phrase| text.strip_prefix(phrase).filter(|rest| !joins(phrase, rest)));
    rests.min_by_key(|rest| rest.len()).map(|rest| rest.trim_start_matches(' '))
}

/// What precedes the longest of the phrases that `text` ends with.
pub(super) fn skip_back<'a>(text: &'a str, phrases: &str) -> Option<&'a str> {
    let rests = phrases
        .split_terminator('|')
        .filter_map(|phrase| text.strip_suffix(phrase).filter(|rest| !joins(rest, phrase)));
    rests.min_by_key(|rest| rest.len()).map(|rest| rest.trim_end_matches(' '))
}

pub(super) fn skip_optional<'a>(text: &'a str, phrases: &str) -> &'a str {
    skip(text, phrases).unwrap_or(text)
}

pub(super) fn skip_back_optional<'a>(text: &'a str, phrases: &str) -> &'a str {
    skip_back(text, phrases).unwrap_or(text)
}

pub(super) fn starts(text: &str, phrases: &str) -> bool {
    skip(text, phrases).is_some()
}

pub(super) fn ends(text: &str, phrases: &str) -> bool {
    skip_back(text, phrases).is_some()
}

pub(super) fn is_katakana(letter: char) -> bool {
    matches!(letter, 'ァ'..='ヺ' | 'ー')
}

pub(super) fn is_kanji(letter: char) -> bool {
    matches!(letter, '一'..='鿿' | '々')
}

/// Whether the two halves meet inside a Latin word.
pub(super) fn joins(left: &str, right: &str) -> bool {
    let is_letter = |letter: char| letter.is_ascii_alphabetic();
    left.ends_with(is_letter) && right.starts_with(is_letter)
}
