//! Finding places by name.

use std::cmp::Reverse;

use crate::{
    Country, Place, PlaceKind,
    fold::{fold, name_key},
    place::PLACES,
    table::Table,
};

const NAMES: Table = Table(include_str!(concat!(env!("OUT_DIR"), "/place-names.tsv")));
const ORDINARY_WORDS: Table = Table(include_str!("../data/ordinary-words.tsv"));

impl Place {
    /// The likeliest place of that name, in either language and whatever the case, width or accents.
    pub fn find(name: &str) -> Option<Place> {
        Place::all_named(name).into_iter().next()
    }

    /// The likeliest place of that name in one country.
    pub fn find_in(name: &str, country: &Country) -> Option<Place> {
        Place::all_named(name).into_iter().find(|place| place.country == country)
    }

    /// Every place of that name, the likeliest first.
    pub fn all_named(name: &str) -> Vec<Place> {
        places_with_key(&name_key(&fold(name)))
    }
}

/// Countries, then well-known places, then the rest by size. A region yields to a town in it of its name.
pub(crate) fn places_with_key(key: &str) -> Vec<Place> {
    let rows =
        NAMES.find(key).filter_map(|[_, offset]| Table(PLACES.0.get(offset.parse().ok()?..)?).rows().next());
    let all: Vec<Place> = rows.filter_map(Place::parse).collect();
    let yields = |region: &Place| {
        region.kind == PlaceKind::Region
            && !region.is_well_known()
            && all
                .iter()
                .any(|town| region.contains(town) && town.population > region.population.map(|n| n / 20))
    };
    let mut places = all.clone();
    places.sort_by_cached_key(|place| {
        Reverse((place.kind == PlaceKind::Country, place.fame, !yields(place), place.population))
    });
    places
}

pub(crate) fn some_name_starts_with(key: &str) -> bool {
    NAMES.has_key_starting_with(key)
}

pub(crate) fn is_name(key: &str) -> bool {
    NAMES.find::<1>(key).next().is_some()
}

pub(crate) fn is_ordinary_word(key: &str) -> bool {
    ORDINARY_WORDS.find::<1>(key).next().is_some()
}
