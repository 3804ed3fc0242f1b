//! Countries and territories.

use std::{fmt, sync::LazyLock, sync::OnceLock};

use crate::{
    Currency, Language, Name, Place, PlaceKind,
    place::PLACES,
    table::{Table, list},
};

const COUNTRIES: Table = Table(include_str!("../data/countries.tsv"));

/// A row is read when its country is first asked for.
static SLOTS: LazyLock<Vec<([&str; 5], OnceLock<Country>)>> =
    LazyLock::new(|| COUNTRIES.rows().map(|row| (row, OnceLock::new())).collect());

/// A country or territory of CLDR.
pub struct Country {
    /// ISO 3166 alpha-2.
    pub code: &'static str,
    /// Its everyday name.
    pub name: Name,
    /// Official languages first, led by the one a visitor meets most; then regional and widely spoken ones.
    pub languages: Vec<Language>,
    /// The main currency, then any others in everyday use.
    pub currencies: Vec<&'static Currency>,
    /// Prices across the whole economy, with the United States as 1. Tourists pay more than this suggests.
    pub price_level: Option<f64>,
    /// World Heritage sites, in English only; a selection for large countries.
    pub heritage: Vec<&'static str>,
    zone: &'static str,
}

impl Country {
    /// Looks up an ISO 3166 alpha-2 code in any case.
    pub fn by_code(code: &str) -> Option<&'static Country> {
        let code = code.to_ascii_uppercase();
        let (row, slot) = &SLOTS[SLOTS.binary_search_by_key(&code.as_str(), |(row, _)| row[0]).ok()?];
        Some(slot.get_or_init(|| Country::parse(*row)))
    }

    /// Every country and territory, by code.
    pub fn all() -> impl Iterator<Item = &'static Country> {
        SLOTS.iter().filter_map(|(row, _)| Country::by_code(row[0]))
    }

    /// The main currency. Only Antarctica and Clipperton Island have none.
    pub fn currency(&self) -> Option<&'static Currency> {
        self.currencies.first().copied()
    }

    /// The languages that are official nationwide.
    pub fn official_languages(&self) -> impl Iterator<Item = &Language> {
        self.languages.iter().filter(|language| language.is_official())
    }

    /// The IANA time zone of the capital.
    pub fn zone(&self) -> &'static str {
        self.zone
    }

    /// The country as a destination, positioned at its capital.
    pub fn place(&self) -> Place {
        self.places().next().expect("each country heads its own places")
    }

    /// The capital or seat of government; uninhabited territories have none.
    pub fn capital(&self) -> Option<Place> {
        self.place().town()
    }

    /// Its towns: those well known to travellers first, then the rest, each group from the largest down.
    pub fn main_cities(&self) -> impl Iterator<Item = Place> {
        self.places().filter(|place| place.kind == PlaceKind::City)
    }

    /// Everything the gazetteer has here, starting with the country itself and its well-known places.
    pub fn places(&self) -> impl Iterator<Item = Place> {
        PLACES.find(self.code).filter_map(Place::parse)
    }

    fn parse([code, currencies, languages, price_level, heritage]: [&'static str; 5]) -> Country {
        let [_, _, en, ja, _, _, zone] = PLACES.find(code).next().unwrap_or_default();
        Country {
            code,
            name: Name::new(en, ja),
            languages: languages.split(' ').filter_map(Language::parse).collect(),
            currencies: currencies.split(' ').filter_map(Currency::by_code).collect(),
            price_level: price_level.parse().ok(),
            heritage: list(heritage).collect(),
            zone,
        }
    }
}

impl PartialEq for Country {
    fn eq(&self, other: &Country) -> bool {
        self.code == other.code
    }
}

impl Eq for Country {}

impl fmt::Debug for Country {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.code)
    }
}
