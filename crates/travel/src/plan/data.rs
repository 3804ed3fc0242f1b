//! A finished plan, which is also the planner's data part. Its text is plain and in the plan's language.

use jiff::civil::{Date, Time};
use serde::{Deserialize, Serialize};

use super::Estimate;
use crate::{Lang, ListingKind, Position, Tier};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    #[serde(with = "LangCode")]
    pub lang: Lang,
    pub title: String,
    /// The first place that was asked for and fits.
    pub destination: Destination,
    pub nights: u32,
    pub travellers: u32,
    /// The first of the month, when only the month was stated.
    pub month: Option<Date>,
    /// One more than the nights.
    pub days: Vec<Day>,
    pub stays: Vec<Stay>,
    pub budget: Option<Estimate>,
    /// What the request left open, and what was taken for it.
    pub assumptions: Vec<String>,
    /// What is missing or was left out.
    pub notes: Vec<String>,
    /// Airports, time difference and holidays.
    pub practical: Vec<String>,
    /// Places that a model named from memory. They are never stops.
    pub unverified: Vec<String>,
    /// The licence credit of each cited page, as Markdown.
    pub credits: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Destination {
    pub name: String,
    /// ISO 3166 alpha-2.
    pub country: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Day {
    pub date: Option<Date>,
    /// Where the day's stops are visited from.
    pub town: String,
    /// A name that the gazetteer finds in `country`.
    pub town_en: String,
    pub country: String,
    /// Of the town, so that a day with no stops can be mapped.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<Point>,
    /// IANA.
    pub zone: String,
    /// The move from the previous town, which opens the day.
    pub journey: Option<Journey>,
    /// It is spent out of town.
    pub day_trip: bool,
    /// From the town to the first stop, in a straight line.
    pub km_out: u32,
    /// The hours for sightseeing. Only an evening stop comes after them.
    pub from: Time,
    pub until: Time,
    pub stops: Vec<Stop>,
    /// The plan says that the rest of the day, or all of it, is free.
    pub free_time: bool,
}

/// A move between towns, mostly estimated from the distance alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Journey {
    pub from: String,
    /// In a straight line.
    pub km: u32,
    /// Door to door.
    pub minutes: u32,
    pub by_air: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stop {
    /// Its number among the candidates.
    pub id: u32,
    pub name: String,
    pub name_en: String,
    pub kind: Kind,
    pub origin: Origin,
    /// The page's URL, or the credit of the built-in data.
    pub source: String,
    pub position: Option<Point>,
    pub map_url: String,
    pub area: Option<String>,
    pub start: Time,
    pub minutes: u32,
    /// From the town, where the guide knows better than the distance does.
    pub one_way_minutes: Option<u32>,
    pub evening: bool,
    /// A first visit should not miss it.
    pub top: bool,
    pub about: Option<String>,
    /// A model translated `about`.
    pub translated: bool,
    pub details: Option<Details>,
}

/// The nights in one town.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stay {
    pub town: String,
    pub town_en: String,
    pub country: String,
    pub nights: u32,
    /// The guide's advice on where to stay.
    pub area: Option<String>,
    pub hotels: Vec<Hotel>,
    /// The best sights in town that found no room.
    pub left_out: Vec<String>,
    /// The best day trips that found no room.
    pub day_trips_left_out: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hotel {
    pub name: String,
    pub kind: Kind,
    pub tier: Option<Tier>,
    pub source: String,
    pub position: Option<Point>,
    pub map_url: String,
    pub details: Option<Details>,
}

/// A listing's price and hours, which mean little without their date.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Details {
    pub price: Option<String>,
    pub hours: Option<String>,
    pub edited: Date,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Sight,
    Activity,
    Shop,
    Restaurant,
    Bar,
    Hotel,
}

/// What vouches for a stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// The model-written guide.
    Guide,
    /// A cited page.
    Listing,
    /// The model-written table of famous sites, which has only a name and a rough position.
    Gazetteer,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub latitude: f64,
    pub longitude: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Lang", rename_all = "lowercase")]
enum LangCode {
    Ja,
    En,
}

impl Plan {
    pub fn stops(&self) -> impl Iterator<Item = &Stop> {
        self.days.iter().flat_map(|day| &day.stops)
    }
}

impl Stop {
    pub(super) fn at(&self) -> Option<Position> {
        self.position.map(Position::from)
    }
}

impl From<Position> for Point {
    fn from(Position { latitude, longitude }: Position) -> Point {
        Point { latitude, longitude }
    }
}

impl From<Point> for Position {
    fn from(Point { latitude, longitude }: Point) -> Position {
        Position { latitude, longitude }
    }
}

impl From<ListingKind> for Kind {
    fn from(kind: ListingKind) -> Kind {
        match kind {
            ListingKind::See => Kind::Sight,
            ListingKind::Do => Kind::Activity,
            ListingKind::Buy => Kind::Shop,
            ListingKind::Eat => Kind::Restaurant,
            ListingKind::Drink => Kind::Bar,
            ListingKind::Sleep => Kind::Hotel,
        }
    }
}
