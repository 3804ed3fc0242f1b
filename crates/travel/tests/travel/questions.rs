//! Questions, replies and assumptions.

use travel::Lang;

use crate::{destination_names, parse};

#[test]
fn the_question_is_in_the_language_of_the_request() {
    assert!(parse("旅行したい").question().unwrap().text.starts_with("行き先はどちら"));
    let question = parse("5 days in Georgia").question().unwrap();
    assert!(question.text.contains("(2) Georgia, United States"), "{}", question.text);
}

#[test]
fn a_reply_settles_an_ambiguous_name() {
    let cases = [
        ("Georgia", "the country", "GE"),
        ("Georgia", "Georgia the country, not the state", "GE"),
        ("Georgia", "the US state", "US"),
        ("Georgia", "2", "US"),
        ("Georgia", "the first one", "GE"),
        ("Georgia", "Tbilisi", "GE"),
        ("Georgia", "actually make it Armenia", "AM"),
        ("ジョージアへ", "国のほうです", "GE"),
        ("ジョージアへ", "アメリカの州", "US"),
        ("ジョージアへ", "１番", "GE"),
        ("コンゴへ", "コンゴ共和国", "CG"),
        ("trip to Congo", "Kinshasa", "CD"),
        ("Cordoba", "Spain", "ES"),
    ];
    for (text, reply, code) in cases {
        let request = parse(text).with_answer(reply);
        let countries: Vec<_> = request.destinations.iter().map(|place| place.country.code).collect();
        assert_eq!((request.question(), countries), (None, vec![code]), "{text} / {reply}");
    }
}

#[test]
fn a_reply_keeps_what_was_said_and_adds_its_own_details() {
    let request = parse("2泊3日、予算は5万円").with_answer("Seoul, 2 people");
    assert_eq!(destination_names(&request), ["Seoul"]);
    assert_eq!((request.lang, request.nights, request.travellers), (Lang::Ja, Some(2), Some(2)));
    assert_eq!(request.budget.unwrap().amount, 50_000.0);
}

#[test]
fn a_reply_that_settles_nothing_leaves_the_question() {
    for (text, reply) in
        [("Georgia", "Georgia"), ("Georgia", "7"), ("Georgia", "2 nights"), ("plan a trip", "no idea")]
    {
        assert_eq!(parse(text).with_answer(reply).question(), parse(text).question(), "{text} / {reply}");
    }
}

#[test]
fn the_answered_place_keeps_its_turn() {
    let request = parse("Japan, then Congo, then Peru").with_answer("DRC");
    assert_eq!(destination_names(&request), ["Japan", "DR Congo", "Peru"]);
}

#[test]
fn home_currency_comes_from_origin_then_budget_then_language() {
    let cases = [
        ("from London to Rome with 900 euros", "GBP", false),
        ("Rome with 900 euros", "EUR", false),
        ("Rome", "USD", true),
        ("ローマ", "JPY", true),
    ];
    for (text, code, assumed) in cases {
        let home = parse(text).home();
        assert_eq!((home.currency.code, home.assumed), (code, assumed), "{text}");
    }
}

#[test]
fn a_budget_scales_by_people_and_days() {
    assert_eq!(parse("Hanoi on $50 per person per day").budget.unwrap().total(2, 3), 300.0);
    assert_eq!(parse("Hanoi on $500").budget.unwrap().total(2, 3), 500.0);
}

#[test]
fn words_and_people_are_not_taken_for_places() {
    let cases: [(&str, &[&str]); 9] = [
        ("I need to plan a trip in Spring", &[]),
        ("パリパリの餃子が食べたい", &[]),
        ("高山病が心配ですがクスコに3泊", &["Cusco, Peru"]),
        ("ゴールは時間のロスが少ないローマ観光", &["Rome, Italy"]),
        ("Tell Charlotte we go to Oslo", &["Oslo, Norway"]),
        ("Melbourne FL 3 nights", &["Melbourne, United States"]),
        ("Fly into Milan and out of Rome", &["Milan, Italy", "Rome, Italy"]),
        ("I don't want to go to Dubai, plan Muscat instead", &["Muscat, Oman"]),
        ("ドバイには行きたくない。マスカットで3泊", &["Muscat, Oman"]),
    ];
    for (text, expected) in cases {
        let labels: Vec<_> = parse(text).destinations.iter().map(|place| place.label(Lang::En)).collect();
        assert_eq!(labels, expected, "{text}");
    }
}
