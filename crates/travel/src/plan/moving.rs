//! How long it takes to get about, and in what order. Unless the guide knows, straight lines decide.

use super::{Journey, Stop, town::Town};
use crate::{Country, Lang, Position};

const FAST_RAIL: [&str; 8] = ["CN", "DE", "ES", "FR", "IT", "JP", "KR", "TW"];
const UNKNOWN_HOP_MINUTES: u32 = 25;
/// A town this near to a day trip's sight takes as long to reach.
const SAME_WAY_KM: f64 = 12.0;

/// From one stop to the next: on foot, across town, or by road.
pub(super) fn hop_minutes(from: Option<Position>, to: Option<Position>) -> u32 {
    let Some((from, to)) = from.zip(to) else { return UNKNOWN_HOP_MINUTES };
    let km = from.distance_km(to);
    (km * 16.0).min(15.0 + km * 2.0).min(22.0 + km * 1.4).min(90.0 + km * 0.7).ceil() as u32
}

/// Between where the day starts and a stop, in either direction.
pub(super) fn way_minutes(base: Position, stop: &Stop) -> u32 {
    stop.one_way_minutes.unwrap_or_else(|| hop_minutes(Some(base), stop.at()))
}

/// Past this, most people fly.
pub(super) fn overland_km(from: &Country, to: &Country) -> f64 {
    if has_fast_rail(from, to) { 700.0 } else { 450.0 }
}

pub(super) fn journey(from: &Town, to: &Town, lang: Lang) -> Journey {
    let km = from.base.distance_km(to.base);
    let countries = (from.place.country, to.place.country);
    let by_air = km > overland_km(countries.0, countries.1);
    let minutes = match (by_air, has_fast_rail(countries.0, countries.1)) {
        (true, _) => 240.0 + km / 12.0,
        (false, true) => 60.0 + km * 0.4,
        (false, false) => 45.0 + km * 0.75,
    };
    Journey {
        from: from.name(lang).to_owned(),
        km: crate::round_significant(km, 2) as u32,
        minutes: known_minutes(from, to)
            .or(known_minutes(to, from))
            .unwrap_or(minutes as u32)
            .next_multiple_of(30),
        by_air,
    }
}

/// The guide's time, where one town is a day trip from the other.
fn known_minutes(from: &Town, to: &Town) -> Option<u32> {
    let mut there = from.guide?.sights().filter(|(_, sight)| sight.at.distance_km(to.base) < SAME_WAY_KM);
    there.find_map(|(area, _)| area.one_way_minutes)
}

fn has_fast_rail(from: &Country, to: &Country) -> bool {
    from == to && FAST_RAIL.contains(&from.code)
}

pub(super) fn length_km(points: &[Position], order: &[usize]) -> f64 {
    order.windows(2).map(|pair| points[pair[0]].distance_km(points[pair[1]])).sum()
}

/// An open path through the points that never doubles back: stretches are reversed while that shortens it.
pub(super) fn short_path(points: &[Position]) -> Vec<usize> {
    let km: Vec<Vec<f64>> =
        points.iter().map(|from| points.iter().map(|to| from.distance_km(*to)).collect()).collect();
    let length = |order: &[usize]| order.windows(2).map(|pair| km[pair[0]][pair[1]]).sum::<f64>();
    let nearest_first = |start: usize| {
        let mut order: Vec<usize> = (0..points.len()).collect();
        order.swap(0, start);
        for next in 1..order.len() {
            let from = &km[order[next - 1]];
            order[next..].sort_by(|&a, &b| from[a].total_cmp(&from[b]));
        }
        order
    };
    let tries = (0..points.len()).map(nearest_first);
    let mut best = tries.min_by(|a, b| length(a).total_cmp(&length(b))).unwrap_or_default();
    loop {
        let mut stretches = (1..best.len()).flat_map(|last| (0..last).map(move |first| first..=last));
        let shorter = stretches.find_map(|stretch| {
            let mut order = best.clone();
            order[stretch].reverse();
            (length(&order) < length(&best) - 0.001).then_some(order)
        });
        match shorter {
            Some(order) => best = order,
            None => return best,
        }
    }
}
