//! The form of the built-in guide, and its positions against the gazetteer.

use std::collections::HashSet;

use travel::guide::{Destination, Guide, Phrasebook, Text};
use travel::{Country, Diet, PlaceKind, Position};

const TOWN_KM: f64 = 30.0;
const REGION_KM: f64 = 120.0;
const DAY_TRIP_KM: f64 = 250.0;
/// Sights of one area, which a plan puts on one day.
const AREA_KM: f64 = 12.0;
const WIDE_AREA_KM: f64 = 70.0;

fn is_japanese(text: &str) -> bool {
    text.chars().any(|letter| matches!(letter, 'ぁ'..='ヺ' | '一'..='鿿'))
}

fn is_in_both_languages(text: &Text) -> bool {
    !text.en.is_empty() && !is_japanese(&text.en) && is_japanese(&text.ja)
}

fn faults_of(country: &Country, destination: &Destination) -> Vec<String> {
    let Some(place) = destination.place(country) else { return vec!["is not in the gazetteer".into()] };
    let mut faults = Vec::new();
    let mut require = |holds: bool, fault: String| faults.extend((!holds).then_some(fault));
    let is_town = place.kind == PlaceKind::City;
    let reach = if is_town { TOWN_KM } else { REGION_KM };
    let centres = [place.position, place.town().unwrap_or(place).position];
    let km = |at: Position| at.distance_km(centres[0]).min(at.distance_km(centres[1]));

    require(destination.sights().count() >= 8, "has fewer than 8 sights".into());
    require(destination.sights().any(|(_, sight)| sight.top), "has no top sight".into());
    require(!destination.food_districts.is_empty(), "has no food district".into());
    require((1..=7).contains(&destination.nights), "needs 1 to 7 nights".into());
    require(
        [&destination.name, &destination.stay].into_iter().all(is_in_both_languages),
        "lacks a language".into(),
    );
    let mut seen = HashSet::new();
    for (area, sight) in destination.sights() {
        let (name, away) = (&sight.name.en, km(sight.at));
        require(
            away <= if area.day_trip { DAY_TRIP_KM } else { reach },
            format!("{name} is {away:.0} km away"),
        );
        let apart = sight.at.distance_km(area.sights[0].at);
        let width = if area.day_trip || !is_town { WIDE_AREA_KM } else { AREA_KM };
        require(apart <= width, format!("{name} is {apart:.0} km from the first sight of its area"));
        require(
            area.one_way_minutes.is_none_or(|way| (30..=300).contains(&way)),
            format!("{name} has an unlikely one-way time"),
        );
        require(seen.insert(name), format!("{name} is there twice"));
        require(
            (15..=480).contains(&sight.minutes) && !sight.tags.is_empty(),
            format!("{name} lacks time or tags"),
        );
        require(
            is_in_both_languages(&sight.about) && !sight.name.ja.is_empty(),
            format!("{name} lacks a language"),
        );
    }
    for district in &destination.food_districts {
        require(km(district.at) <= reach, format!("{} is {:.0} km away", district.name.en, km(district.at)));
    }
    faults
}

#[test]
fn every_destination_is_complete_and_lies_where_the_gazetteer_says() {
    let mut faults = Vec::new();
    for country in Guide::countries() {
        let guide = Guide::of(country).unwrap();
        for destination in &guide.destinations {
            let found = faults_of(country, destination).into_iter();
            faults.extend(found.map(|fault| format!("{} {}: {fault}", country.code, destination.name.en)));
        }
        let suits_vegetarians = guide.dishes.iter().any(|dish| dish.suits(Diet::Vegetarian));
        if guide.dishes.len() < 8 || !suits_vegetarians || guide.destinations.is_empty() {
            faults
                .push(format!("{}: needs a destination and 8 dishes, one of them vegetarian", country.code));
        }
        for dish in &guide.dishes {
            let is_known =
                |from: &String| guide.destinations.iter().any(|destination| destination.name.en == *from);
            if !is_in_both_languages(&dish.about) || !dish.from.as_ref().is_none_or(is_known) {
                faults.push(format!(
                    "{} {}: lacks a language, or is from no destination",
                    country.code, dish.name.en
                ));
            }
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn the_guide_covers_what_it_claims() {
    let destinations =
        |country| Guide::of(country).unwrap().destinations.iter().map(|it| it.name.en.as_str());
    let languages: HashSet<_> = Phrasebook::all().filter_map(|(tag, _)| tag.split('-').next()).collect();
    assert!(Guide::countries().count() >= 70);
    assert!(Guide::countries().flat_map(destinations).count() >= 150);
    assert!(languages.len() >= 45, "{}", languages.len());
    let uzbek: HashSet<_> = destinations(Country::by_code("UZ").unwrap()).collect();
    assert_eq!(uzbek, HashSet::from(["Samarkand", "Bukhara", "Tashkent", "Khiva"]));
}

#[test]
fn a_dish_that_may_hold_pork_suits_no_diet_that_bars_it() {
    let dishes = Guide::countries().flat_map(|country| &Guide::of(country).unwrap().dishes);
    let is_pork = |word: &str| ["pork", "lard", "ham", "bacon", "gelatine"].contains(&word);
    let suspect: Vec<_> = dishes
        .filter(|dish| dish.about.en.to_lowercase().split(|it: char| !it.is_alphabetic()).any(is_pork))
        .collect();
    let passed: Vec<_> = suspect.iter().filter(|it| it.suits(Diet::NoPork)).map(|it| &it.name.en).collect();
    assert!(!suspect.is_empty() && passed.is_empty(), "{passed:?}");
}

#[test]
fn every_phrasebook_is_whole_and_belongs_to_a_spoken_language() {
    for (tag, book) in Phrasebook::all() {
        let (language, region) =
            tag.split_once('-').map_or((tag, None), |(language, region)| (language, Some(region)));
        let mut countries = Country::all().filter(|country| region.is_none_or(|code| code == country.code));
        assert!(
            countries.any(|country| country.languages.iter().any(|it| it.code == language)),
            "nobody speaks {tag}"
        );
        assert_eq!(book.phrases.len(), 14, "{tag}");
        for saying in book.phrases.values() {
            let is_katakana =
                saying.katakana.chars().all(|it| matches!(it, 'ァ'..='ー' | '、' | '／' | '（' | '）'));
            let is_latin =
                |text: &str| !text.is_empty() && text.chars().all(|it| it < 'Ͱ' || ('Ḁ'..='…').contains(&it));
            assert!(is_katakana && is_latin(&saying.roman) && is_latin(&saying.say), "{tag}: {saying:?}");
        }
    }
}
