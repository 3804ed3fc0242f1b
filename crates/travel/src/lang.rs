//! The two languages of requests and answers.

use std::str::FromStr;

/// The language of a request and of its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lang {
    /// Japanese.
    Ja,
    /// English.
    En,
}

/// A language code other than `ja` or `en`.
#[derive(Debug, thiserror::Error)]
#[error("unknown language \"{0}\": use ja or en")]
pub struct UnknownLang(String);

/// A name in both languages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    /// The English name.
    pub en: &'static str,
    /// The Japanese name, where the data has one.
    pub ja: Option<&'static str>,
}

impl Lang {
    /// The language that carries the sentence: a name in the other script does not change it.
    pub fn detect(text: &str) -> Lang {
        let weight = |letter| match letter {
            'ぁ'..='ゖ' | '泊' | '旅' => 3,
            'ァ'..='ヺ' | '一'..='鿿' | 'ｦ'..='ﾝ' => 1,
            _ => 0,
        };
        let japanese: usize = text.chars().map(weight).sum();
        let words = text.split(|letter: char| !letter.is_ascii_alphabetic());
        let english = words.filter(|word| word.starts_with(|first: char| first.is_ascii_lowercase())).count();
        if japanese > english { Lang::Ja } else { Lang::En }
    }

    /// `ja` or `en`.
    pub fn code(self) -> &'static str {
        self.pick("ja", "en")
    }

    /// The value that belongs to this language.
    pub fn pick<T>(self, ja: T, en: T) -> T {
        match self {
            Lang::Ja => ja,
            Lang::En => en,
        }
    }
}

impl FromStr for Lang {
    type Err = UnknownLang;

    /// Accepts `ja` and `en` in any case, with or without a region (`ja-JP`, `en_US`).
    fn from_str(tag: &str) -> Result<Lang, UnknownLang> {
        let code = tag.trim().split(['-', '_']).next().unwrap_or_default();
        let known = [Lang::Ja, Lang::En].into_iter().find(|lang| code.eq_ignore_ascii_case(lang.code()));
        known.ok_or_else(|| UnknownLang(tag.to_owned()))
    }
}

impl Name {
    /// An empty `ja` means that no Japanese name is known.
    pub const fn new(en: &'static str, ja: &'static str) -> Name {
        Name { en, ja: if ja.is_empty() { None } else { Some(ja) } }
    }

    /// The name to print; English stands in for a missing Japanese one.
    pub fn get(&self, lang: Lang) -> &'static str {
        lang.pick(self.ja, None).unwrap_or(self.en)
    }
}
