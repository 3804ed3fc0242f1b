//! The languages of a place.

use futures::future::join_all;
use serde_json::json;
use travel::{Country, Lang, Language, LanguageStatus, Place};
use travel_agent::{Brief, Facts, country_in_sentence};
use travel_sources::Sources;

use crate::phrases;

const MOST_OTHERS: usize = 4;

/// Where a country's first language is not the one to greet people in: country, regions, language.
const REGIONAL: [(&str, &[&str], &str); 9] = [
    ("BE", &["Brussels", "Wallonia"], "fr"),
    ("CA", &["Quebec"], "fr"),
    ("CH", &["Geneva", "Vaud", "Neuchâtel", "Jura", "Fribourg"], "fr"),
    ("CH", &["Ticino"], "it"),
    ("IN", &["Tamil Nadu", "Puducherry"], "ta"),
    ("IN", &["State of West Bengal"], "bn"),
    ("IN", &["Telangana", "Andhra Pradesh"], "te"),
    ("IN", &["Karnataka"], "kn"),
    ("IN", &["Kerala"], "ml"),
];

/// Each country's languages once, and each language's phrases once.
pub(crate) async fn describe(sources: &Sources, brief: &Brief) -> Facts {
    let (places, lang) = (brief.places(), brief.lang);
    let mut stages = Vec::new();
    for place in &places {
        let stage = (place.country, regional_language(place));
        let code = |local: Option<&Language>| local.map(|it| it.code);
        if !stages.iter().any(|&(country, local)| country == stage.0 && code(local) == code(stage.1)) {
            stages.push(stage);
        }
    }
    let found = join_all(stages.iter().map(|&(country, local)| phrases::find(sources, country, local, lang)));

    let (mut all, mut printed) = (Vec::new(), Vec::new());
    for ((country, _), Facts { text: phrases, mut data }) in stages.iter().zip(found.await) {
        let sections = [overview(country, &places, lang), phrases];
        let text: String = sections.iter().filter(|it| !printed.contains(*it)).map(String::as_str).collect();
        printed.extend(sections);
        let describe = |it: &Language| json!({ "code": it.code, "name": it.name.get(lang), "official": it.is_official() });
        data["country"] = json!(country.code);
        data["languages"] = country.languages.iter().map(describe).collect();
        all.push(Facts { text: text.trim_start().into(), data });
    }
    Facts::of_countries(all)
}

fn regional_language(place: &Place) -> Option<&'static Language> {
    let lies_in = |name: &&str| {
        Place::all_named(name)
            .iter()
            .any(|area| area.country == place.country && (area == place || area.contains(place)))
    };
    let (.., code) = REGIONAL
        .iter()
        .find(|(country, regions, _)| *country == place.country.code && regions.iter().any(lies_in))?;
    place.country.languages.iter().find(|language| language.code == *code)
}

fn overview(country: &Country, places: &[Place], lang: Lang) -> String {
    let named = |status| {
        let languages = country.languages.iter().filter(|language| language.status == status);
        languages.map(|language| language.name.get(lang)).collect::<Vec<_>>()
    };
    let mut lines = Vec::new();
    let mut standings = [
        (LanguageStatus::Official, usize::MAX, "公用語", "Official"),
        (LanguageStatus::DeFacto, usize::MAX, "事実上の公用語", "Official in practice"),
        (LanguageStatus::Regional, MOST_OTHERS, "一部地域の公用語", "Official in some regions"),
        (LanguageStatus::Spoken, MOST_OTHERS, "ほかに話される言語", "Also spoken"),
    ];
    // The language that a visitor meets most comes first, even where the law names others.
    standings.sort_by_key(|(status, ..)| country.languages.first().is_none_or(|main| main.status != *status));
    for (status, most, ja, en) in standings {
        let names = named(status);
        let more = if names.len() > most { lang.pick("など", " and others") } else { "" };
        let listed = names[..names.len().min(most)].join(lang.pick("、", ", "));
        if !names.is_empty() {
            lines.push(lang.pick(format!("- {ja}：{listed}{more}\n"), format!("- {en}: {listed}{more}\n")));
        }
    }
    for place in places.iter().filter(|place| place.country == country) {
        let Some(local) = regional_language(place) else { continue };
        let (town, language) = (place.name.get(lang), local.name.get(lang));
        lines.push(lang.pick(
            format!("- {town}で主に使われる言語：{language}\n"),
            format!("- In {town}: mostly {language}\n"),
        ));
    }
    let country = country_in_sentence(country, lang);
    if lines.is_empty() {
        return lang.pick(
            format!("{country}の言語のデータはありません。\n"),
            format!("I have no languages on record for {country}.\n"),
        );
    }
    let lines = lines.concat();
    lang.pick(
        format!("### {country}の言語\n\n{lines}\n出典：Unicode CLDR（一部補正）\n"),
        format!("### Languages of {country}\n\n{lines}\nSource: Unicode CLDR, with corrections\n"),
    )
}
