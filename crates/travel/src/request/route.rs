//! From the names in a request to where the trip starts, stops and goes.

use super::{
    cues::{Role, is_led_to, reads_as_name, stands_as_place, stated_role},
    mentions::Mention,
    text::{Text, ends, skip, skip_optional, starts},
};
use crate::{Place, PlaceKind};

/// No trip has more, and it bounds the work of comparing names with each other.
const MOST_NAMES: usize = 64;
const MOST_CHOICES: usize = 4;
/// A lesser-known town wins its name outright when it is this many times larger than any namesake.
const CLEAR_LEAD: u64 = 4;
const LIST_WORDS: &str = ",|and|, and|&|or|+|/|と|や|、|・|か";
const ARROWS: &str = "→|->|⇒|=>|~";

#[derive(Default)]
pub(super) struct Route {
    /// Each destination as the places it may be: one when it is clear.
    pub(super) stops: Vec<Vec<Place>>,
    pub(super) origin: Option<Place>,
    pub(super) stopovers: Vec<Place>,
}

struct Named {
    mention: Mention,
    role: Option<Role>,
    stands_as_place: bool,
    /// A neighbouring name says where it is, as in "Paris, Texas".
    is_qualified: bool,
}

impl Route {
    pub(super) fn read(text: &Text, mentions: Vec<Mention>) -> Route {
        let named = mentions.into_iter().filter_map(|mention| {
            let role = stated_role(text, &mention);
            let is_word = mention.is_ordinary_word && !reads_as_name(text, &mention);
            let stands_as_place = stands_as_place(text, &mention);
            (!is_word && role != Some(Role::NotAPlace)).then_some(Named {
                mention,
                role,
                stands_as_place,
                is_qualified: false,
            })
        });
        let mut names = merge_qualifiers(text, named.take(MOST_NAMES));
        keep_believable(text, &mut names);
        share_roles_in_lists(text, &mut names);
        mark_unspoken_origin(text, &mut names);

        let mut route = Route::default();
        for name in &names {
            let choices = choices(name, &names);
            match name.role.unwrap_or(Role::Destination) {
                Role::Origin if route.origin.is_none() && !route.is_under_way(&choices[0], text) => {
                    route.origin = Some(choices[0])
                }
                Role::Origin if route.origin == Some(choices[0]) => {}
                Role::Destination | Role::Origin if !route.stops.contains(&choices) => {
                    route.stops.push(choices)
                }
                Role::Stopover => route.stopovers.push(choices[0]),
                _ => {}
            }
        }
        route.tidy();
        route
    }

    /// "Italy, from Rome to Venice" starts its sightseeing in Rome, not its journey.
    fn is_under_way(&self, start: &Place, text: &Text) -> bool {
        let is_tour = !text.has("live in|living in|based in|在住|住ん");
        self.stops.iter().any(|stop| stop[0] == *start || (is_tour && stop[0].contains(start)))
    }

    fn tidy(&mut self) {
        if self.stops.is_empty() {
            self.stops = self.stopovers.drain(..).map(|place| vec![place]).collect();
        }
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

impl Named {
    fn likeliest(&self) -> &Place {
        &self.mention.candidates[0]
    }

    fn is_unmistakable(&self) -> bool {
        self.is_qualified
            || (self.likeliest().is_well_known() && (!self.mention.is_ordinary_word || self.stands_as_place))
    }
}

fn between<'a>(text: &'a Text, left: &Named, right: &Named) -> &'a str {
    let words = text.folded.get(left.mention.end..right.mention.span.start).unwrap_or_default();
    words.trim_matches(' ').trim_end_matches(" the")
}

fn is_one_of(words: &str, phrases: &str) -> bool {
    skip(words, phrases) == Some("")
}

fn are_listed(text: &Text, left: &Named, right: &Named) -> bool {
    let words = between(text, left, right);
    is_one_of(words, LIST_WORDS) || is_one_of(words, ARROWS)
}

/// Makes one name of "Portland, Maine" and of "スペインのコルドバ".
fn merge_qualifiers(text: &Text, names: impl Iterator<Item = Named>) -> Vec<Named> {
    let mut merged: Vec<Named> = Vec::new();
    for name in names {
        let Some(last) = merged.last_mut() else {
            merged.push(name);
            continue;
        };
        let words = between(text, last, &name);
        let inside = |inner: &Named, outer: &Named| -> Vec<Place> {
            let is_inside = |place: &&Place| outer.mention.candidates.iter().any(|area| area.contains(place));
            // "France, Monaco" and "Spain, Georgia" list two countries, whatever small towns share their names.
            let is_country =
                inner.likeliest().kind == PlaceKind::Country && outer.likeliest().kind != PlaceKind::Country;
            inner
                .mention
                .candidates
                .iter()
                .filter(is_inside)
                .filter(|place| {
                    !is_country && (place.is_well_known() || inner.likeliest().kind != PlaceKind::Country)
                })
                .copied()
                .collect()
        };
        let mut narrowed =
            if matches!(words, "" | "," | "(" | "in") { inside(last, &name) } else { Vec::new() };
        if narrowed.is_empty() && matches!(skip_optional(words, "合衆国"), "" | "の" | "・" | "にある" | "(")
        {
            narrowed = inside(&name, last);
        }
        if narrowed.is_empty() && words == "の" && last.likeliest().kind == PlaceKind::Island {
            // An island often lends its name to the whole group: タヒチのボラボラ島.
            let country = last.likeliest().country;
            narrowed.extend(name.mention.candidates.iter().filter(|place| place.country == country));
        }
        if narrowed.is_empty() {
            merged.push(name);
        } else {
            last.mention.candidates = narrowed;
            last.mention.end = name.mention.end
                + usize::from(words == "(" && text.folded[name.mention.end..].starts_with(')'));
            last.role = last.role.or(name.role).or_else(|| stated_role(text, &last.mention));
            last.is_qualified = true;
        }
    }
    merged
}

/// A lesser-known name counts only where it stands as a place, and does not pull a clear trip abroad.
fn keep_believable(text: &Text, names: &mut Vec<Named>) {
    let mut kept: Vec<bool> = names.iter().map(Named::is_unmistakable).collect();
    let anchors: Vec<&Named> =
        names.iter().filter(|name| name.is_unmistakable() && name.role.is_none()).collect();
    let shares_country = |name: &Named| {
        let countries = || {
            anchors.iter().flat_map(|anchor| rivals(&anchor.mention.candidates)).map(|place| place.country)
        };
        name.mention.candidates.iter().any(|place| countries().any(|country| country == place.country))
    };
    for (index, name) in names.iter().enumerate() {
        let is_listed = (index > 0 && kept[index - 1] && are_listed(text, &names[index - 1], name))
            || names.get(index + 1).is_some_and(|next| kept[index + 1] && are_listed(text, name, next));
        let is_word = name.mention.is_ordinary_word;
        let looks_proper = !is_word
            && (text.is_capital(name.mention.span.start)
                || !text.folded.as_bytes()[name.mention.span.start].is_ascii());
        let is_large = name.likeliest().population > Some(300_000) && !is_word;
        let fits =
            anchors.is_empty() || name.role.is_some() || shares_country(name) || (is_large && looks_proper);
        let is_long = name.mention.span.len() > 3 || looks_proper;
        let stands =
            name.stands_as_place || is_listed || (looks_proper && is_large && name.mention.span.len() > 6);
        kept[index] |= fits && stands && is_long;
    }
    let mut kept = kept.into_iter();
    names.retain(|_| kept.next().unwrap_or(false));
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
        // "From London or Manchester" gives a second way out, not a place to visit.
        if has_origin && !starts(text.after(name.mention.end), "から|to") {
            name.role = Some(Role::Excluded);
        }
        has_origin = true;
    }
}

/// "London to Paris" and "東京→ソウル" name an origin without saying "from".
fn mark_unspoken_origin(text: &Text, names: &mut [Named]) {
    let has_origin = names.iter().any(|name| name.role == Some(Role::Origin));
    if let [first, second, ..] = names
        && !has_origin
        && first.role.is_none()
    {
        let words = between(text, first, second);
        let crosses_border = first.likeliest().country != second.likeliest().country;
        let is_there_now =
            ends(text.before(first.mention.span.start), "i'm in|i am in|we're in|we are in|currently in");
        if is_there_now
            || (!is_led_to(text, &first.mention)
                && (words == "to" || (crosses_border && is_one_of(words, ARROWS))))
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

/// The likeliest place, and its equals in other countries.
fn rivals(candidates: &[Place]) -> Vec<Place> {
    let mut rivals: Vec<Place> = Vec::new();
    for place in candidates {
        let is_equal = rivals.first().is_none_or(|best| {
            let is_comparable = place.population.map(|people| people * CLEAR_LEAD) > best.population;
            place.fame == best.fame && (best.is_well_known() || is_comparable)
        });
        if is_equal
            && rivals.len() < MOST_CHOICES
            && rivals.iter().all(|rival| rival.country != place.country)
        {
            rivals.push(*place);
        }
    }
    rivals
}
