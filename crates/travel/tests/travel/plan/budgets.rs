//! The estimate, and the stated budget.

use travel::Tier;
use travel::plan::{Choices, Cost, Estimate, Fit};

use super::{draft, plan};
use crate::parse;

fn estimate(text: &str) -> Estimate {
    plan(text).budget.unwrap()
}

#[test]
fn the_tier_follows_the_stated_budget() {
    let cases = [
        (5000, Tier::Splurge, Fit::Within, false),
        (700, Tier::MidRange, Fit::Within, false),
        (300, Tier::Budget, Fit::Within, true),
        (100, Tier::Budget, Fit::Tight, true),
        (20, Tier::Budget, Fit::Over, true),
    ];
    for (dollars, tier, fit, lowered) in cases {
        let budget = estimate(&format!("3 nights in Samarkand with a budget of ${dollars}"));
        let limit = budget.limit.clone().unwrap();
        assert_eq!((budget.tier, limit.fit, limit.lowered), (tier, fit, lowered), "{dollars}: {budget:?}");
    }
    assert!(plan("3 nights in Samarkand with a budget of $20").to_markdown().contains("does not fit"));
}

#[test]
fn each_step_of_thrift_costs_less() {
    let mut request = parse("3 nights in Samarkand");
    let highs = [-2, -1, 0, 1].map(|thrift| {
        request.thrift = thrift;
        draft(&request, vec![]).plan(&Choices::default()).budget.unwrap().high
    });
    assert!(highs.is_sorted_by(|a, b| a < b), "{highs:?}");
}

#[test]
fn two_share_a_room_and_a_day_trip_needs_none() {
    let lodging =
        |text: &str| estimate(text).lines.iter().find(|it| it.item == Cost::Lodging).map(|it| it.low);
    assert_eq!(lodging("2 nights in Samarkand for 2 people"), lodging("2 nights in Samarkand"));
    assert!(lodging("2 nights in Samarkand for 3 people") > lodging("2 nights in Samarkand"));
    assert_eq!(lodging("a day trip to Samarkand"), None);
}

#[test]
fn both_currencies_tell_the_same_sum() {
    let budget = estimate("ウズベキスタン5泊");
    let [local, home] = ["UZS", "JPY"].map(|code| travel::Currency::by_code(code).unwrap());
    let converted = budget.local_high.unwrap() * travel::Rate::built_in(local, home).unwrap().value;
    assert_eq!((budget.currency.as_str(), budget.local_currency.as_deref()), ("JPY", Some("UZS")));
    assert!((converted / budget.high - 1.0).abs() < 0.05);
}

#[test]
fn a_family_of_three_shares_a_room() {
    let rooms = |text: &str| plan(text).budget.unwrap().rooms;
    assert_eq!((rooms("沖縄3泊4日、子連れ"), rooms("沖縄3泊4日、大人3人")), (1, 2));
}

#[test]
fn small_change_is_not_offered_for_the_flights() {
    let text = plan("ソウル1泊2日、予算3万円、2人").to_markdown();
    assert!(text.contains("余裕は少なく") && !text.contains("回せます"), "{text}");
}
