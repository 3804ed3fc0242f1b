//! The plan checker. It needs only the plan, and trusts nothing in it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{
    Cost, CostLine, Day, Estimate, Kind, Origin, Plan, Point, Stop,
    candidates::is_repeat,
    moving::hop_minutes,
    timetable::{BEDTIME, DUSK, HOUR, Hours, MORNING, MOST_STOPS, end_of, has_free_time, minutes},
    town::Bounds,
};
use crate::guide::Guide;
use crate::{Country, Place};

/// Rounding each line moves the two currencies' totals apart, but by less than this factor.
const RATE_DRIFT: f64 = 2.0;

/// Something wrong with a plan.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Complaint {
    pub rule: Rule,
    /// In English.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    /// Days, dates and stays agree with the nights.
    Length,
    Source,
    Town,
    Kind,
    Repeat,
    /// No town is returned to.
    Route,
    Full,
    Feasible,
    Sums,
    /// The plan tells the truth about the stated budget.
    Budget,
}

impl fmt::Display for Complaint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.detail)
    }
}

/// Everything that is wrong with a plan; nothing for a sound one.
pub fn check(plan: &Plan) -> Vec<Complaint> {
    let mut checker = Checker(Vec::new());
    checker.route(plan);
    for (day, number) in plan.days.iter().zip(1..) {
        checker.places(day, number);
        checker.hours(day, number);
        checker.fullness(plan, day, number);
    }
    checker.repeats(plan);
    checker.hotels(plan);
    plan.budget.iter().for_each(|budget| checker.budget(plan, budget));
    checker.0
}

struct Checker(Vec<Complaint>);

/// Complains unless the condition holds.
macro_rules! require {
    ($checker:expr, $rule:ident, $holds:expr, $($detail:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            $checker.0.push(Complaint { rule: Rule::$rule, detail: format!($($detail)+) });
        }
    };
}

impl Checker {
    fn route(&mut self, plan: &Plan) {
        let (nights, days) = (u64::from(plan.nights), plan.days.len() as u64);
        let slept: u64 = plan.stays.iter().map(|stay| u64::from(stay.nights)).sum();
        require!(self, Length, days == nights + 1, "{nights} nights do not make {days} days");
        require!(self, Length, slept == nights, "the stays have {slept} nights, not {nights}");
        for (index, pair) in plan.days.windows(2).enumerate() {
            let (before, day, number) = (&pair[0], &pair[1], index + 2);
            let next_date = before.date.and_then(|date| date.tomorrow().ok());
            require!(self, Length, day.date == next_date, "day {number} has the wrong date");
            if !is_same_town(before, day) {
                let (town, is_new) =
                    (&day.town_en, !plan.days[..index].iter().any(|it| is_same_town(it, day)));
                require!(self, Route, is_new, "day {number} goes back to {town}");
                require!(self, Feasible, day.journey.is_some(), "day {number} has no time to get to {town}");
            }
        }
    }

    fn places(&mut self, day: &Day, number: u32) {
        let (town, namesakes) = (&day.town_en, bounds(&day.town_en, &day.country));
        require!(self, Town, !namesakes.is_empty(), "day {number}: {town} is not in {}", day.country);
        for stop in &day.stops {
            let (name, is_visit) =
                (&stop.name_en, matches!(stop.kind, Kind::Sight | Kind::Activity | Kind::Shop));
            require!(self, Source, is_sourced(stop, &day.country), "{name} has no source");
            require!(self, Town, lies_in(&namesakes, stop.position, day.day_trip), "{name} is not in {town}");
            require!(self, Kind, is_visit, "{name} is not a place to visit");
        }
    }

    fn hours(&mut self, day: &Day, number: u32) {
        require!(self, Feasible, day.stops.len() <= MOST_STOPS, "day {number} has too many stops");
        let arrival = day.journey.as_ref().map_or(0, |journey| MORNING.saturating_add(journey.minutes));
        let (mut free_at, mut before) = (minutes(day.from).max(arrival).max(5 * HOUR), None::<&Stop>);
        for stop in &day.stops {
            let (name, start) = (&stop.name_en, minutes(stop.start));
            let hop = before.map_or(0, |before| hop_minutes(before.at(), stop.at()));
            let closing = if stop.evening { BEDTIME } else { minutes(day.until).min(BEDTIME) };
            let is_reached = start >= free_at.saturating_add(hop);
            require!(self, Feasible, is_reached, "day {number}: {name} cannot be reached in time");
            require!(self, Feasible, end_of(stop) <= closing, "day {number}: {name} ends too late");
            require!(
                self,
                Feasible,
                !stop.evening || start >= DUSK,
                "day {number}: {name} is for the evening"
            );
            (free_at, before) = (end_of(stop), Some(stop));
        }
    }

    fn fullness(&mut self, plan: &Plan, day: &Day, number: u32) {
        require!(
            self,
            Full,
            day.free_time || !has_free_time(day),
            "day {number} is thin and does not say so"
        );
        let is_whole = minutes(day.until).saturating_sub(minutes(day.from)) >= Hours::WHOLE.length();
        let has_more = plan.stays.iter().any(|stay| stay.town_en == day.town_en && !stay.left_out.is_empty());
        let is_wasted = is_whole && day.stops.is_empty() && has_more;
        require!(self, Full, !is_wasted, "day {number} is empty while sights are left out");
    }

    fn repeats(&mut self, plan: &Plan) {
        let stops: Vec<_> =
            plan.days.iter().flat_map(|day| day.stops.iter().map(move |it| (day, it))).collect();
        for (index, (day, stop)) in stops.iter().enumerate() {
            let is_new =
                !stops[..index].iter().any(|(then, it)| is_repeat(it, stop, is_same_town(then, day)));
            require!(self, Repeat, is_new, "{} is visited twice", stop.name_en);
        }
    }

    fn hotels(&mut self, plan: &Plan) {
        for stay in plan.stays.iter().filter(|stay| !stay.hotels.is_empty()) {
            let (town, namesakes) = (&stay.town_en, bounds(&stay.town_en, &stay.country));
            for hotel in &stay.hotels {
                let name = &hotel.name;
                require!(self, Source, is_url(&hotel.source), "{name} has no source");
                require!(self, Town, lies_in(&namesakes, hotel.position, false), "{name} is not in {town}");
                require!(self, Kind, hotel.kind == Kind::Hotel, "{name} is not a place to sleep");
            }
        }
    }

    fn budget(&mut self, plan: &Plan, budget: &Estimate) {
        let adds_up = |total: Option<f64>, part: fn(&CostLine) -> Option<f64>| match (
            total,
            budget.lines.iter().map(part).sum::<Option<f64>>(),
        ) {
            (Some(total), Some(sum)) => (total - sum).abs() < 0.005,
            (total, sum) => total == sum,
        };
        let home =
            adds_up(Some(budget.low), |it| Some(it.low)) && adds_up(Some(budget.high), |it| Some(it.high));
        let local =
            adds_up(budget.local_low, |it| it.local_low) && adds_up(budget.local_high, |it| it.local_high);
        require!(self, Sums, home && local, "the budget's lines do not add up to its totals");
        let are_ranges = budget.lines.iter().all(|line| 0.0 <= line.low && line.low <= line.high);
        require!(self, Sums, are_ranges, "a line of the budget is not a range");
        if let Some((low, high)) = budget.local_low.zip(budget.local_high) {
            let drift = (low / budget.low) / (high / budget.high);
            let is_one_rate = (1.0 / RATE_DRIFT..RATE_DRIFT).contains(&drift);
            require!(self, Sums, is_one_rate, "the two currencies disagree");
        }
        let has_lodging = budget.lines.iter().any(|line| line.item == Cost::Lodging);
        require!(self, Sums, has_lodging == (plan.nights > 0), "the lodging does not match the nights");
        if let Some(limit) = &budget.limit {
            let (said, real) = (limit.fit, budget.fit(limit.amount));
            require!(self, Budget, said == real, "the plan calls the budget {said:?}, but it is {real:?}");
        }
    }
}

fn is_same_town(a: &Day, b: &Day) -> bool {
    (&a.town_en, &a.country, &a.zone) == (&b.town_en, &b.country, &b.zone)
}

fn bounds(town: &str, country: &str) -> Vec<Bounds> {
    Place::all_named(town).into_iter().filter(|place| place.country.code == country).map(Bounds::of).collect()
}

fn lies_in(namesakes: &[Bounds], position: Option<Point>, on_day_trip: bool) -> bool {
    position.is_none_or(|at| namesakes.iter().any(|town| town.holds(at.into(), on_day_trip)))
}

fn is_url(source: &str) -> bool {
    source.starts_with("https://") || source.starts_with("http://")
}

/// Built-in sources are looked up; a page can only be required to have an address.
fn is_sourced(stop: &Stop, country: &str) -> bool {
    let guide = Country::by_code(country).and_then(Guide::of);
    let mut sights = guide.into_iter().flat_map(|guide| &guide.destinations).flat_map(|it| it.sights());
    !stop.source.trim().is_empty()
        && match stop.origin {
            Origin::Listing => is_url(&stop.source),
            Origin::Guide => sights.any(|(_, sight)| sight.name.en == stop.name_en),
            Origin::Gazetteer => Place::find(&stop.name_en).is_some(),
        }
}
