//! A country's dishes.

use a2a_core::Outcome;
use serde_json::json;
use travel_agent::{Brief, Facts};

pub(crate) fn gather(brief: &Brief) -> Result<Facts, Outcome> {
    let (country, lang) = (brief.destination()?.country, brief.lang);
    let (name, dishes) = (country.name.get(lang), country.dishes.join(", "));
    let text = if dishes.is_empty() {
        lang.pick(
            format!("{name}の料理のデータはありません。\n"),
            format!("I have no dishes on record for {name}.\n"),
        )
    } else {
        lang.pick(format!("{name}の名物料理: {dishes}\n"), format!("Try in {name}: {dishes}\n"))
    };
    let dishes: Vec<_> = country.dishes.iter().map(|name| json!({ "name": name })).collect();
    Ok(Facts { text, data: json!({ "country": country.code, "dishes": dishes, "places": [] }) })
}
