//! Which towns a trip visits, for how long, and in what order.

use super::{
    moving::{length_km, short_path},
    town::Town,
};
use crate::{Place, PlaceKind};

/// Two towns this close need no change of hotel.
const SAME_BASE_KM: f64 = 20.0;
/// A town farther than this is not added for a single night.
const ONE_NIGHT_KM: f64 = 300.0;
/// The order of the request stands unless it is this much longer than the shortest.
const TOLERATED_DETOUR: f64 = 1.25;
/// A trip for a site goes on to towns this near, so the Statue of Liberty does not lead to Honolulu.
const ONWARD_KM: f64 = 700.0;
const LONGEST_ASSUMED_TOUR: u32 = 6;

pub(super) struct Route {
    /// In the order of travel. Never empty.
    pub towns: Vec<Town>,
    /// The destinations that are served, and those that the nights have no room for.
    pub kept: Vec<Place>,
    pub left_out: Vec<Place>,
    /// The towns are not in the order that they were named in.
    pub reordered: bool,
}

impl Route {
    /// `adds_towns` lets spare nights go to more towns than each wish needs.
    pub(super) fn new(wishes: &[Place], nights: Option<u32>, adds_towns: bool) -> Route {
        let options: Vec<Vec<Town>> = wishes.iter().copied().map(Town::serving).collect();
        let nights = nights.unwrap_or_else(|| usual_nights(&options).min(super::MAX_NIGHTS));
        let mut route = Route { towns: vec![], kept: vec![], left_out: vec![], reordered: false };
        let mut extras = Vec::new();
        for (&wish, towns) in wishes.iter().zip(options) {
            let mut towns = towns.into_iter();
            if towns.next().is_some_and(|town| route.take(town, nights)) {
                route.kept.push(wish);
                extras.extend(towns.enumerate());
            } else {
                route.left_out.push(wish);
            }
        }
        if wishes.iter().all(|wish| wish.kind == PlaceKind::Site) {
            extras.extend(route.towns.iter().flat_map(|town| onward(town).enumerate()));
        }
        extras.retain(|_| adds_towns);
        extras.sort_by_key(|(rank, _)| *rank);

        let named = route.towns.len();
        route.share_out(nights, |town| {
            Some(town.nights * 100 / town.wanted_nights()).filter(|&had| had < 100)
        });
        extras.into_iter().for_each(|(_, town)| route.extend(town, nights));
        route.share_out(nights, |town| Some((town.nights + 1) * 10_000 / town.minutes_of_sights().max(1)));
        let is_users_order =
            named == route.towns.len() && wishes.iter().all(|it| it.kind != PlaceKind::Country);
        route.put_in_order(is_users_order);
        route
    }

    pub(super) fn nights(&self) -> u32 {
        self.towns.iter().map(|town| town.nights).sum()
    }

    /// Gives a town that was asked for its first night, if one is left.
    fn take(&mut self, town: Town, nights: u32) -> bool {
        if let Some(same) = self.towns.iter_mut().find(|other| other.place == town.place) {
            same.sites.extend(town.sites);
            return true;
        }
        let has_room = self.towns.is_empty() || self.nights() < nights;
        if has_room {
            self.towns.push(Town { nights: nights.min(1), ..town });
        }
        has_room
    }

    /// Adds a town that was not asked for, if the spare nights are worth the journey.
    fn extend(&mut self, town: Town, nights: u32) {
        let spare = nights - self.nights();
        let km = self.towns.iter().map(|other| other.km_to(&town)).fold(f64::INFINITY, f64::min);
        let fewest = if km > ONE_NIGHT_KM { 2 } else { town.usual_nights().min(2) };
        if km > SAME_BASE_KM && spare >= fewest {
            self.towns.push(Town { nights: town.usual_nights().clamp(fewest, spare), ..town });
        }
    }

    /// Each spare night goes to the town that is least sated. One with no measure wants no more.
    fn share_out(&mut self, nights: u32, sated: impl Fn(&Town) -> Option<u32>) {
        for _ in self.nights()..nights {
            let wanting = self.towns.iter_mut().filter(|town| sated(town).is_some());
            let Some(town) = wanting.min_by_key(|town| sated(town)) else { return };
            town.nights += 1;
        }
    }

    fn put_in_order(&mut self, is_users_order: bool) {
        let points: Vec<_> = self.towns.iter().map(|town| town.base).collect();
        let (as_named, mut order): (Vec<usize>, _) = ((0..points.len()).collect(), short_path(&points));
        if is_users_order && length_km(&points, &as_named) <= length_km(&points, &order) * TOLERATED_DETOUR {
            return;
        }
        // Start at the end that is easier to fly to; among equals, at the one that came up first.
        let effort = |index: usize| {
            let town = &self.towns[index];
            let gateway = town.place.gateway_airport().filter(|_| !is_users_order);
            (gateway.is_none_or(|airport| airport.position.distance_km(town.base) > 80.0), index)
        };
        if effort(order[order.len() - 1]) < effort(order[0]) {
            order.reverse();
        }
        self.reordered = is_users_order;
        self.towns = order.into_iter().map(|index| self.towns[index].clone()).collect();
    }
}

/// Whoever names only a site has chosen no town, so nights that its town cannot fill are spent in others.
fn onward(from: &Town) -> impl Iterator<Item = Town> {
    Town::covered(from.place.country).into_iter().filter(|town| town.km_to(from) < ONWARD_KM)
}

/// The usual stay of each destination; for a country or region, of its first two towns.
fn usual_nights(options: &[Vec<Town>]) -> u32 {
    let mut seen = Vec::new();
    let mut nights_of = |towns: &Vec<Town>| {
        let new = towns.iter().take(if options.len() == 1 { 2 } else { 1 });
        let new: Vec<_> = new.filter(|town| !seen.contains(&town.place)).collect();
        seen.extend(new.iter().map(|town| town.place));
        new.iter().map(|town| town.wanted_nights()).sum::<u32>().min(LONGEST_ASSUMED_TOUR)
    };
    options.iter().map(&mut nights_of).sum()
}
