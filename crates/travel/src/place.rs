//! Anything that can be a destination.

use jiff::{civil::Date, tz::Offset};

use crate::{Country, Lang, Name, Position, table::Table};

pub(crate) const PLACES: Table = Table(include_str!("../data/places.tsv"));
/// How far from its centre a region or island with no known border is taken to reach.
const AREA_REACH_KM: f64 = 250.0;

/// A country, region, island, town or famous site.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    /// Its name.
    pub name: Name,
    /// What it is.
    pub kind: PlaceKind,
    /// The country or territory it lies in.
    pub country: &'static Country,
    /// Its centre; for a country, its capital.
    pub position: Position,
    /// Its IANA time zone; for a wide area, that of [`Place::town`].
    pub zone: &'static str,
    /// Its inhabitants, where known. For a region, those of its towns.
    pub population: Option<u64>,
    pub(crate) fame: Fame,
    region: &'static str,
    town: &'static str,
}

/// The kinds of [`Place`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PlaceKind {
    /// A country or territory.
    Country,
    /// A state, province or travel region.
    Region,
    /// An island or island group.
    Island,
    /// A city, town or village.
    City,
    /// A single famous sight.
    Site,
}

/// How strongly a place claims its name against others of that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fame {
    Ordinary,
    WellKnown,
    Country,
}

impl Place {
    /// The town to stay in: a city itself, a country's capital, or the town an area or site is visited from.
    pub fn town(&self) -> Option<Place> {
        if self.kind == PlaceKind::City {
            return Some(*self);
        }
        let (country, name) = self.town.split_once(':')?;
        let namesakes = Place::all_named(name).into_iter();
        let towns = namesakes.filter(|town| town.kind == PlaceKind::City && town.country.code == country);
        let distance = |town: &Place| self.position.distance_km(town.position);
        towns.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// The state or province that a town lies in.
    pub fn region(&self) -> Option<Place> {
        let rows = PLACES.find(self.country.code);
        let mut areas = rows.filter(|row| row[1] != "city" && !row[9].is_empty() && row[9] == self.region);
        areas.find_map(Place::parse).filter(|region| region != self)
    }

    /// Whether `other` lies inside this country, region or island. Rough for areas that are not provinces.
    pub fn contains(&self, other: &Place) -> bool {
        let is_smaller = other.kind != PlaceKind::Country && other != self && other.country == self.country;
        let inner = || if other.region.is_empty() { other.town().unwrap_or(*other) } else { *other };
        is_smaller
            && match self.kind {
                PlaceKind::Country => true,
                PlaceKind::City | PlaceKind::Site => false,
                _ if !self.region.is_empty() => inner().region == self.region,
                _ => {
                    let reach =
                        if self.kind == PlaceKind::Island { AREA_REACH_KM / 4.0 } else { AREA_REACH_KM };
                    matches!(other.kind, PlaceKind::City | PlaceKind::Site)
                        && (self.town() == Some(*other) || self.position.distance_km(other.position) < reach)
                }
            }
    }

    /// Whether travellers know it by name: a country, a large capital, or an entry of our own tables.
    pub fn is_well_known(&self) -> bool {
        self.fame > Fame::Ordinary
    }

    /// The offset from UTC at noon on that date, daylight saving included.
    pub fn utc_offset(&self, date: Date) -> Option<Offset> {
        Some(date.at(12, 0, 0, 0).in_tz(self.zone).ok()?.offset())
    }

    /// `Samarkand, Uzbekistan` or `サマルカンド（ウズベキスタン）`; a country or city state stands alone.
    pub fn label(&self, lang: Lang) -> String {
        let (name, country) = (self.name.get(lang), self.country.name.get(lang));
        match lang {
            _ if name == country && self.kind != PlaceKind::Region => name.to_owned(),
            Lang::Ja => format!("{name}（{country}）"),
            Lang::En => format!("{name}, {country}"),
        }
    }

    pub(crate) fn is_in_us_state(&self, postal_code: &str) -> bool {
        self.country.code == "US" && self.region.eq_ignore_ascii_case(postal_code)
    }

    pub(crate) fn parse(row: [&'static str; 11]) -> Option<Place> {
        let [country, kind, en, ja, latitude, longitude, zone, population, fame, region, town] = row;
        let country = Country::by_code(country)?;
        Some(Place {
            name: Name::new(en, ja),
            kind: match kind {
                "country" => PlaceKind::Country,
                "region" => PlaceKind::Region,
                "island" => PlaceKind::Island,
                "site" => PlaceKind::Site,
                _ => PlaceKind::City,
            },
            country,
            position: Position::parse(latitude, longitude)?,
            zone: if zone.is_empty() { country.zone() } else { zone },
            population: population.parse().ok().filter(|&people| people > 0),
            fame: match fame {
                "2" => Fame::Country,
                "1" => Fame::WellKnown,
                _ => Fame::Ordinary,
            },
            region,
            town,
        })
    }
}
