//! The built-in guide: sights, dishes and phrases, written by a model. `guide/README.md` has the format.
//!
//! A file is parsed when its country or language is first asked for.

mod dish;
mod phrasebook;

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use include_dir::{Dir, include_dir};
use serde::Deserialize;
use serde::de::DeserializeOwned;

pub use self::dish::{Dish, Ingredient};
pub use self::phrasebook::{Meaning, Phrasebook, Saying};
use crate::{Country, Interest, Lang, Place, Position};

static COUNTRIES: LazyLock<Shelf<Guide>> =
    LazyLock::new(|| Shelf::new(&include_dir!("$CARGO_MANIFEST_DIR/guide/countries")));

/// One country's part of the guide.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Guide {
    /// In the order that a first visit would add them.
    pub destinations: Vec<Destination>,
    /// The best known first.
    pub dishes: Vec<Dish>,
}

/// A town or region to stay in.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Destination {
    /// The English name is one that the gazetteer knows.
    pub name: Text,
    /// How many nights it usually gets.
    pub nights: u32,
    /// The area to stay in, and why.
    pub stay: Text,
    /// The most rewarding first.
    pub areas: Vec<Area>,
    /// Markets and streets where people go to eat.
    pub food_districts: Vec<FoodDistrict>,
}

/// Sights that are visited together.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Area {
    pub name: Text,
    /// It is out of town, and takes up a day with the journey.
    #[serde(default)]
    pub day_trip: bool,
    /// How long it really takes to get there, where the distance misleads.
    pub one_way_minutes: Option<u32>,
    pub sights: Vec<Sight>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sight {
    pub name: Text,
    #[serde(deserialize_with = "latitude_and_longitude")]
    pub at: Position,
    /// The time that a visit takes.
    pub minutes: u32,
    pub tags: Vec<Interest>,
    /// A first visit should not miss it.
    #[serde(default)]
    pub top: bool,
    /// It is only worth seeing after dark.
    #[serde(default)]
    pub evening: bool,
    pub about: Text,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FoodDistrict {
    pub name: Text,
    #[serde(deserialize_with = "latitude_and_longitude")]
    pub at: Position,
    pub about: Text,
}

/// Words in both languages, written `["English", "日本語"]`.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Text {
    pub en: String,
    pub ja: String,
}

impl Guide {
    /// How an answer names the guide as a source.
    pub fn credit(lang: Lang) -> &'static str {
        lang.pick("Caravan内蔵ガイド（AIモデル執筆）", "Caravan's built-in guide (model-written)")
    }

    pub fn of(country: &Country) -> Option<&'static Guide> {
        COUNTRIES.get(country.code)
    }

    /// The countries that the guide covers, by code.
    pub fn countries() -> impl Iterator<Item = &'static Country> {
        Country::all().filter(|country| COUNTRIES.0.contains_key(country.code))
    }
}

impl Destination {
    /// Its entry in the gazetteer.
    pub fn place(&self, country: &Country) -> Option<Place> {
        Place::find_in(&self.name.en, country)
    }

    pub fn sights(&self) -> impl Iterator<Item = (&Area, &Sight)> {
        self.areas.iter().flat_map(|area| area.sights.iter().map(move |sight| (area, sight)))
    }
}

impl Text {
    pub fn get(&self, lang: Lang) -> &str {
        lang.pick(&self.ja, &self.en)
    }
}

/// A folder of TOML files, by file stem.
struct Shelf<T>(HashMap<&'static str, (&'static [u8], OnceLock<T>)>);

impl<T: DeserializeOwned> Shelf<T> {
    fn new(folder: &Dir<'static>) -> Self {
        let entry = |file: &'static include_dir::File| {
            Some((file.path().file_stem()?.to_str()?, (file.contents(), OnceLock::new())))
        };
        Self(folder.entries().iter().filter_map(|it| entry(it.as_file()?)).collect())
    }

    fn get(&self, name: &str) -> Option<&T> {
        let (bytes, parsed) = self.0.get(name)?;
        // The tests parse every file.
        Some(
            parsed.get_or_init(|| {
                toml::from_slice(bytes).unwrap_or_else(|error| panic!("{name}.toml: {error}"))
            }),
        )
    }
}

fn latitude_and_longitude<'de, D: serde::Deserializer<'de>>(input: D) -> Result<Position, D::Error> {
    Deserialize::deserialize(input).map(|[latitude, longitude]: [f64; 2]| Position { latitude, longitude })
}
