//! Today's rates, in the shapes of Frankfurter v2 and currency-api.

use std::collections::BTreeMap;

use jiff::{Timestamp, civil::Date, tz::TimeZone};
use serde_json::{Value, json};
use travel::{Currency, Lang, Rate};

use crate::Request;

/// Round figures that a test can tell from the built-in ones.
const ROUND_RATES: [(&str, f64); 4] = [("JPY", 150.0), ("UZS", 12_500.0), ("EUR", 0.8), ("THB", 32.0)];

/// What the stand-ins quote for a dollar: 150 JPY, 12,500 UZS, 0.8 EUR, 32 THB, or else the built-in rate.
pub fn per_dollar(currency: &Currency) -> Option<f64> {
    let round = ROUND_RATES.iter().find(|(code, _)| *code == currency.code).map(|(_, units)| *units);
    round.or_else(|| Some(Rate::built_in(Currency::usual_for(Lang::En), currency)?.value))
}

pub(crate) fn frankfurter(changed: BTreeMap<String, f64>, request: &Request) -> Value {
    if !request.has("base", "USD") {
        return json!({ "status": 422, "message": "the stand-in quotes only against USD" });
    }
    let row = |(code, rate)| json!({ "date": today(), "base": "USD", "quote": code, "rate": rate });
    table(changed).into_iter().map(row).collect()
}

pub(crate) fn currency_api(changed: BTreeMap<String, f64>) -> Value {
    let usd: Value = table(changed).into_iter().map(|(code, rate)| (code.to_lowercase(), rate)).collect();
    json!({ "date": today(), "usd": usd })
}

fn table(changed: BTreeMap<String, f64>) -> BTreeMap<String, f64> {
    let usual =
        Currency::all().iter().filter_map(|currency| Some((currency.code.into(), per_dollar(currency)?)));
    usual.chain(changed).collect()
}

fn today() -> Date {
    Timestamp::now().to_zoned_datetime(TimeZone::system()).date()
}
