//! A country's money and its dated rate.

use a2a_core::Outcome;
use serde_json::json;
use travel::Rate;
use travel_agent::{Brief, Facts};

pub(crate) fn gather(brief: &Brief) -> Result<Facts, Outcome> {
    let (country, lang, home) = (brief.destination()?.country, brief.lang, brief.home.currency);
    let Some(local) = country.currency() else {
        let text = lang.pick("この地域に通貨はありません。\n", "No currency is in use there.\n").into();
        return Ok(Facts { text, data: json!({ "country": country.code }) });
    };
    let mut text =
        format!("- {}: {} ({})\n", lang.pick("通貨", "Currency"), local.name.get(lang), local.code);
    let mut data = json!({ "country": country.code, "currency": local.code, "home": home.code });
    if let Some(rate) = Rate::built_in(local, home) {
        let source = rate.source.get(lang);
        text += &format!(
            "- 1 {} = {} ({}, {source})\n",
            local.code,
            home.format_rounded(rate.value, lang),
            rate.date
        );
        (data["rate"], data["date"], data["source"]) = (json!(rate.value), json!(rate.date), json!(source));
    }
    Ok(Facts { text, data })
}
