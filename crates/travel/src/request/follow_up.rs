//! What a reply changes in a trip whose destinations were already clear.

use super::{
    length::LONGEST,
    route::Route,
    text::{Text, ends, starts},
};
use crate::{Place, PlaceKind};

const ADD: &str = "add|adding|include|also|as well|plus|追加|加え|足して|ついでに";
const SWITCH_BEFORE: &str = "make it|make that|switch to|change to|change it to|only|just";
const SWITCH_AFTER: &str = "instead|only|にして|にしたい|にしよ|にします|に変|だけ|のみ";
const DROP: &str = "not|don't|skip|drop|remove|forget|without|except|replace|swap|instead of|rather than|\
                    やめ|除|外|なし|抜き|ではなく|じゃなく|代わり|行かな|行きたくな";
const CHANGE: &str = "change|switch|変更|変え";
const MORE_NIGHTS: &str = "add|another|extra|more night|more nights|more day|more days|追加|増や|延ば|延長|\
                           もう1|もう一|あと1|あと一";
const WHOLE_LENGTH: &str = "make it|total|in all|泊に|日に|日間に|週間に|全部で|合計";

/// A reply's words, and the places in them.
pub(super) struct FollowUp<'a> {
    pub(super) text: &'a Text,
    pub(super) route: &'a Route,
}

impl FollowUp<'_> {
    /// The stops after the reply has replaced, added to or dropped some.
    pub(super) fn stops(&self, mut stops: Vec<Vec<Place>>) -> Vec<Vec<Place>> {
        let is_praise = ["nice,", "nice!", "nice."].iter().any(|word| self.text.folded.starts_with(word));
        let mut named = self.route.stops.clone();
        named.retain(|stop| !(is_praise && stop[0].name.en == "Nice"));
        let mut new = named.clone();
        new.retain(|stop| !stop.iter().any(|place| is_covered(place, &stops)));

        if let Some(index) = stops.iter().position(|stop| self.drops(&stop[0])) {
            stops.retain(|stop| !self.drops(&stop[0]));
            stops.splice(index..index, new);
        } else if self.switches() && !named.is_empty() {
            stops = named;
        } else if self.adds() {
            stops.append(&mut new);
        } else if !new.is_empty() {
            stops = named;
        }
        stops
    }

    /// "Add a night" counts on from the length so far, and says nothing where that was never stated.
    pub(super) fn nights(&self, so_far: Option<u32>, said: Option<u32>) -> Option<u32> {
        let Some(said) = said else { return so_far };
        if !self.text.has(MORE_NIGHTS) || self.text.has(WHOLE_LENGTH) {
            return Some(said);
        }
        // Two more days are two more nights, though a trip of two days has one.
        let is_in_days = self.text.has("day|days|日") && !self.text.has("night|nights|泊|day trip|日帰り");
        so_far.map(|nights| (nights + said + u32::from(is_in_days)).min(LONGEST))
    }

    fn drops(&self, stop: &Place) -> bool {
        let is_or_holds = |place: &Place| place == stop || place.contains(stop);
        // "Change Lisbon to Porto" reads like a journey between them.
        (self.text.has(DROP) && self.route.excluded.iter().any(is_or_holds))
            || (self.text.has(CHANGE) && !self.route.stops.is_empty() && self.route.origin == Some(*stop))
    }

    fn switches(&self) -> bool {
        self.route.stop_spans.iter().any(|span| {
            ends(self.text.before(span.start), SWITCH_BEFORE)
                || starts(self.text.after(span.end), SWITCH_AFTER)
        })
    }

    fn adds(&self) -> bool {
        let is_marked = self.route.stop_spans.iter().any(|span| {
            let before = self.text.before(span.start);
            starts(self.text.after(span.end), "too|も|にも|へも")
                || matches!(before, "and" | "then" | "and then")
        });
        is_marked || self.text.has(ADD)
    }
}

/// Naming a stop, its country or one of its sights asks for nowhere new.
fn is_covered(place: &Place, stops: &[Vec<Place>]) -> bool {
    let town = place.town().filter(|_| place.kind == PlaceKind::Site);
    stops.iter().flatten().any(|stop| stop == place || place.contains(stop) || town == Some(*stop))
}
