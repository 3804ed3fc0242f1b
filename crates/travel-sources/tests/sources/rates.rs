use std::time::Instant;

use serde_json::json;
use source_stand_ins::{Behaviour, Service};
use travel::{Lang, Rate};
use travel_sources::{Found, Freshness, Source};

use crate::rig::{HANG, Rig, TIME_LIMIT, currency};

async fn live(rig: &Rig, code: &str) -> (f64, String) {
    let found = rig.rate_in_yen(code).await;
    assert_eq!(found.freshness, Freshness::Current);
    found.value.map(|rate| (rate.value, rate.source.get(Lang::En))).unwrap()
}

fn built_in(code: &str, freshness: Freshness) -> Found<Option<Rate>> {
    Found { value: Rate::built_in(currency(code), currency("JPY")), freshness }
}

#[tokio::test]
async fn one_table_serves_every_pair() {
    let rig = Rig::new();
    assert_eq!(live(&rig, "UZS").await, (0.012, "Frankfurter".into()));
    assert_eq!(live(&rig, "USD").await.0, 150.0);
    assert_eq!(live(&rig, "JPY").await.0, 1.0);
    assert_eq!(rig.web.requests().len(), 1);
}

#[tokio::test]
async fn both_fallback_addresses_get_their_turn_in_time() {
    let rig = Rig::new();
    rig.web.set(Service::Frankfurter, HANG);
    rig.web.set(Service::Fallback, HANG);
    let started = Instant::now();
    assert_eq!(live(&rig, "UZS").await, (0.012, "currency-api".into()));
    assert!(started.elapsed() < TIME_LIMIT);
}

#[tokio::test]
async fn a_useless_quote_goes_to_the_fallback() {
    for units in [0.0, -1.0, f64::NAN, 125.0] {
        let rig = Rig::new();
        rig.web.set_rate(Service::Frankfurter, "UZS", units);
        assert_eq!(live(&rig, "UZS").await, (0.012, "currency-api".into()), "{units}");
    }
}

#[tokio::test]
async fn a_jump_needs_two_sources() {
    let rig = Rig::new();
    rig.web.set_rate(Service::Frankfurter, "UZS", 150.0);
    rig.web.set_rate(Service::Fallback, "UZS", 151.0);
    assert_eq!(live(&rig, "UZS").await.0, 1.0);

    let rig = Rig::new();
    rig.web.set(Service::Frankfurter, Behaviour::Down);
    rig.web.set_rate(Service::Fallback, "UZS", 150.0);
    rig.web.set_rate(Service::Mirror, "UZS", 150.0);
    assert_eq!(rig.rate_in_yen("UZS").await, built_in("UZS", Freshness::Doubted));
}

#[tokio::test]
async fn so_does_a_currency_with_no_built_in_rate() {
    let rig = Rig::new();
    rig.web.set_rate(Service::Frankfurter, "SYP", 122.0);
    rig.web.set_rate(Service::Fallback, "SYP", 13_000.0);
    rig.web.set_rate(Service::Frankfurter, "IQD", 1500.0);
    rig.web.set_rate(Service::Fallback, "IQD", 1510.0);
    assert_eq!(rig.rate_in_yen("SYP").await, Found { value: None, freshness: Freshness::Doubted });
    assert_eq!(live(&rig, "IQD").await.0, 0.1);
    assert_eq!(rig.rate_in_yen("KPW").await, Found { value: None, freshness: Freshness::Current });
}

#[tokio::test]
async fn when_all_are_down_the_newer_of_cached_and_built_in_is_used() {
    for (date, cache_wins) in [("2999-01-01", true), ("2020-01-01", false)] {
        let rig = Rig::new();
        let row = |quote, rate| json!({ "date": date, "base": "USD", "quote": quote, "rate": rate });
        let table = json!([row("UZS", 12_500), row("JPY", 150)]);
        rig.web.set(Service::Frankfurter, Behaviour::Body(table.to_string()));
        let value = rig.rate_in_yen("UZS").await.value;
        let cached = Found { value, freshness: Freshness::Stale(Source::Rates, rig.age_cache(2)) };
        rig.web.set_all(Behaviour::Down);
        let expected =
            if cache_wins { cached } else { built_in("UZS", Freshness::Unavailable(Source::Rates)) };
        assert_eq!(rig.rate_in_yen("UZS").await, expected);
    }
}
