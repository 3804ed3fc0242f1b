//! What the headings above a listing say about it.

use travel::{ListingKind, Tier};

/// Sections whose listings are stations, embassies and other towns.
const PRACTICAL: [&str; 8] =
    ["get in", "get around", "connect", "cope", "stay safe", "stay healthy", "go next", "work"];
/// What happens once a year cannot be planned for any day, and a grocer is no restaurant.
const NOT_OUTINGS: &str = "event festival grocerie self-catering supermarket";
/// A heading with one of these words sorts by kind and not by area.
const CATEGORIES: &str = "\
    accommodation activitie amusement apartment architecture art attraction b&b bakerie bar bath beache \
    beer beyond blossom breakfast brewerie building cafe café camping casino churche cinema classe club \
    coffee cuisine culture dance dessert dining drink elsewhere entertainment food gallerie garden \
    guesthouse halal historic historical hostel hotel house international itinerarie landmark local \
    lodging mall market matcha mausoleum meditation misc miscellaneous monument mosque museum music nature \
    nightclub nightlife other outdoor palace park pub religious resort restaurant ryokan sake seafood shop \
    shopping shrine sight site snack souvenir spa specialtie sport store sweet tea temple theater theatre \
    tour traditional vegan vegetarian viewpoint whisky wine";

#[derive(Default)]
pub(super) struct Headings {
    /// Outermost first.
    open: Vec<Heading>,
}

struct Heading {
    level: usize,
    lower_case: String,
    is_skipped: bool,
    tier: Option<Tier>,
    area: Option<String>,
}

impl Headings {
    pub(super) fn enter(&mut self, level: usize, title: &str) {
        let (level, title) = (level.min(6), super::listing::shortened(title, 80));
        let lower_case = title.to_lowercase();
        let tier = tier(&lower_case);
        let is_area = level > 2 && tier.is_none() && !title.is_empty() && !mentions(&lower_case, CATEGORIES);
        let is_skipped = PRACTICAL.contains(&lower_case.as_str()) || mentions(&lower_case, NOT_OUTINGS);
        self.open.retain(|heading| heading.level < level);
        self.open.push(Heading { level, lower_case, is_skipped, tier, area: is_area.then_some(title) });
    }

    pub(super) fn is_skipped(&self) -> bool {
        self.open.iter().any(|heading| heading.is_skipped)
    }

    pub(super) fn kind(&self) -> Option<ListingKind> {
        kind(self.open.first()?.lower_case.split(' ').next()?)
    }

    pub(super) fn tier(&self) -> Option<Tier> {
        self.open.iter().rev().find_map(|heading| heading.tier)
    }

    pub(super) fn area(&self) -> Option<String> {
        self.open.iter().find_map(|heading| heading.area.clone())
    }
}

/// Sections, templates and their `type` use the same six words.
pub(super) fn kind(word: &str) -> Option<ListingKind> {
    Some(match word {
        "see" => ListingKind::See,
        "do" => ListingKind::Do,
        "buy" => ListingKind::Buy,
        "eat" => ListingKind::Eat,
        "drink" => ListingKind::Drink,
        "sleep" => ListingKind::Sleep,
        _ => return None,
    })
}

fn tier(heading: &str) -> Option<Tier> {
    let starts = |words: &[&str]| words.iter().any(|word| heading.replace(['-', ' '], "").starts_with(word));
    if starts(&["budget", "cheap"]) {
        Some(Tier::Budget)
    } else if starts(&["midrange", "moderate"]) {
        Some(Tier::MidRange)
    } else {
        starts(&["splurge", "luxury", "topend"]).then_some(Tier::Splurge)
    }
}

/// A plural `s` is ignored.
fn mentions(heading: &str, list: &str) -> bool {
    let mut words = heading.split([' ', ',', '/']).map(|word| word.strip_suffix('s').unwrap_or(word));
    words.any(|word| list.split(' ').any(|listed| listed == word))
}
