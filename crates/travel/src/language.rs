//! The languages spoken in a country.

use crate::{Name, table::Table};

const NAMES: Table = Table(include_str!("../data/languages.tsv"));

/// A language as it stands in one country.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Language {
    /// BCP 47, without a script.
    pub code: &'static str,
    /// Its name.
    pub name: Name,
    /// Its standing in this country.
    pub status: LanguageStatus,
    /// The percentage of people who speak it as a first or second language. A rough figure.
    pub share: Option<f64>,
}

/// The standing of a language in a country.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LanguageStatus {
    /// Official by law.
    Official,
    /// Official in practice, like Japanese in Japan.
    DeFacto,
    /// Official in part of the country.
    Regional,
    /// Widely spoken without being official.
    Spoken,
}

impl Language {
    /// Whether it is official nationwide, by law or in practice.
    pub fn is_official(&self) -> bool {
        matches!(self.status, LanguageStatus::Official | LanguageStatus::DeFacto)
    }

    /// Reads `code:status:share`.
    pub(crate) fn parse(entry: &'static str) -> Option<Language> {
        let mut parts = entry.split(':');
        let [code, en, ja] = NAMES.find(parts.next()?).next()?;
        let status = match parts.next()? {
            "official" => LanguageStatus::Official,
            "de-facto" => LanguageStatus::DeFacto,
            "regional" => LanguageStatus::Regional,
            _ => LanguageStatus::Spoken,
        };
        Some(Language { code, name: Name::new(en, ja), status, share: parts.next()?.parse().ok() })
    }
}
