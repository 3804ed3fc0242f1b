//! The languages of a country.

use a2a_core::Outcome;
use serde_json::json;
use travel_agent::{Brief, Facts};

pub(crate) fn gather(brief: &Brief) -> Result<Facts, Outcome> {
    let (country, lang) = (brief.destination()?.country, brief.lang);
    let mut text = format!("{}\n\n", country.name.get(lang));
    for (official, label) in
        [(true, lang.pick("公用語", "Official")), (false, lang.pick("そのほか", "Also spoken"))]
    {
        let spoken = country.languages.iter().filter(|language| language.is_official() == official);
        let names: Vec<_> = spoken.map(|language| language.name.get(lang)).collect();
        if !names.is_empty() {
            text += &format!("- {label}: {}\n", names.join(lang.pick("、", ", ")));
        }
    }
    let languages: Vec<_> =
        country.languages.iter().map(|it| json!({ "code": it.code, "official": it.is_official() })).collect();
    Ok(Facts { text, data: json!({ "country": country.code, "languages": languages, "phrases": [] }) })
}
