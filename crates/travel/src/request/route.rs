//! From the names in a request to where the trip starts, stops and goes.

use std::ops::Range;

use super::{
    cues::{Role, is_led_to},
    mentions::Mention,
    names::{ARROWS, Named, believable_names, between, is_one_of, rivals},
    text::{Text, ends, starts},
};
use crate::{Place, PlaceKind};

/// A first hop shorter than this, in a chain of arrows, is part of the tour.
const OVERLAND_KM: f64 = 600.0;

const ALTERNATIVES: &str = "or|, or|or maybe|vs|vs.|versus|か|か、|または|もしくは|あるいは";
const UNDECIDED_AFTER: &str =
    "どっち|どちらが|どちらか|のどっち|のどちらが|のどちらか|ならどっち|ならどちら|で迷";

#[derive(Default)]
pub(super) struct Route {
    /// Each destination as the places it may be: one when it is clear.
    pub(super) stops: Vec<Vec<Place>>,
    pub(super) origin: Option<Place>,
    pub(super) stopovers: Vec<Place>,
    /// Turned down, or visited before.
    pub(super) excluded: Vec<Place>,
    /// Where the text names the stops.
    pub(super) stop_spans: Vec<Range<usize>>,
}

impl Route {
    pub(super) fn read(text: &Text, mentions: Vec<Mention>) -> Route {
        let mut names = believable_names(text, mentions);
        share_roles_in_lists(text, &mut names);
        mark_flight_stops(text, &mut names);
        mark_unspoken_origin(text, &mut names);

        let mut route = Route::default();
        for (index, name) in names.iter().enumerate() {
            let choices = choices(name, &names);
            let is_alternative = index > 0 && are_alternatives(text, &names[index - 1], name);
            match name.role.unwrap_or(Role::Destination) {
                Role::Destination if is_alternative && route.has_only_one_stop() => route.offer(choices[0]),
                Role::Origin if route.origin.is_none() && !route.is_under_way(&choices[0], text) => {
                    route.origin = Some(choices[0])
                }
                Role::Origin if route.origin == Some(choices[0]) => {}
                Role::Destination | Role::Origin if !route.stops.contains(&choices) => {
                    route.stops.push(choices);
                    route.stop_spans.push(name.mention.span.start..name.mention.end);
                }
                Role::Stopover => route.stopovers.push(choices[0]),
                Role::Excluded => route.excluded.extend(choices),
                _ => {}
            }
        }
        route.settle(text, &names);
        route.tidy();
        route
    }

    /// A request that names only a stopover wants a plan for it.
    pub(super) fn stops_and_stopovers(&self) -> (Vec<Vec<Place>>, Vec<Place>) {
        if self.stops.is_empty() {
            (self.stopovers.iter().map(|&place| vec![place]).collect(), Vec::new())
        } else {
            (self.stops.clone(), self.stopovers.clone())
        }
    }

    /// A choice of side trips ("Kyoto, maybe Nara or Kobe") is not worth a question.
    fn has_only_one_stop(&self) -> bool {
        let Some((last, earlier)) = self.stops.split_last() else { return false };
        earlier.iter().all(|area| area[0].contains(&last[0]))
    }

    /// Makes the last stop a choice, which the traveller is asked to settle.
    fn offer(&mut self, alternative: Place) {
        self.stops.drain(..self.stops.len().saturating_sub(1));
        if let Some(stop) = self.stops.last_mut().filter(|stop| !stop.contains(&alternative)) {
            stop.push(alternative);
        }
    }

    /// A choice is settled when one side is then picked: パリかローマで迷ったけどパリにする.
    fn settle(&mut self, text: &Text, names: &[Named]) {
        let picked = names.iter().filter(|name| {
            ends(
                text.before(name.mention.span.start),
                "decided on|settled on|going with|went with|chose|picked",
            ) || starts(text.after(name.mention.end), "に決め|に決定|にします|にしました|にした|にする")
        });
        for place in picked.map(|name| *name.likeliest()) {
            if self.stops.contains(&vec![place]) {
                self.stops.retain(|stop| stop.len() == 1 || !stop.contains(&place));
            }
        }
    }

    /// "Italy, from Rome to Venice" starts its sightseeing in Rome, not its journey.
    fn is_under_way(&self, start: &Place, text: &Text) -> bool {
        let is_tour = !text.has("live in|living in|based in|在住|住ん");
        self.stops.iter().any(|stop| stop[0] == *start || (is_tour && stop[0].contains(start)))
    }

    fn tidy(&mut self) {
        if self.stops.len() > 1 {
            self.stops.retain(|stop| Some(stop[0]) != self.origin);
        }
        let clear: Vec<Place> =
            self.stops.iter().filter(|stop| stop.len() == 1).map(|stop| stop[0]).collect();
        let frames = |area: &Place, inner: &Place| {
            area.contains(inner) && !inner.contains(area) && inner.kind != PlaceKind::Site
        };
        self.stops.retain(|stop| {
            let is_country = stop[0].kind == PlaceKind::Country;
            stop.len() > 1
                || !clear
                    .iter()
                    .any(|inner| frames(&stop[0], inner) || (is_country && stop[0].contains(inner)))
        });
    }
}

/// "Thailand or Vietnam" is one trip to one of them.
fn are_alternatives(text: &Text, left: &Named, right: &Named) -> bool {
    let words = between(text, left, right);
    let is_undecided = is_one_of(words, "と|and") && starts(text.after(right.mention.end), UNDECIDED_AFTER);
    left.role.is_none() && (is_one_of(words, ALTERNATIVES) || is_undecided)
}

/// English puts the cue before a list ("been to Rome and Paris"), Japanese after it ("ローマとパリ以外").
fn share_roles_in_lists(text: &Text, names: &mut [Named]) {
    for index in 1..names.len() {
        if names[index].role.is_none()
            && is_one_of(between(text, &names[index - 1], &names[index]), "and|or|&|nor")
        {
            names[index].role = names[index - 1].role;
        }
    }
    for index in (1..names.len()).rev() {
        if names[index - 1].role.is_none()
            && is_one_of(between(text, &names[index - 1], &names[index]), "と|や|か")
        {
            names[index - 1].role = names[index].role;
        }
    }
    let mut has_origin = false;
    for name in names.iter_mut().filter(|name| name.role == Some(Role::Origin)) {
        let is_other_way = ends(text.before(name.mention.span.start), "or");
        // "From London or Manchester" gives a second way out, not a place to visit.
        if has_origin && (is_other_way || !starts(text.after(name.mention.end), "から|to")) {
            name.role = Some(Role::Excluded);
        }
        has_origin = true;
    }
}

/// "London to Paris" and "東京→ソウル" name an origin without saying "from".
fn mark_unspoken_origin(text: &Text, names: &mut [Named]) {
    let has_origin = names.iter().any(|name| name.role == Some(Role::Origin));
    if let [first, second, rest @ ..] = names
        && !has_origin
        && first.role.is_none()
    {
        let words = between(text, first, second);
        let crosses_border = first.likeliest().country != second.likeliest().country;
        let is_tour = !rest.is_empty()
            && first.likeliest().country.code != "JP"
            && first.likeliest().position.distance_km(second.likeliest().position) < OVERLAND_KM;
        let is_there_now =
            ends(text.before(first.mention.span.start), "i'm in|i am in|we're in|we are in|currently in");
        if is_there_now
            || (!is_led_to(text, &first.mention)
                && (words == "to" || (crosses_border && !is_tour && is_one_of(words, ARROWS))))
        {
            first.role = Some(Role::Origin);
        }
    }
}

/// What a name may mean once the other destinations are taken into account.
fn choices(name: &Named, names: &[Named]) -> Vec<Place> {
    let others =
        names.iter().filter(|other| other.role == name.role && other.mention.span != name.mention.span);
    let settled: Vec<Place> = others
        .map(|other| rivals(&other.mention.candidates))
        .filter(|rivals| rivals.len() == 1)
        .flatten()
        .collect();
    let pool = if name.likeliest().is_well_known() {
        rivals(&name.mention.candidates)
    } else {
        name.mention.candidates.clone()
    };
    let near = |reach_km: f64| -> Vec<Place> {
        let is_near = |place: &&Place| {
            settled.iter().any(|other| {
                other.country == place.country || other.position.distance_km(place.position) < reach_km
            })
        };
        pool.iter().filter(is_near).copied().collect()
    };
    rivals(&[near(0.0), near(1000.0)].into_iter().find(|places| !places.is_empty()).unwrap_or(pool))
}

/// "With a stop in" names a visit on an overland route, but a change of planes when the rest is a flight away.
fn mark_flight_stops(text: &Text, names: &mut [Named]) {
    const FLIGHT_KM: f64 = 1000.0;
    let positions: Vec<_> = names.iter().map(|name| name.likeliest().position).collect();
    for (name, here) in names.iter_mut().zip(&positions) {
        let near = positions.iter().filter(|there| there.distance_km(*here) < FLIGHT_KM).count();
        if near == 1 && ends(text.before(name.mention.span.start), "a stop in|one stop in|a stop at") {
            name.role = name.role.or(Some(Role::Stopover));
        }
    }
}
