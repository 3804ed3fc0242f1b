//! The places that a town's days can be made of, and how much each is worth.

use jiff::civil::Time;

use super::{
    Kind, Origin, Stop, listed,
    timetable::{MOST_STOPS, fits_a_day_in_town},
    town::{Bounds, Town, names_site},
};
use crate::guide::{Area, Destination, Guide, Sight};
use crate::{Interest, Lang, Listing, Place, PlaceKind, Position, TripRequest};

pub(super) const ASKED_FOR: i32 = 10_000;
pub(super) const TOP: i32 = 100;
pub(super) const IN_GUIDE: i32 = 60;
/// Another town's sights rank below zero whatever the interests, and so get only days that would be empty.
const NEXT_TOWN_TOP: i32 = -100;
const NEXT_TOWN: i32 = -200;
const PER_INTEREST: i32 = 35;
/// A town outside the guide owns the guide's sights this near.
const BORROWED_KM: f64 = 12.0;
const NEXT_TOWN_KM: f64 = 110.0;
/// A site of which only the position is known gets a day of its own past this distance.
const OWN_DAY_KM: f64 = 8.0;

/// Kept beyond what the days can hold. A large city has a thousand listings.
const SPARE_CANDIDATES: usize = 60;

/// A place that may become a stop.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// The stop, but for its time of day.
    pub stop: Stop,
    pub tags: Vec<Interest>,
    /// It takes a day out of town.
    pub day_trip: bool,
    /// A description that is not in the plan's language.
    pub untranslated: Option<String>,
    pub(super) score: i32,
    /// Candidates that are visited together have the same.
    pub(super) group: String,
    pub(super) name_ja: Option<String>,
}

/// A town's candidates, the best first. `route` is every town of the trip.
pub(super) fn gather(
    town: &Town,
    route: &[Town],
    listings: &[Listing],
    request: &TripRequest,
) -> Vec<Candidate> {
    let lang = request.lang;
    let mut pool = town.guide.map_or_else(|| borrowed(town, lang), |guide| from_guide(guide, lang));
    listed::merge(&mut pool, listings, town, request);
    for candidate in next_towns(town, route, lang) {
        let km = |other: &Candidate| km_between(&candidate.stop, &other.stop).unwrap_or(f64::INFINITY);
        if pool.iter().all(|other| other.group == candidate.group || km(other) > 3.0) {
            pool.push(candidate);
        }
    }
    if request.interests.contains(&Interest::Family) && !request.interests.contains(&Interest::Nightlife) {
        pool.retain(|it| it.tags.first() != Some(&Interest::Nightlife) || it.stop.top);
    }
    town.sites.iter().for_each(|site| require(&mut pool, *site, town, lang));

    let bounds = Bounds::of(town.place);
    let mut kept: Vec<Candidate> = Vec::new();
    pool.sort_by_key(|candidate| -candidate.score);
    for mut candidate in pool {
        let at = candidate.stop.at().unwrap_or(town.base);
        let shared = candidate.tags.iter().filter(|tag| request.interests.contains(tag)).count();
        candidate.score += PER_INTEREST * shared.min(2) as i32;
        candidate.day_trip |= !bounds.holds(at, false) || !fits_a_day_in_town(&candidate.stop, town.base);
        let km = at.distance_km(town.base);
        let is_anothers = route.iter().any(|other| other.base.distance_km(at) < (km / 2.0).min(20.0));
        let is_repeat = kept.iter().any(|other| is_repeat(&candidate.stop, &other.stop, true));
        if bounds.holds(at, true) && !is_repeat && (!is_anothers || candidate.score >= ASKED_FOR) {
            kept.push(candidate);
        }
    }
    kept.sort_by_key(|candidate| -candidate.score);
    kept.truncate(SPARE_CANDIDATES + MOST_STOPS * town.nights as usize);
    kept
}

/// Every town has its "Old Town", so namesakes in different towns must also lie together.
pub(super) fn is_repeat(a: &Stop, b: &Stop, in_same_town: bool) -> bool {
    (a.name == b.name || a.name_en == b.name_en)
        && (in_same_town || km_between(a, b).is_some_and(|km| km < 3.0))
}

pub(super) fn km_between(a: &Stop, b: &Stop) -> Option<f64> {
    Some(a.at()?.distance_km(b.at()?))
}

impl Candidate {
    pub(super) fn new(
        name: &str,
        name_en: &str,
        at: Option<Position>,
        origin: Origin,
        source: &str,
    ) -> Candidate {
        let stop = Stop {
            id: 0,
            name: name.to_owned(),
            name_en: name_en.to_owned(),
            kind: Kind::Sight,
            origin,
            source: source.to_owned(),
            position: at.map(Into::into),
            map_url: at.map(Position::map_url).unwrap_or_default(),
            area: None,
            start: Time::midnight(),
            minutes: 0,
            one_way_minutes: None,
            evening: false,
            top: false,
            about: None,
            translated: false,
            details: None,
        };
        let group = name_en.to_owned();
        Candidate { stop, tags: vec![], day_trip: false, untranslated: None, score: 0, group, name_ja: None }
    }

    fn of_sight(area: &Area, sight: &Sight, lang: Lang) -> Candidate {
        let name = &sight.name;
        let bare =
            Candidate::new(name.get(lang), &name.en, Some(sight.at), Origin::Guide, Guide::credit(lang));
        Candidate {
            stop: Stop {
                area: Some(area.name.get(lang).to_owned()),
                minutes: sight.minutes,
                one_way_minutes: area.one_way_minutes,
                evening: sight.evening,
                top: sight.top,
                about: Some(sight.about.get(lang).to_owned()),
                ..bare.stop
            },
            tags: sight.tags.clone(),
            day_trip: area.day_trip,
            untranslated: None,
            score: if sight.top { TOP } else { IN_GUIDE },
            group: area.name.en.clone(),
            name_ja: Some(name.ja.clone()),
        }
    }
}

fn from_guide(guide: &Destination, lang: Lang) -> Vec<Candidate> {
    guide.sights().map(|(area, sight)| Candidate::of_sight(area, sight, lang)).collect()
}

/// For a town that the guide knows only as a day trip, or as part of an island or region.
fn borrowed(town: &Town, lang: Lang) -> Vec<Candidate> {
    let mut pool = Vec::new();
    for other in Town::covered(town.place.country) {
        let surrounds = other.place.contains(&town.place);
        for mut candidate in other.guide.into_iter().flat_map(|guide| from_guide(guide, lang)) {
            // That time is from the other town.
            candidate.stop.one_way_minutes = None;
            let km = candidate.stop.at().map_or(f64::INFINITY, |at| at.distance_km(town.base));
            if km < BORROWED_KM {
                pool.push(Candidate { day_trip: false, ..candidate });
            } else if surrounds && km < NEXT_TOWN_KM {
                pool.push(Candidate { day_trip: true, score: candidate.score - TOP / 2, ..candidate });
            }
        }
    }
    pool
}

/// Nearby towns of the guide, as day trips for when the town's own sights run out.
fn next_towns(town: &Town, route: &[Town], lang: Lang) -> Vec<Candidate> {
    let is_near = |other: &Town| (BORROWED_KM..NEXT_TOWN_KM).contains(&other.km_to(town));
    let is_overland = |other: &Town| ![other, town].iter().any(|it| it.place.kind == PlaceKind::Island);
    let mut others = Town::covered(town.place.country);
    others.retain(|it| is_near(it) && is_overland(it) && route.iter().all(|on| on.place != it.place));
    let mut pool = Vec::new();
    for guide in others.iter().filter_map(|other| other.guide) {
        for mut candidate in from_guide(guide, lang) {
            if !candidate.day_trip && !candidate.stop.evening {
                candidate.score = if candidate.stop.top { NEXT_TOWN_TOP } else { NEXT_TOWN };
                candidate.stop.area = Some(guide.name.get(lang).to_owned());
                candidate.stop.top = false;
                pool.push(Candidate { day_trip: true, group: guide.name.en.clone(), ..candidate });
            }
        }
    }
    pool
}

/// Marks the candidate that is this site, else the best of an area of its name, else adds the site itself.
fn require(pool: &mut Vec<Candidate>, site: Place, town: &Town, lang: Lang) {
    let best = |is_it: &dyn Fn(&Candidate) -> bool| {
        (0..pool.len()).filter(|&index| is_it(&pool[index])).min_by_key(|&index| -pool[index].score)
    };
    let names_it = |name: &str, candidate: &Candidate| names_site(name, candidate.stop.at(), site);
    let by_name = best(&|it| names_it(&it.stop.name_en, it) || it.name_ja.iter().any(|ja| names_it(ja, it)));
    if let Some(index) = by_name.or_else(|| best(&|it| names_it(&it.group, it))) {
        pool[index].score = ASKED_FOR;
        return;
    }
    let source =
        lang.pick("Caravan内蔵の地名表（AIモデル執筆）", "Caravan's table of places (model-written)");
    let mut bare =
        Candidate::new(site.name.get(lang), site.name.en, Some(site.position), Origin::Gazetteer, source);
    bare.day_trip = site.position.distance_km(town.base) > OWN_DAY_KM;
    (bare.stop.minutes, bare.stop.top, bare.score) = (if bare.day_trip { 300 } else { 180 }, true, ASKED_FOR);
    pool.push(bare);
}
