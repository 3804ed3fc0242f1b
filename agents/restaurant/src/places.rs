//! Where to eat: listed restaurants near the plan's stops, or else the guide's food districts.

use a2a_core::{Failure, Turn};
use futures::future::join_all;
use serde_json::{Value, json};
use travel::guide::{FoodDistrict, Guide};
use travel::markdown::{link, plain};
use travel::{Lang, ListingKind, Place, Position};
use travel_agent::{Brief, Desk, Facts};

use crate::meals::{self, Meal};
use crate::outing::Outing;

/// A food district further than this from every stop is not on that day's way.
const DISTRICT_KM: f64 = 3.0;
const DESCRIPTION_CHARS: usize = 140;

/// One place in the answer.
struct Entry {
    name: String,
    kind: &'static str,
    position: Option<Position>,
    remarks: Vec<String>,
    about: String,
    source: String,
    credit: String,
}

pub(crate) async fn add(
    desk: &Desk,
    turn: &Turn,
    brief: &Brief,
    outings: &[Outing],
    facts: &mut Facts,
) -> Result<(), Failure> {
    let lang = brief.lang;
    let mut towns: Vec<Place> = Vec::new();
    for outing in outings {
        towns.extend((!towns.contains(&outing.town)).then_some(outing.town));
    }
    let found = join_all(towns.iter().map(|town| desk.sources.listings(town, lang))).await;
    let listings_of = |outing: &Outing| {
        towns.iter().zip(&found).find(|(town, _)| **town == outing.town).map_or(&[][..], |it| &it.1.value)
    };
    let offers: Vec<_> = outings
        .iter()
        .map(|outing| (outing, meals::candidates(brief, outing, listings_of(outing))))
        .collect();
    let (meals, choice) = meals::choose(desk, turn, brief, &offers).await?;

    let (mut text, mut places, mut credits) = (String::new(), Vec::new(), Vec::new());
    let mut districts_used = Vec::new();
    for (outing, meals) in outings.iter().zip(&meals) {
        let mut entries: Vec<_> = meals.iter().map(|meal| restaurant(meal, lang)).collect();
        if entries.is_empty() {
            entries =
                districts(outing, &mut districts_used).into_iter().map(|it| district(it, lang)).collect();
        }
        if !entries.is_empty() {
            text += &format!("\n{}\n\n", heading(outing, lang));
        }
        for entry in entries {
            text += &entry.line(outing, lang);
            places.push(entry.data(outing));
            credits.extend((!credits.contains(&entry.credit)).then_some(entry.credit));
        }
    }

    let mut notes: Vec<String> = Vec::new();
    if meals.iter().all(Vec::is_empty) {
        let has_listings = found.iter().flat_map(|it| &it.value).any(|it| it.kind == ListingKind::Eat);
        notes.push(why_no_restaurants(desk, brief, has_listings).into());
    }
    for note in found.iter().filter_map(|it| it.note(lang)).chain(choice.note(lang).map(Into::into)) {
        notes.extend((!notes.contains(&note)).then_some(note));
    }
    if !text.is_empty() {
        facts.text += &format!("\n### {}\n{text}", lang.pick("食べる場所", "Where to eat"));
    }
    if !notes.is_empty() {
        facts.text += &format!("\n{}\n", notes.join(lang.pick("", " ")));
    }
    if !credits.is_empty() {
        facts.text +=
            &format!("\n{}{}\n", lang.pick("出典：", "Source: "), credits.join(lang.pick("、", "; ")));
    }
    facts.data["places"] = places.into();
    Ok(())
}

fn why_no_restaurants(desk: &Desk, brief: &Brief, has_listings: bool) -> &'static str {
    let (ja, en) = match (has_listings, brief.request.diet.is_empty()) {
        (true, false) => (
            "近くの掲載店には、食事の条件に合うと書かれた店がありませんでした。",
            "No listed restaurant nearby is described as suiting your diet.",
        ),
        (true, true) => {
            ("立ち寄り先の近くに掲載店はありませんでした。", "No listed restaurant is near the stops.")
        }
        _ if desk.sources.is_offline() => (
            "オフラインのため、個別の店は挙げていません。",
            "Restaurant listings need the network, so none are named.",
        ),
        _ => (
            "出典のある店の情報が見つからなかったため、個別の店は挙げていません。",
            "I found no restaurant listings to cite, so none are named.",
        ),
    };
    brief.lang.pick(ja, en)
}

fn heading(outing: &Outing, lang: Lang) -> String {
    let town = outing.destination().map_or(outing.town.name.get(lang), |it| it.name.get(lang));
    match outing.day {
        Some(day) => lang.pick(format!("{day}日目（{town}）"), format!("Day {day} ({town})")),
        None => town.to_owned(),
    }
}

/// With stops, the districts on the way that no earlier day had. With none, all that are left.
fn districts(outing: &Outing, used: &mut Vec<&'static FoodDistrict>) -> Vec<&'static FoodDistrict> {
    let km = |district: &FoodDistrict| outing.nearest_stop(district.at).map_or(0.0, |(_, km)| km);
    let all = outing.destination().into_iter().flat_map(|destination| &destination.food_districts);
    let mut near: Vec<_> =
        all.filter(|it| km(it) <= DISTRICT_KM && !used.iter().any(|seen| std::ptr::eq(*seen, *it))).collect();
    near.sort_by(|a, b| km(a).total_cmp(&km(b)));
    near.truncate(if outing.day.is_some() { 1 } else { usize::MAX });
    used.extend(&near);
    near
}

fn district(district: &FoodDistrict, lang: Lang) -> Entry {
    Entry {
        name: district.name.get(lang).into(),
        kind: "district",
        position: Some(district.at),
        remarks: Vec::new(),
        about: district.about.get(lang).into(),
        source: Guide::credit(lang).into(),
        credit: Guide::credit(lang).into(),
    }
}

fn restaurant(Meal { listing, translation }: &Meal, lang: Lang) -> Entry {
    let checked = listing
        .last_edit
        .map(|date| lang.pick(format!("{}年の情報", date.year()), format!("as of {}", date.year())));
    let address = listing.address.as_deref().filter(|_| listing.position.is_none()).map(plain);
    let tier = listing.tier.map(|tier| tier.name(lang).to_owned());
    let about = match translation {
        Some(translation) => {
            format!("{}{}", shortened(translation), lang.pick("（モデル訳）", " (model's translation)"))
        }
        None if listing.page.lang == lang => shortened(&listing.description),
        None => String::new(),
    };
    Entry {
        name: listing.name(lang).into(),
        kind: "restaurant",
        position: listing.position,
        remarks: [tier, address, checked].into_iter().flatten().collect(),
        about,
        source: listing.page.url.clone(),
        credit: listing.page.credit(lang),
    }
}

/// Whole sentences where they fit.
fn shortened(text: &str) -> String {
    let Some((limit, _)) = text.char_indices().nth(DESCRIPTION_CHARS) else { return text.to_owned() };
    match text[..limit].rfind(". ") {
        Some(stop) => text[..=stop].to_owned(),
        None => format!("{}…", &text[..text[..limit].rfind(' ').unwrap_or(limit)]),
    }
}

impl Entry {
    fn line(&self, outing: &Outing, lang: Lang) -> String {
        let nearby =
            self.position.and_then(|at| outing.nearest_stop(at)).filter(|(stop, _)| *stop != self.name);
        let nearby = nearby.map(|(stop, km)| {
            let distance =
                if km < 0.95 { format!("{:.0}00 m", (km * 10.0).max(1.0)) } else { format!("{km:.1} km") };
            lang.pick(
                format!("{}から約{}", plain(stop), distance.replace(' ', "")),
                format!("about {distance} from {}", plain(stop)),
            )
        });
        let remarks =
            nearby.into_iter().chain(self.remarks.clone()).collect::<Vec<_>>().join(lang.pick("、", ", "));
        let mut line = format!("- **{}**", plain(&self.name));
        if !remarks.is_empty() {
            line += &lang.pick(format!("（{remarks}）"), format!(" ({remarks})"));
        }
        if !self.about.is_empty() {
            line += &format!("{}{}", lang.pick("：", ": "), plain(&self.about));
        }
        if let Some(at) = self.position {
            line += &format!(" {}", link(lang.pick("地図", "map"), &at.map_url()));
        }
        line + "\n"
    }

    fn data(&self, outing: &Outing) -> Value {
        json!({
            "name": self.name,
            "kind": self.kind,
            "day": outing.day,
            "about": self.about,
            "position": self.position.map(|at| json!({ "latitude": at.latitude, "longitude": at.longitude })),
            "source": self.source,
        })
    }
}
