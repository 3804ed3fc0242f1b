//! The languages of a place.

use serde_json::json;
use travel::{Lang, Language, LanguageStatus, Place};
use travel_agent::{Brief, Facts};
use travel_sources::Sources;

use crate::phrases;

const MOST_OTHERS: usize = 4;

/// Where a country's first language is not the one to greet people in: country, regions, language.
const REGIONAL: [(&str, &[&str], &str); 4] = [
    ("BE", &["Brussels", "Wallonia"], "fr"),
    ("CA", &["Quebec"], "fr"),
    ("CH", &["Geneva", "Vaud", "Neuchâtel", "Jura", "Fribourg"], "fr"),
    ("CH", &["Ticino"], "it"),
];

pub(crate) async fn describe(sources: &Sources, brief: &Brief, place: &Place) -> Facts {
    let (country, lang) = (place.country, brief.lang);
    let local = regional_language(place);
    let mut text = overview(place, local, lang);
    let phrases = phrases::find(sources, country, local, lang).await;
    text += &phrases.text;

    let describe =
        |it: &Language| json!({ "code": it.code, "name": it.name.get(lang), "official": it.is_official() });
    let mut data = phrases.data;
    data["country"] = json!(country.code);
    data["languages"] = country.languages.iter().map(describe).collect();
    Facts { text, data }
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

fn overview(place: &Place, local: Option<&Language>, lang: Lang) -> String {
    let country = place.country.name.get(lang);
    let named = |status| {
        let languages = place.country.languages.iter().filter(|language| language.status == status);
        languages.map(|language| language.name.get(lang)).collect::<Vec<_>>()
    };
    let mut lines = Vec::new();
    for (status, most, ja, en) in [
        (LanguageStatus::Official, usize::MAX, "公用語", "Official"),
        (LanguageStatus::DeFacto, usize::MAX, "事実上の公用語", "Official in practice"),
        (LanguageStatus::Regional, MOST_OTHERS, "一部地域の公用語", "Official in some regions"),
        (LanguageStatus::Spoken, MOST_OTHERS, "ほかに話される言語", "Also spoken"),
    ] {
        let names = named(status);
        let more = if names.len() > most { lang.pick("など", " and others") } else { "" };
        let listed = names[..names.len().min(most)].join(lang.pick("、", ", "));
        if !names.is_empty() {
            lines.push(lang.pick(format!("- {ja}：{listed}{more}\n"), format!("- {en}: {listed}{more}\n")));
        }
    }
    if let Some(local) = local {
        let (town, language) = (place.name.get(lang), local.name.get(lang));
        lines.push(lang.pick(
            format!("- {town}で主に使われる言語：{language}\n"),
            format!("- In {town}: mostly {language}\n"),
        ));
    }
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
