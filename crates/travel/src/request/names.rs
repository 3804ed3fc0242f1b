//! Which of the names in a request are meant as places, and which places they may be.

use super::{
    cues::{Role, reads_as_name, stands_as_place, stated_role},
    mentions::Mention,
    text::{Text, joins, skip, skip_optional},
};
use crate::{Place, PlaceKind};

/// No trip has more, and it bounds the work of comparing names with each other.
const MOST_NAMES: usize = 64;
const MOST_CHOICES: usize = 4;
/// A lesser-known town wins its name outright when it is this many times larger than any namesake.
const CLEAR_LEAD: u64 = 4;
const BIG_CITY: u64 = 300_000;
const LIST_WORDS: &str = ",|and|, and|&|or|+|/|と|や|、|・|か";
pub(super) const ARROWS: &str = "→|->|⇒|=>|~";

pub(super) struct Named {
    pub(super) mention: Mention,
    pub(super) role: Option<Role>,
    stands_as_place: bool,
    /// A neighbouring name says where it is, as in "Paris, Texas".
    is_qualified: bool,
}

pub(super) fn believable_names(text: &Text, mentions: Vec<Mention>) -> Vec<Named> {
    let named = mentions.into_iter().filter_map(|mention| Named::new(text, mention));
    let mut names = merge_qualifiers(text, named.take(MOST_NAMES));
    keep_believable(text, &mut names);
    names
}

/// The likeliest place, and its equals in other countries.
pub(super) fn rivals(candidates: &[Place]) -> Vec<Place> {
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

impl Named {
    fn new(text: &Text, mut mention: Mention) -> Option<Named> {
        let is_qualified = narrow_to_state(text, &mut mention);
        let role = stated_role(text, &mention);
        let is_word = mention.is_ordinary_word && !is_qualified && !reads_as_name(text, &mention);
        let stands_as_place = stands_as_place(text, &mention);
        (!is_word && role != Some(Role::NotAPlace)).then_some(Named {
            mention,
            role,
            stands_as_place,
            is_qualified,
        })
    }

    /// Its candidates that lie inside one of `outer`'s.
    fn inside(&self, outer: &Named) -> Vec<Place> {
        // "Mexico, USA" lists two countries, whatever small towns share their names.
        let is_country = self.likeliest().kind == PlaceKind::Country;
        let is_inside = |place: &&Place| {
            (place.is_well_known() || !is_country)
                && outer.mention.candidates.iter().any(|area| area.contains(place))
        };
        self.mention.candidates.iter().filter(is_inside).copied().collect()
    }

    pub(super) fn likeliest(&self) -> &Place {
        &self.mention.candidates[0]
    }

    fn is_unmistakable(&self) -> bool {
        self.is_qualified
            || (self.likeliest().is_well_known() && (!self.mention.is_ordinary_word || self.stands_as_place))
    }
}

pub(super) fn between<'a>(text: &'a Text, left: &Named, right: &Named) -> &'a str {
    let words = text.folded.get(left.mention.end..right.mention.span.start).unwrap_or_default();
    words.trim_matches(' ').trim_end_matches(" the")
}

pub(super) fn is_one_of(words: &str, phrases: &str) -> bool {
    skip(words, phrases) == Some("")
}

fn are_listed(text: &Text, left: &Named, right: &Named) -> bool {
    let words = between(text, left, right);
    is_one_of(words, LIST_WORDS) || is_one_of(words, ARROWS)
}

/// Reads "Washington state", and the postal code in "Melbourne, FL".
fn narrow_to_state(text: &Text, mention: &mut Mention) -> bool {
    let after = skip_optional(text.after(mention.end), ",");
    let start = text.offset_of(after);
    let is_shouted = text.is_capital(mention.span.start + 1);
    let code =
        after.get(..2).filter(|code| text.is_capital(start + 1) && !is_shouted && !joins(code, &after[2..]));
    let state = skip(after, "state");
    let fits = |place: &Place| match code {
        Some(code) => place.is_in_us_state(code),
        None => state.is_some() && place.kind == PlaceKind::Region,
    };
    if !mention.candidates.iter().any(fits) {
        return false;
    }
    mention.candidates.retain(fits);
    mention.end = state.map_or(start + 2, |rest| text.offset_of(rest));
    true
}

/// Makes one name of "Portland, Maine" and of "スペインのコルドバ".
fn merge_qualifiers(text: &Text, names: impl Iterator<Item = Named>) -> Vec<Named> {
    let mut merged: Vec<Named> = Vec::new();
    for name in names {
        if let Some(last) = merged.last_mut()
            && let Some(candidates) = meant_together(last, between(text, last, &name), &name)
        {
            last.mention.candidates = candidates;
            last.mention.end = text.offset_of(skip_optional(&text.folded[name.mention.end..], ")"));
            last.role = last.role.or(name.role).or_else(|| stated_role(text, &last.mention));
            last.is_qualified = true;
        } else {
            merged.push(name);
        }
    }
    merged
}

fn meant_together(left: &Named, words: &str, right: &Named) -> Option<Vec<Place>> {
    let area_last = matches!(words, "" | "," | "(" | "in").then(|| left.inside(right));
    let area_first = matches!(words, "" | "の" | "・" | "にある" | "(").then(|| right.inside(left));
    // An island often lends its name to the whole group: タヒチのボラボラ島.
    let group_first = (words == "の" && left.likeliest().kind == PlaceKind::Island).then(|| {
        let neighbours =
            right.mention.candidates.iter().filter(|place| place.country == left.likeliest().country);
        neighbours.copied().collect()
    });
    [area_last, area_first, group_first].into_iter().flatten().find(|places| !places.is_empty())
}

/// Drops the doubtful names, judging each against the unmistakable ones.
fn keep_believable(text: &Text, names: &mut Vec<Named>) {
    let mut kept: Vec<bool> = names.iter().map(Named::is_unmistakable).collect();
    let destinations = names.iter().filter(|name| name.is_unmistakable() && name.role.is_none());
    let anchors: Vec<Place> = destinations.flat_map(|name| rivals(&name.mention.candidates)).collect();
    for (index, name) in names.iter().enumerate() {
        let is_listed = (index > 0 && kept[index - 1] && are_listed(text, &names[index - 1], name))
            || names.get(index + 1).is_some_and(|next| kept[index + 1] && are_listed(text, name, next));
        kept[index] |= is_believable(text, name, name.stands_as_place || is_listed, &anchors);
    }
    let mut kept = kept.into_iter();
    names.retain(|_| kept.next().unwrap_or(false));
}

/// A doubtful name needs a cue or the look of a big city, and only with both can it pull a clear trip abroad.
fn is_believable(text: &Text, name: &Named, has_cue: bool, anchors: &[Place]) -> bool {
    let Mention { span, candidates, is_ordinary_word, .. } = &name.mention;
    let is_capital = text.is_capital(span.start);
    let looks_proper = !is_ordinary_word && (is_capital || !text.folded[span.clone()].is_ascii());
    let is_big_city = looks_proper && name.likeliest().population > Some(BIG_CITY);
    let is_famous = is_capital && name.likeliest().is_well_known();
    let is_stray_syllable = span.len() <= 3 && !looks_proper && !is_famous;
    let shares_country =
        candidates.iter().any(|place| anchors.iter().any(|anchor| anchor.country == place.country));
    match has_cue {
        true => {
            !is_stray_syllable && (anchors.is_empty() || shares_country || is_big_city || name.role.is_some())
        }
        false => (is_big_city && shares_country) || (anchors.is_empty() && (is_big_city || is_famous)),
    }
}
