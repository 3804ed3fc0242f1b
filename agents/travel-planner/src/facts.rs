//! Sights, a base and a rough cost.

use a2a_core::Outcome;
use serde_json::json;
use travel::{Currency, Rate};
use travel_agent::{Brief, Facts};

const USUAL_NIGHTS: u32 = 2;
const SIGHTS: usize = 6;
/// What a traveller spends in a day at the price level of the United States, in dollars.
const DAILY_DOLLARS: [f64; 2] = [150.0, 350.0];

pub(crate) fn gather(brief: &Brief) -> Result<Facts, Outcome> {
    let (place, lang) = (brief.destination()?, brief.lang);
    let (nights, travellers) =
        (brief.request.nights.unwrap_or(USUAL_NIGHTS), brief.request.travellers.unwrap_or(1));
    let (name, base) = (place.label(lang), place.town().unwrap_or(place).name.get(lang));
    let mut text = lang.pick(
        format!("{name}、{nights}泊、{travellers}名の旅です。\n\n- 宿泊地: {base}\n"),
        format!("{name}: {nights} night(s) for {travellers}.\n\n- Stay in: {base}\n"),
    );
    let sights: Vec<_> = place.country.heritage.iter().take(SIGHTS).copied().collect();
    if !sights.is_empty() {
        text += &format!(
            "- {}: {}\n",
            lang.pick("国内の世界遺産", "World Heritage in the country"),
            sights.join("; ")
        );
    }
    let dollar_rate = Currency::by_code("USD").and_then(|dollar| Rate::built_in(dollar, brief.home.currency));
    if let Some((level, rate)) = place.country.price_level.zip(dollar_rate) {
        let person_days = f64::from(nights.max(1)) * f64::from(travellers);
        let [low, high] = DAILY_DOLLARS
            .map(|it| brief.home.currency.format_rounded(it * level * person_days * rate.value, lang));
        text += &lang.pick(
            format!("- 現地費用の目安: {low}〜{high}\n"),
            format!("- Rough cost there: {low} to {high}\n"),
        );
    }
    let stops: Vec<_> =
        sights.iter().map(|name| json!({ "name": name, "source": "The World Factbook" })).collect();
    let data = json!({
        "destination": { "name": place.name.get(lang), "country": place.country.code },
        "nights": nights,
        "travellers": travellers,
        "days": [{ "stops": stops }],
    });
    Ok(Facts { text, data })
}
