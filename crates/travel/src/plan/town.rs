//! A place to sleep in and visit from, and which of them a destination stands for.

use super::likeness::{mentions, same_name};
use crate::guide::{Destination, Guide, Sight};
use crate::{Country, Lang, Place, PlaceKind, Position};

const TOWN_KM: f64 = 35.0;
const REGION_KM: f64 = 120.0;
/// Nothing farther is visited and left again in a day.
pub(super) const DAY_TRIP_KM: f64 = 250.0;
/// A site that the guide lacks is visited from its town up to this distance, and slept at past it.
const SITE_KM: f64 = 120.0;
const USUAL_NIGHTS: u32 = 2;
const USUAL_SIGHT_MINUTES: u32 = 900;
const TOWNS_WITHOUT_GUIDE: usize = 3;

#[derive(Clone, Debug)]
pub(super) struct Town {
    pub place: Place,
    pub guide: Option<&'static Destination>,
    /// Where the days start from.
    pub base: Position,
    /// The famous sites that were asked for here.
    pub sites: Vec<Place>,
    pub nights: u32,
}

impl Town {
    /// The towns that serve a destination, in the order that a longer trip adds them. Never empty.
    pub(super) fn serving(wish: Place) -> Vec<Town> {
        let covered = Town::covered(wish.country);
        let own_town = || Town::at(wish.town().unwrap_or(wish));
        let towns: Vec<Town> = match wish.kind {
            PlaceKind::City => vec![Town::at(wish)],
            PlaceKind::Site => vec![Town::for_site(wish, covered)],
            PlaceKind::Country if covered.is_empty() => {
                let others = wish.country.main_cities().take_while(Place::is_well_known);
                let others = others.filter(|city| Some(*city) != wish.town()).map(Town::at);
                [own_town()].into_iter().chain(others).take(TOWNS_WITHOUT_GUIDE).collect()
            }
            PlaceKind::Country => covered,
            PlaceKind::Region | PlaceKind::Island => {
                let is_inside = |town: &Town| wish.contains(&town.place) || wish.town() == Some(town.place);
                let mut inside: Vec<_> =
                    covered.into_iter().filter(|town| town.place == wish || is_inside(town)).collect();
                inside.sort_by_key(|town| (town.place != wish, wish.town() != Some(town.place)));
                inside
            }
        };
        if towns.is_empty() { vec![own_town()] } else { towns }
    }

    /// A country's destinations in the guide.
    pub(super) fn covered(country: &Country) -> Vec<Town> {
        let destinations = Guide::of(country).into_iter().flat_map(|guide| &guide.destinations);
        destinations.filter_map(|it| Some(Town::new(it.place(country)?, Some(it)))).collect()
    }

    /// On a day out from home, a site is gone to directly and not by way of a town.
    pub(super) fn without_detour(self) -> Town {
        match self.sites[..] {
            [site] if site.position.distance_km(self.base) > TOWN_KM => {
                Town { sites: self.sites, ..Town::new(site, None) }
            }
            _ => self,
        }
    }

    /// How much there is to see, as far as the guide knows.
    pub(super) fn minutes_of_sights(&self) -> u32 {
        self.guide.map_or(USUAL_SIGHT_MINUTES, |guide| guide.sights().map(|(_, sight)| sight.minutes).sum())
    }

    pub(super) fn name(&self, lang: Lang) -> &'static str {
        self.guide.map_or(self.place.name.get(lang), |guide| guide.name.get(lang))
    }

    pub(super) fn usual_nights(&self) -> u32 {
        self.guide.map_or(USUAL_NIGHTS, |guide| guide.nights)
    }

    /// A site out of town needs a whole day, and so two nights.
    pub(super) fn wanted_nights(&self) -> u32 {
        let has_outing = self.sites.iter().any(|site| *site != self.place);
        self.usual_nights().max(if has_outing { 2 } else { 1 })
    }

    pub(super) fn km_to(&self, other: &Town) -> f64 {
        self.base.distance_km(other.base)
    }

    fn new(place: Place, guide: Option<&'static Destination>) -> Town {
        let in_town = guide.into_iter().flat_map(Destination::sights).filter(|(area, _)| !area.day_trip);
        let sights: Vec<Position> = in_town.map(|(_, sight)| sight.at).collect();
        let spread = |at: &Position| sights.iter().map(|other| at.distance_km(*other)).sum::<f64>();
        let amid_sights = sights.iter().copied().min_by(|a, b| spread(a).total_cmp(&spread(b)));
        Town { place, guide, base: amid_sights.unwrap_or(place.position), sites: Vec::new(), nights: 0 }
    }

    /// The guide may know a town under the name of its island or region.
    pub(super) fn at(place: Place) -> Town {
        let covered = Town::covered(place.country);
        let same = covered.iter().find(|town| town.place == place);
        let around = || covered.iter().find(|town| town.place.town() == Some(place) && town.reaches(place));
        same.or_else(around).cloned().unwrap_or_else(|| Town::new(place, None))
    }

    fn reaches(&self, place: Place) -> bool {
        self.base.distance_km(place.position) < TOWN_KM
    }

    fn for_site(site: Place, covered: Vec<Town>) -> Town {
        let km = |at: Position| at.distance_km(site.position);
        let own_town = site.town().filter(|town| km(town.position) < SITE_KM);
        if site.arrival_airport().is_some_and(|airport| km(airport.position) < 2.0) {
            return Town::at(own_town.unwrap_or(site));
        }
        let shows_it = |town: &Town| {
            let mut sights = town.guide.into_iter().flat_map(Destination::sights);
            town.place == site || sights.any(|(area, sight)| is_site(sight, &area.name.en, site))
        };
        let nearest = covered.into_iter().filter(shows_it).min_by(|a, b| km(a.base).total_cmp(&km(b.base)));
        Town { sites: vec![site], ..nearest.unwrap_or_else(|| Town::at(own_town.unwrap_or(site))) }
    }
}

fn is_site(sight: &Sight, area: &str, site: Place) -> bool {
    [&sight.name.en, &sight.name.ja, area].into_iter().any(|name| names_site(name, Some(sight.at), site))
}

pub(super) fn names_site(name: &str, at: Option<Position>, site: Place) -> bool {
    let site_names = [Some(site.name.en), site.name.ja];
    at.is_none_or(|at| at.distance_km(site.position) < SITE_KM)
        && site_names.into_iter().flatten().any(|it| mentions(name, it) || same_name(name, it))
}

/// The gazetteer's idea of where a town lies, which planner and checker share.
pub(super) struct Bounds {
    centres: [Position; 2],
    reach_km: f64,
}

impl Bounds {
    pub(super) fn of(place: Place) -> Bounds {
        Bounds {
            centres: [place.position, place.town().unwrap_or(place).position],
            reach_km: if place.kind == PlaceKind::City { TOWN_KM } else { REGION_KM },
        }
    }

    pub(super) fn holds(&self, at: Position, on_day_trip: bool) -> bool {
        let reach_km = if on_day_trip { DAY_TRIP_KM } else { self.reach_km };
        self.centres.iter().any(|centre| centre.distance_km(at) <= reach_km)
    }
}
