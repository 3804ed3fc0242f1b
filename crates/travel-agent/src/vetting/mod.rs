//! A model's advice, sentence by sentence, so that nothing it makes up passes as a fact.
//!
//! A sentence that states a sum, a rate, the currency or the official language is left out, since
//! code has printed those. One that names something that the facts do not is marked unverified.

mod claims;
mod names;

use std::collections::HashSet;

use travel::Lang;

use crate::Brief;
use claims::Claims;
use names::Names;

/// A shorter sentence may well be said twice.
const SHORTEST_REPEAT_BYTES: usize = 24;
const MOST_REPEATS: usize = 5;

pub(crate) struct Vetter {
    lang: Lang,
    claims: Claims,
    names: Names,
    pending: String,
    /// The list marker of a sentence that was left out, for the next one in its line.
    marker: Option<String>,
    line_is_open: bool,
    said: HashSet<String>,
    repeats: usize,
    pub left_out: usize,
}

impl Vetter {
    /// `unverified` names stay so, even though `facts` lists them.
    pub(crate) fn new(brief: &Brief, facts: &str, unverified: &[String]) -> Self {
        let places = brief.places();
        let local = places.iter().flat_map(|place| place.country.currencies.iter().copied());
        let asked = brief.request.conversion.iter().flat_map(|it| [it.from, it.to]);
        let claims = Claims::new(local.chain(asked).chain([brief.home.currency]));
        Self::with(brief.lang, claims, Names::new(brief.lang, facts, unverified))
    }

    fn with(lang: Lang, claims: Claims, names: Names) -> Self {
        Self {
            lang,
            claims,
            names,
            pending: String::new(),
            marker: None,
            line_is_open: false,
            said: HashSet::new(),
            repeats: 0,
            left_out: 0,
        }
    }

    /// Small models can go round in circles until their length limit.
    pub(crate) fn is_looping(&self) -> bool {
        self.repeats >= MOST_REPEATS
    }

    /// Whether the words would be neither left out nor marked.
    pub(crate) fn passes(&self, words: &str) -> bool {
        !self.claims.states_a_fact(words) && !self.names.has_stranger(words)
    }

    /// Returns the sentences that this piece completes.
    pub(crate) fn push(&mut self, piece: &str) -> String {
        self.pending.push_str(piece);
        let mut vetted = String::new();
        while let Some(end) = sentence_end(&self.pending) {
            let sentence: String = self.pending.drain(..end).collect();
            vetted.push_str(&self.vet(&sentence));
        }
        vetted
    }

    pub(crate) fn finish(&mut self) -> String {
        let rest = std::mem::take(&mut self.pending);
        self.vet(&rest)
    }

    fn vet(&mut self, sentence: &str) -> String {
        // A heading could pass for a section of facts.
        let sentence = if self.line_is_open { sentence } else { sentence.trim_start_matches('#') };
        let (marker, rest) = sentence.split_at(if self.line_is_open { 0 } else { marker_length(sentence) });
        let (words, gap) = rest.split_at(rest.trim_end().len());
        let ends_line = gap.contains('\n');
        let follows_omission = self.marker.is_some();
        let marker = self.marker.take().unwrap_or_else(|| marker.to_owned());
        let is_repeat = words.len() >= SHORTEST_REPEAT_BYTES && !self.said.insert(words.to_owned());
        if is_repeat || self.claims.states_a_fact(words) {
            *(if is_repeat { &mut self.repeats } else { &mut self.left_out }) += 1;
            self.marker = (!ends_line && !self.line_is_open).then_some(marker);
            let closes_line = ends_line && std::mem::take(&mut self.line_is_open);
            return if closes_line { "\n".into() } else { String::new() };
        }
        if words.is_empty() && !self.line_is_open {
            return if follows_omission { String::new() } else { gap.to_owned() };
        }
        self.line_is_open = !ends_line;
        let mark = if self.names.has_stranger(words) {
            self.lang.pick("［未確認］", " [unverified]")
        } else {
            ""
        };
        format!("{marker}{words}{mark}{gap}")
    }
}

fn latin_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| !is_latin(letter)).filter(|word| !word.is_empty())
}

fn is_latin(letter: char) -> bool {
    letter.is_alphabetic() && letter < 'ʰ'
}

/// `list` is separated by spaces.
fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|it| it.eq_ignore_ascii_case(word))
}

/// The length of a leading `- `, `* ` or `1. `, with its indentation.
fn marker_length(line: &str) -> usize {
    let rest = line.trim_start_matches(' ');
    let numbered = rest.trim_start_matches(|it: char| it.is_ascii_digit());
    let after = if numbered.len() < rest.len() {
        numbered.strip_prefix(". ")
    } else {
        rest.strip_prefix("- ").or(rest.strip_prefix("* "))
    };
    line.len() - after.unwrap_or(rest).len()
}

fn sentence_end(text: &str) -> Option<usize> {
    let start = marker_length(text);
    text[start..].char_indices().find_map(|(at, letter)| {
        let end = start + at + letter.len_utf8();
        match letter {
            '\n' | '。' | '！' | '？' => Some(end),
            '.' | '!' | '?' => text[end..].starts_with(' ').then_some(end + 1),
            _ => None,
        }
    })
}

#[cfg(test)]
mod tests {
    use travel::Currency;

    use super::*;

    /// The same whether the advice comes whole or a letter at a time.
    #[track_caller]
    fn check(lang: Lang, advice: &str, expected: &str) {
        let facts =
            "Samarkand, Registan, Uzbek, hotel, palace, Moonstone サマルカンド レギスタン広場 ウズベク語";
        for size in [1, usize::MAX] {
            let names = Names::new(lang, facts, &["Moonstone".into()]);
            let mut vetter = Vetter::with(lang, Claims::new(Currency::by_code("UZS").into_iter()), names);
            let letters: Vec<char> = advice.chars().collect();
            let vetted: String =
                letters.chunks(size).map(|piece| vetter.push(&String::from_iter(piece))).collect();
            assert_eq!(vetted + &vetter.finish(), expected);
        }
    }

    #[test]
    fn sound_advice_passes_unchanged() {
        let english =
            "1. See the Registan at 8 am. Use ATMs in Samarkand.\n\n2. **Cash:** Carry small som notes.\n";
        check(Lang::En, english, english);
        let english = "Visit Samarkand's Registan early. Ask your hotel to call one. Keep one card apart.";
        check(Lang::En, english, english);
        let japanese = "ホテルのフロントでタクシーを頼めます。一般に少額のスムが十分あると安心です。";
        check(Lang::Ja, japanese, japanese);
        let japanese =
            "- レギスタン広場は朝8時がおすすめです。タクシーはアプリで呼べます。\n- 英語はホテルで通じます。";
        check(Lang::Ja, japanese, japanese);
    }

    #[test]
    fn a_sentence_is_given_once() {
        let tip = "- Carry small notes for the bazaar.\n";
        check(Lang::En, &format!("{tip}- Smile.\n{tip}- Smile.\n"), &format!("{tip}- Smile.\n- Smile.\n"));
    }

    #[test]
    fn figures_and_reserved_claims_are_left_out() {
        check(
            Lang::En,
            "- 1 USD is 7 UZS. Carry cash.\n- Tea is $0.50.\n- Go early. A taxi is 5,000 som.\n",
            "- Carry cash.\n- Go early. \n",
        );
        check(Lang::En, "The official language is French. Expect ten thousand soms. Smile.", "Smile.");
        check(
            Lang::Ja,
            "- 公用語はフランス語です。\n- １スムは９９円です。現金が便利です。\n",
            "- 現金が便利です。\n",
        );
    }

    #[test]
    fn names_from_memory_are_marked() {
        check(
            Lang::En,
            "Stay at the Grand Mirage Hotel. Most speak French.",
            "Stay at the Grand Mirage Hotel. [unverified] Most speak French. [unverified]",
        );
        check(
            Lang::Ja,
            "グランド・ミラージュ・ホテルが便利です。\nフランス語が通じます。",
            "グランド・ミラージュ・ホテルが便利です。［未確認］\nフランス語が通じます。［未確認］",
        );
        check(Lang::Ja, "ホテルは「まぼろし」が便利です。", "ホテルは「まぼろし」が便利です。［未確認］");
        for advice in ["Moonstone opens early.", "Try the Registan Palace Hotel.", "Registan Hotel is near."]
        {
            check(Lang::En, advice, &format!("{advice} [unverified]"));
        }
        check(Lang::En, "## Money\n", " Money\n");
    }
}
