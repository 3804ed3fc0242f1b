//! Listings and rates, and doing without them.

use std::time::{Duration, Instant};

use source_stand_ins::{Behaviour, StandIns};
use travel::plan::Origin;

use crate::ask;

#[tokio::test]
async fn listings_are_cited_and_give_the_hotels_and_the_rate_is_live() {
    let answer = ask("2 nights in Samarkand", Some(&StandIns::start()), None).await;
    for words in
        ["Mid-range: **Fictional Dome Hotel** US$60 (as of May 2026)", "CC BY-SA 4.0", "(Wikivoyage)"]
    {
        answer.says(words);
    }
    assert!(!answer.text.contains("Plov House"));
    let plan = answer.plan.unwrap();
    assert!(plan.stops().filter(|stop| stop.top).all(|stop| stop.source.ends_with("/wiki/Samarkand")));
    let lodging = &plan.budget.unwrap().lines[0];
    assert_eq!(lodging.local_low, Some(travel::round_significant(lodging.low * 12_500.0, 2)));
}

#[tokio::test]
async fn a_source_that_is_down_is_owned_up_to_once() {
    let sources = StandIns::start();
    sources.set_all(Behaviour::Down);
    let answer = ask("5 nights in Uzbekistan", Some(&sources), None).await;
    assert_eq!(answer.text.matches("Wikivoyage was down or slow").count(), 1, "{}", answer.text);
    assert!(answer.stops().contains(&"Registan"));
    assert!(answer.plan.unwrap().stops().all(|stop| stop.origin == Origin::Guide));
}

#[tokio::test]
async fn slow_sources_are_waited_for_together() {
    let sources = StandIns::start();
    sources.set_all(Behaviour::Slow(Duration::from_secs(60)));
    let started = Instant::now();
    let answer = ask("10 nights in Uzbekistan", Some(&sources), None).await;
    // One after another, four towns and a rate would take 15 s.
    assert_eq!(answer.plan.unwrap().stays.len(), 4);
    assert!(started.elapsed() < Duration::from_secs(11), "{:?}", started.elapsed());
}
