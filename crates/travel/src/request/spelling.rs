//! Places that are not written as the gazetteer has them.

use std::ops::Range;

use super::{
    mentions::Mention,
    text::{Text, ends},
};
use crate::{
    Country, Place,
    gazetteer::{is_ordinary_word, places_with_key, some_name_starts_with},
};

/// Shorter words are too often a letter away from a name.
const WORD_LENGTHS: Range<usize> = 6..20;

/// A well-known name with the wrong letters doubled: "Phillipines", "Morroco".
/// Any other slip could mean two places ("Austrlia"), so it gets a question.
pub(super) fn misspelt(text: &Text, start: usize) -> Option<Mention> {
    let length = text.folded[start..].bytes().take_while(u8::is_ascii_alphabetic).count();
    let has_cue = text.is_capital(start) || ends(text.before(start), "to|in|visit|visiting");
    if !has_cue || !WORD_LENGTHS.contains(&length) {
        return None;
    }
    let span = start..start + length;
    let mut letters: Vec<char> = text.folded[span.clone()].chars().collect();
    letters.dedup();
    let keys = letters.iter().fold(vec![String::new()], |keys, letter| {
        let longer = keys.iter().flat_map(|key| [format!("{key}{letter}"), format!("{key}{letter}{letter}")]);
        longer.filter(|key| some_name_starts_with(key)).collect()
    });
    let names = keys.iter().filter(|key| !is_ordinary_word(key));
    let places = names.flat_map(|key| places_with_key(key)).filter(Place::is_well_known);
    mention(span, places.collect())
}

/// Flag emoji, each of which spells its country's code in two regional indicators.
pub(super) fn flags(text: &Text) -> Vec<Mention> {
    let as_letter =
        |(start, symbol): (usize, char)| Some((start, ('🇦'..='🇿').zip('A'..).find(|it| it.0 == symbol)?.1));
    let letters: Vec<(usize, char)> = text.folded.char_indices().filter_map(as_letter).collect();
    let flag = |pair: &[(usize, char)]| {
        let country = Country::by_code(&pair.iter().map(|letter| letter.1).collect::<String>())?;
        mention(pair[0].0..pair[1].0 + '🇦'.len_utf8(), vec![country.place()])
    };
    letters.chunks(2).filter(|pair| pair.len() == 2).filter_map(flag).collect()
}

fn mention(span: Range<usize>, candidates: Vec<Place>) -> Option<Mention> {
    (!candidates.is_empty()).then_some(Mention { end: span.end, span, candidates, is_ordinary_word: false })
}
