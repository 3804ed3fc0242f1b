//! One day's stops in walking order, with clock times. Times are minutes after midnight.

use jiff::civil::Time;

use super::{
    Day, Stop,
    moving::{hop_minutes, short_path, way_minutes},
};
use crate::Position;

pub(super) const HOUR: u32 = 60;
pub(super) const MOST_STOPS: usize = 8;
pub(super) const MORNING: u32 = 9 * HOUR;
pub(super) const DUSK: u32 = 18 * HOUR;
pub(super) const BEDTIME: u32 = 23 * HOUR;
const NOON: u32 = 12 * HOUR;
const LATE_LUNCH: u32 = 14 * HOUR;
const EVENING: u32 = 19 * HOUR + 30;
/// A visit this long has lunch in it.
pub(super) const LONG_VISIT: u32 = 4 * HOUR;
/// So much of the way back may fall after the day's hours.
const WAY_BACK: u32 = 45;

/// The hours that a day has for sightseeing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Hours {
    pub from: u32,
    pub until: u32,
    pub has_evening: bool,
}

impl Hours {
    pub(super) const WHOLE: Hours = Hours { from: MORNING, until: DUSK, has_evening: true };
    pub(super) const ARRIVAL: Hours = Hours { from: 13 * HOUR, ..Hours::WHOLE };
    pub(super) const DEPARTURE: Hours = Hours { from: MORNING, until: 13 * HOUR, has_evening: false };
    pub(super) const NO_NIGHT: Hours = Hours { has_evening: false, ..Hours::WHOLE };

    /// After a morning's journey, and an hour to leave the bags and eat.
    pub(super) fn after_journey(minutes: u32) -> Hours {
        let from = MORNING + minutes + HOUR;
        Hours { from: from.min(DUSK), until: DUSK, has_evening: from <= EVENING }
    }

    /// A far day trip starts earlier and ends later.
    pub(super) fn day_trip(one_way: u32) -> Hours {
        let (from, until) = if one_way > 2 * HOUR { (7, 21) } else { (8, 19) };
        Hours { from: from * HOUR, until: until * HOUR, has_evening: true }
    }

    pub(super) fn length(self) -> u32 {
        self.until - self.from
    }
}

/// The stops in order with their start times, unless they do not fit the hours.
pub(super) fn arrange(stops: &[&Stop], hours: Hours, base: Position) -> Option<Vec<Stop>> {
    let (evening, daytime): (Vec<&Stop>, Vec<&Stop>) = stops.iter().partition(|stop| stop.evening);
    let visiting: u32 = daytime.iter().map(|stop| stop.minutes).sum();
    if stops.len() > MOST_STOPS || evening.len() > usize::from(hours.has_evening) || visiting > hours.length()
    {
        return None;
    }
    let points: Vec<_> = daytime.iter().map(|stop| stop.at().unwrap_or(base)).collect();
    let mut order: Vec<&Stop> = short_path(&points).into_iter().map(|index| daytime[index]).collect();
    // Walk it in the direction that reaches the top sights sooner.
    let lateness = |order: &[&Stop]| (0..order.len()).filter(|&index| order[index].top).sum::<usize>();
    let forward = lateness(&order);
    order.reverse();
    if lateness(&order) >= forward {
        order.reverse();
    }

    let (mut now, mut had_lunch) = (hours.from, hours.from >= NOON);
    let mut timed: Vec<Stop> = Vec::new();
    for stop in order.into_iter().chain(evening) {
        now += timed.last().map_or_else(|| way_minutes(base, stop), |last| hop_minutes(last.at(), stop.at()));
        let would_be_late = now + 45 >= NOON && now + stop.minutes >= LATE_LUNCH;
        if !had_lunch && (now >= NOON || would_be_late) {
            (now, had_lunch) = (now + HOUR, true);
        }
        let start = now.next_multiple_of(10).max(if stop.evening { EVENING } else { 0 });
        now = start + stop.minutes;
        had_lunch |= stop.minutes >= LONG_VISIT;
        let back = way_minutes(base, stop).saturating_sub(WAY_BACK);
        if now + back > if stop.evening { BEDTIME } else { hours.until } {
            return None;
        }
        timed.push(Stop { start: clock(start), ..stop.clone() });
    }
    Some(timed)
}

pub(super) fn fits_a_day_in_town(stop: &Stop, base: Position) -> bool {
    arrange(&[stop], Hours::WHOLE, base).is_some()
}

/// Whether three hours or more are left after the last daytime stop. A day trip needs them to get back.
pub(super) fn has_free_time(day: &Day) -> bool {
    let last = day.stops.iter().rfind(|stop| !stop.evening);
    let done = last.map_or(minutes(day.from), end_of);
    (last.is_none() || !day.day_trip) && minutes(day.until).saturating_sub(done) >= 3 * HOUR
}

/// Whether the gap between two stops holds the lunch hour.
pub(super) fn is_lunch_between(before: &Stop, after: &Stop) -> bool {
    minutes(after.start).saturating_sub(end_of(before)) >= hop_minutes(before.at(), after.at()) + HOUR
}

pub(super) fn end_of(stop: &Stop) -> u32 {
    minutes(stop.start).saturating_add(stop.minutes)
}

pub(super) fn clock(minutes: u32) -> Time {
    Time::midnight().saturating_add(jiff::SignedDuration::from_mins(minutes.into()))
}

pub(super) fn minutes(time: Time) -> u32 {
    time.duration_since(Time::midnight()).as_mins() as u32
}
