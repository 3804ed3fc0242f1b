//! Text as comparable terms, in English and Japanese.
//!
//! Japanese is cut where the script changes, which needs no dictionary: nouns and the stems of verbs are
//! written in kanji or katakana, and the grammar between them in hiragana.

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

/// Stands for any figure, so that an example with 3 of something matches a message with 5.
pub(crate) const FIGURE: &str = "#";

/// Words that say nothing about the subject.
const COMMON: &str = "a about after agent all also am an and answer any are as ask at be been before best but by can \
    could d did do does don each for from get give go good got had has have he help her here his how i if in into is \
    it its just know let like ll m make many may me more much my need no not now of on one or our out please question \
    re s she should so some t tell than that the their them then there these they this to too up us use ve very want \
    was we were what when where which who why will with would you your 何 私 教 知 方 下 願 事 出来 場合 方法 質問";

#[derive(Clone, Copy, PartialEq)]
enum Script {
    Letters,
    Figures,
    Kanji,
    Katakana,
    Hiragana,
    Sign,
    Gap,
}

pub(crate) struct Term {
    /// Stemmed and in lower case.
    pub text: String,
    /// It tells something about the subject.
    pub is_telling: bool,
    pub is_capitalised: bool,
}

pub(crate) fn folded(text: &str) -> String {
    text.nfkc().flat_map(char::to_lowercase).collect()
}

pub(crate) fn has_japanese(text: &str) -> bool {
    text.chars().any(|letter| matches!(script(letter), Script::Kanji | Script::Katakana | Script::Hiragana))
}

pub(crate) fn terms(text: &str) -> Vec<Term> {
    let (letters, stemmer): (Vec<char>, _) = (text.nfkc().collect(), Stemmer::create(Algorithm::English));
    let runs = letters.chunk_by(|&a, &b| script(a) == script(b));
    let term = |run: &[char]| {
        let (word, script) = (String::from_iter(run).to_lowercase(), script(run[0]));
        let is_telling = !matches!(script, Script::Figures | Script::Hiragana)
            && COMMON.split_whitespace().all(|common| common != word);
        let text = match script {
            Script::Gap => return None,
            Script::Figures => FIGURE.to_owned(),
            Script::Letters => stemmer.stem(&word).into_owned(),
            _ => word,
        };
        Some(Term { text, is_telling, is_capitalised: run[0].is_uppercase() })
    };
    runs.filter_map(term).collect()
}

/// The parts of a message that may each be a request of its own.
pub(crate) fn clauses(message: &str) -> Vec<String> {
    let message = folded(message).replace(" and ", ";").replace(" also ", ";").replace(". ", ";");
    let (mut clauses, mut before) = (vec![String::new()], Script::Gap);
    for letter in message.chars() {
        let joins_nouns = "とや".contains(letter) && matches!(before, Script::Kanji | Script::Katakana);
        let is_comma = letter == ',' && before != Script::Figures;
        if joins_nouns || is_comma || ";?!、。\n".contains(letter) {
            clauses.push(String::new());
        } else if let Some(clause) = clauses.last_mut() {
            clause.push(letter);
        }
        before = script(letter);
    }
    clauses
}

fn script(letter: char) -> Script {
    match letter {
        'ぁ'..='ゖ' => Script::Hiragana,
        'ァ'..='ヺ' | 'ー' => Script::Katakana,
        '一'..='鿿' | '々' => Script::Kanji,
        '$' | '£' | '¥' | '€' | '%' => Script::Sign,
        _ if letter.is_numeric() => Script::Figures,
        _ if letter.is_alphabetic() => Script::Letters,
        _ => Script::Gap,
    }
}
