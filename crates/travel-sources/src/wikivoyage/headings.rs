//! What the headings above a listing say about it.

use travel::{ListingKind, Tier};

/// Sections whose listings are stations, embassies and other towns.
const PRACTICAL: [&str; 8] =
    ["get in", "get around", "connect", "cope", "stay safe", "stay healthy", "go next", "work"];
/// A heading with one of these words sorts by kind and not by area. A plural `s` is ignored.
const CATEGORIES: &str = "accommodation activitie amusement apartment architecture art attraction b&b bakerie \
    bar beache beer breakfast building cafe café camping casino churche cinema classe club coffee cuisine \
    culture dessert dining entertainment event festival food gallerie garden guesthouse halal \
    historic historical hostel hotel house international itinerarie landmark local lodging mall market \
    mausoleum misc miscellaneous monument mosque museum music nature nightclub nightlife other outdoor palace \
    park pub religious resort restaurant ryokan shop shopping shrine sight site snack souvenir spa sport \
    supermarket sweet tea temple theater theatre tour traditional vegan vegetarian viewpoint wine";

#[derive(Default)]
pub(super) struct Headings {
    /// Outermost first.
    open: Vec<Heading>,
}

struct Heading {
    level: usize,
    lower_case: String,
    tier: Option<Tier>,
    area: Option<String>,
}

impl Headings {
    pub(super) fn enter(&mut self, level: usize, title: &str) {
        let (level, title) = (level.min(6), super::listing::shortened(title, 80));
        let lower_case = title.to_lowercase();
        let tier = tier(&lower_case);
        let is_area = level > 2 && tier.is_none() && !title.is_empty() && !is_category(&lower_case);
        self.open.retain(|heading| heading.level < level);
        self.open.push(Heading { level, lower_case, tier, area: is_area.then_some(title) });
    }

    pub(super) fn is_practical(&self) -> bool {
        self.open.first().is_some_and(|section| PRACTICAL.contains(&section.lower_case.as_str()))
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

fn is_category(heading: &str) -> bool {
    let mut words = heading.split([' ', ',', '/']).map(|word| word.strip_suffix('s').unwrap_or(word));
    words.any(|word| CATEGORIES.split(' ').any(|category| category == word))
}
