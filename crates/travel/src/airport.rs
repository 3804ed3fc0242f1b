//! Where a visitor lands.

use crate::{Lang, Name, Place, PlaceKind, Position, table::Table};

const AIRPORTS: Table = Table(include_str!("../data/airports.tsv"));
/// A gateway's choice of flights is worth this much more ground travel.
const GATEWAY_DETOUR_KM: f64 = 60.0;
const FARTHEST_ABROAD_KM: f64 = 200.0;

/// An airport with scheduled flights that visitors use.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Airport {
    /// IATA.
    pub code: &'static str,
    /// Its English name.
    pub name: &'static str,
    /// The main town that it serves.
    pub town: Name,
    /// Where it is.
    pub position: Position,
    /// It is one of the country's main international airports.
    pub is_gateway: bool,
}

impl Airport {
    /// `Haneda Airport (HND)`, or `東京の空港（HND）`, since the data has no Japanese airport names.
    pub fn label(&self, lang: Lang) -> String {
        match (lang, self.town.ja) {
            (Lang::Ja, Some(town)) => format!("{town}の空港（{}）", self.code),
            _ => format!("{} ({})", self.name, self.code),
        }
    }

    fn parse([_, code, name, en, ja, latitude, longitude, tier]: [&'static str; 8]) -> Option<Airport> {
        let position = Position::parse(latitude, longitude)?;
        Some(Airport { code, name, town: Name::new(en, ja), position, is_gateway: tier == "gateway" })
    }
}

impl Place {
    /// The airport to fly to, which may take a connection. For a whole country it is the main gateway.
    pub fn arrival_airport(&self) -> Option<Airport> {
        let gateway = (self.kind == PlaceKind::Country).then(|| self.gateway_airport()).flatten();
        gateway.or_else(|| self.best_airport(|_| true))
    }

    /// The nearest main international airport.
    pub fn gateway_airport(&self) -> Option<Airport> {
        self.best_airport(|airport| airport.is_gateway)
    }

    fn best_airport(&self, suits: impl Fn(&Airport) -> bool) -> Option<Airport> {
        let target = match self.kind {
            PlaceKind::Region | PlaceKind::Island => self.town().map_or(self.position, |town| town.position),
            _ => self.position,
        };
        let effort = |airport: &Airport| {
            target.distance_km(airport.position) + if airport.is_gateway { 0.0 } else { GATEWAY_DETOUR_KM }
        };
        let easier = |a: &Airport, b: &Airport| effort(a).total_cmp(&effort(b));
        let at_home =
            AIRPORTS.find(self.country.code).filter_map(Airport::parse).filter(&suits).min_by(easier);
        at_home.or_else(|| {
            let abroad = AIRPORTS.rows().filter_map(Airport::parse).filter(&suits).min_by(easier);
            abroad.filter(|airport| effort(airport) < FARTHEST_ABROAD_KM)
        })
    }
}
