//! The same few phrases in each language.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use include_dir::include_dir;
use serde::Deserialize;

use super::{Shelf, Text};
use crate::{Country, Name};

static LANGUAGES: LazyLock<Shelf<Phrasebook>> =
    LazyLock::new(|| Shelf::new(&include_dir!("$CARGO_MANIFEST_DIR/guide/phrases")));

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Phrasebook {
    /// What a beginner has to know to say them, such as words that change with the speaker's gender.
    pub tip: Option<Text>,
    pub phrases: BTreeMap<Meaning, Saying>,
}

/// One phrase, written as a list of these four.
#[derive(Debug, Deserialize)]
pub struct Saying {
    /// In the language's own script.
    pub local: String,
    /// In Latin letters; the same as `local` for languages that use them.
    pub roman: String,
    /// Respelled for an English speaker, with the stress in capitals.
    pub say: String,
    pub katakana: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Meaning {
    Hello,
    Thanks,
    ExcuseMe,
    Yes,
    No,
    Goodbye,
    HowMuch,
    ThisPlease,
    Toilet,
    Bill,
    Delicious,
    NoMeat,
    DontUnderstand,
    Help,
}

impl Phrasebook {
    /// The phrases of a BCP 47 language, in this country's variety where the guide has one.
    pub fn of(language: &str, country: &Country) -> Option<&'static Phrasebook> {
        LANGUAGES.get(&format!("{language}-{}", country.code)).or_else(|| LANGUAGES.get(language))
    }

    /// Every phrasebook, with its BCP 47 tag.
    pub fn all() -> impl Iterator<Item = (&'static str, &'static Phrasebook)> {
        LANGUAGES.0.keys().filter_map(|&tag| Some((tag, LANGUAGES.get(tag)?)))
    }
}

impl Meaning {
    pub fn name(self) -> Name {
        let (en, ja) = match self {
            Self::Hello => ("Hello", "こんにちは"),
            Self::Thanks => ("Thank you", "ありがとう"),
            Self::ExcuseMe => ("Excuse me", "すみません"),
            Self::Yes => ("Yes", "はい"),
            Self::No => ("No", "いいえ"),
            Self::Goodbye => ("Goodbye", "さようなら"),
            Self::HowMuch => ("How much is it?", "いくらですか？"),
            Self::ThisPlease => ("This one, please", "これをください"),
            Self::Toilet => ("Where is the toilet?", "トイレはどこですか？"),
            Self::Bill => ("The bill, please", "お会計をお願いします"),
            Self::Delicious => ("It's delicious", "おいしいです"),
            Self::NoMeat => ("I don't eat meat", "肉は食べません"),
            Self::DontUnderstand => ("I don't understand", "わかりません"),
            Self::Help => ("Help!", "助けて！"),
        };
        Name::new(en, ja)
    }
}
