//! Sharing one town's candidates out over its days.
//!
//! Candidates are placed from the best down, each on the day that is already nearest to it, so the top
//! sights are sure of room and each day keeps to an area.

use super::{
    Candidate, Stop,
    candidates::{ASKED_FOR, IN_GUIDE, TOP, km_between},
    moving::way_minutes,
    timetable::{BEDTIME, HOUR, Hours, LONG_VISIT, arrange},
};
use crate::Position;

/// What getting from one stop to the next usually takes.
const USUAL_HOP: u32 = 25;
/// Joining a day farther away than this is worse than starting a new one.
const NEW_DAY_KM: f64 = 1.2;
/// A lesser sight does not drag a busy day farther than this.
const DETOUR_KM: f64 = 4.0;
/// Having to split an area over two days is as bad as this much detour.
const OVERFLOW_KM_A_MINUTE: f64 = 0.02;
/// An area with less to see does not get a day of its own.
const SMALL_AREA_MINUTES: u32 = 2 * HOUR;

/// A day being filled.
pub(super) struct Slot {
    pub hours: Hours,
    pub stops: Vec<Stop>,
    pub day_trip: bool,
    /// Its hours were stretched for a site that was asked for.
    pub stretched: bool,
    pub opens_with_journey: bool,
    groups: Vec<String>,
}

impl Slot {
    pub(super) fn new(hours: Hours, opens_with_journey: bool) -> Slot {
        Slot { hours, stops: vec![], day_trip: false, stretched: false, opens_with_journey, groups: vec![] }
    }

    fn add(&mut self, candidate: &Candidate, base: Position) -> bool {
        let stops: Vec<&Stop> = self.stops.iter().chain([&candidate.stop]).collect();
        let Some(stops) = arrange(&stops, self.hours, base) else { return false };
        self.stops = stops;
        if !candidate.stop.evening {
            self.groups.push(candidate.group.clone());
        }
        true
    }

    fn is_whole_and_open(&self) -> bool {
        [Hours::WHOLE, Hours::NO_NIGHT].contains(&self.hours) && self.stops.is_empty()
    }

    fn daytime_minutes(&self) -> u32 {
        minutes_for(self.stops.iter().filter(|stop| !stop.evening))
    }

    fn is_busy(&self) -> bool {
        self.daytime_minutes() * 2 > self.hours.length()
    }

    /// How ill the candidate suits this day, roughly in kilometres; `None` if it has no business there.
    fn misfit(&self, candidate: &Candidate, group_minutes: u32) -> Option<f64> {
        let distances = self.stops.iter().filter(|stop| !stop.evening);
        let distances = distances.map(|stop| km_between(stop, &candidate.stop).unwrap_or(DETOUR_KM));
        let Some(km) = distances.min_by(f64::total_cmp) else {
            let is_small = group_minutes < SMALL_AREA_MINUTES || candidate.stop.evening;
            return Some(if is_small { DETOUR_KM } else { NEW_DAY_KM });
        };
        if self.groups.contains(&candidate.group) {
            return Some(km.min(NEW_DAY_KM) / 2.0);
        }
        let is_welcome =
            candidate.score >= TOP || candidate.stop.evening || km <= DETOUR_KM || !self.is_busy();
        // A large area of its own takes an empty day, however near the other is.
        is_welcome.then_some(if group_minutes < SMALL_AREA_MINUTES { km } else { km + NEW_DAY_KM })
    }
}

/// Fills a town's days from its candidates, which come best first.
pub(super) fn fill(days: &mut [Slot], pool: &[Candidate], base: Position) {
    let (away, in_town): (Vec<&Candidate>, Vec<&Candidate>) = pool.iter().partition(|it| it.day_trip);
    for lead in away.iter().filter(|lead| lead.score >= 0) {
        if lead.score >= ASKED_FOR || can_spare_a_day(days, lead, &in_town) {
            add_day_trip(days, lead, &away, base);
        }
    }
    for equals in in_town.chunk_by(|a, b| a.score == b.score) {
        // Areas that have a day are completed before another moves in.
        for candidate in equals {
            let mut own_days = days.iter_mut().filter(|day| day.groups.contains(&candidate.group));
            own_days.any(|day| !day.day_trip && day.add(candidate, base));
        }
        for candidate in equals {
            let is_in = is_placed(days, candidate) || add_in_town(days, candidate, &in_town, base);
            if !is_in && candidate.score >= ASKED_FOR {
                stretch_a_day(days, candidate, base);
            }
        }
    }
    away.iter().for_each(|lead| add_day_trip(days, lead, &away, base));
    use_the_first_day(days, &in_town, base);

    // Between arrival and departure the town comes first, then its day trips, and free days last.
    let end =
        days.len() - usize::from(days.last().is_some_and(|day| day.stretched || !day.hours.has_evening));
    let rank = |day: &Slot| {
        day.stops.iter().filter_map(|stop| pool.iter().position(|it| it.stop.id == stop.id)).min()
    };
    if let Some(between) = days.get_mut(1..end) {
        between.sort_by_key(|day| (day.groups.is_empty() && !day.day_trip, day.day_trip, rank(day)));
    }
}

/// An area too large for the arrival day can leave it empty. It then takes a part of the fullest day.
fn use_the_first_day(days: &mut [Slot], in_town: &[&Candidate], base: Position) {
    let Some((first, later)) = days.split_first_mut().filter(|(first, _)| first.groups.is_empty()) else {
        return;
    };
    let Some(fullest) = later.iter_mut().filter(|day| !day.day_trip).max_by_key(|day| day.daytime_minutes())
    else {
        return;
    };
    for candidate in in_town.iter().rev().filter(|it| !it.stop.evening) {
        let rest: Vec<&Stop> = fullest.stops.iter().filter(|stop| stop.id != candidate.stop.id).collect();
        let can_spare = rest.len() < fullest.stops.len()
            && minutes_for(rest.iter().copied().filter(|stop| !stop.evening)) * 2 > fullest.hours.length();
        if can_spare
            && let Some(rest) = arrange(&rest, fullest.hours, base)
            && first.add(candidate, base)
        {
            fullest.stops = rest;
        }
    }
}

fn is_placed(days: &[Slot], candidate: &Candidate) -> bool {
    days.iter().flat_map(|day| &day.stops).any(|stop| stop.id == candidate.stop.id)
}

fn minutes_for<'a>(stops: impl Iterator<Item = &'a Stop>) -> u32 {
    stops.map(|stop| stop.minutes + USUAL_HOP).sum()
}

fn add_in_town(days: &mut [Slot], candidate: &Candidate, in_town: &[&Candidate], base: Position) -> bool {
    // Only the better sights count, or a page of minor listings would make every area large.
    let is_waiting = |it: &&Candidate| {
        it.score >= candidate.score.min(IN_GUIDE) && !it.stop.evening && !is_placed(days, it)
    };
    let waiting: Vec<&Candidate> = in_town.iter().copied().filter(is_waiting).collect();
    let needs = |is_meant: &dyn Fn(&String) -> bool| {
        minutes_for(waiting.iter().filter(|it| is_meant(&it.group)).map(|it| &it.stop))
    };
    let group_minutes = needs(&|group| *group == candidate.group);
    let mut ranked: Vec<(f64, usize)> = Vec::new();
    for (index, day) in days.iter().enumerate().filter(|(_, day)| !day.day_trip) {
        let wanted =
            day.daytime_minutes() + needs(&|group| *group == candidate.group || day.groups.contains(group));
        let overflow = if candidate.stop.evening { 0 } else { wanted.saturating_sub(day.hours.length()) };
        ranked.extend(
            day.misfit(candidate, group_minutes)
                .map(|km| (km + f64::from(overflow) * OVERFLOW_KM_A_MINUTE, index)),
        );
    }
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    ranked.into_iter().any(|(_, index)| days[index].add(candidate, base))
}

/// Whether the town's better sights keep enough room without one of the whole days.
fn can_spare_a_day(days: &[Slot], lead: &Candidate, in_town: &[&Candidate]) -> bool {
    let better = in_town.iter().filter(|it| it.score >= lead.score && !it.stop.evening);
    let room: u32 = days.iter().filter(|day| !day.day_trip).map(|day| day.hours.length()).sum();
    room.saturating_sub(Hours::WHOLE.length()) * 2 / 3 >= minutes_for(better.map(|it| &it.stop))
}

/// Gives an empty whole day to the lead and its group.
fn add_day_trip(days: &mut [Slot], lead: &Candidate, away: &[&Candidate], base: Position) {
    let is_asked_for = lead.score >= ASKED_FOR;
    let is_revisit = days.iter().any(|day| day.groups.contains(&lead.group));
    // A theme park is worth going back to an area for; a leftover is not.
    if is_placed(days, lead) || (is_revisit && !is_asked_for && lead.stop.minutes < LONG_VISIT) {
        return;
    }
    let mut trip = Slot::new(Hours::day_trip(way_minutes(base, &lead.stop)), false);
    let index = match days.iter().rposition(Slot::is_whole_and_open) {
        Some(index) if (is_asked_for || !lead.stop.evening) && trip.add(lead, base) => {
            days[index] = trip;
            Some(index)
        }
        _ if is_asked_for => stretch_a_day(days, lead, base),
        _ => None,
    };
    let Some(index) = index else { return };
    days[index].day_trip = true;
    for companion in away.iter().filter(|it| it.group == lead.group) {
        if !is_placed(days, companion) {
            days[index].add(companion, base);
        }
    }
}

/// Makes room for a site that was asked for, on the last day that is still empty and can hold it.
fn stretch_a_day(days: &mut [Slot], site: &Candidate, base: Position) -> Option<usize> {
    let usual = Hours::day_trip(way_minutes(base, &site.stop));
    let longest = Hours { from: 5 * HOUR, until: BEDTIME, has_evening: true };
    (0..days.len()).rev().find(|&index| {
        let day = &mut days[index];
        day.stops.is_empty()
            && [usual, longest].into_iter().any(|hours| {
                let from = if day.opens_with_journey { day.hours.from } else { hours.from };
                let mut longer = Slot::new(Hours { from, ..hours }, day.opens_with_journey);
                longer.stretched = true;
                let fits = day.hours.length() > 0 && longer.add(site, base);
                if fits {
                    *day = longer;
                }
                fits
            })
    })
}
