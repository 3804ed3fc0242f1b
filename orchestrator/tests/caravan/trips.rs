//! The main job, with no key and no network.

use serde_json::json;

use crate::command::*;

#[tokio::test]
async fn a_night_in_uzbekistan_in_japanese() {
    let steps = run(&mut caravan(&[UZBEKISTAN, "--json"])).await.steps();
    assert_eq!(
        steps.iter().map(|step| text(step, "id")).collect::<Vec<_>>(),
        ["planner", "language", "restaurant", "currency"]
    );
    assert_eq!(
        (&steps[0]["data"]["destination"]["country"], &steps[0]["data"]["nights"]),
        (&json!("UZ"), &json!(1))
    );
    assert!(text(&steps[1], "text").contains("ウズベク語"));
    assert_eq!(
        (&steps[1]["data"]["languages"][0]["code"], &steps[1]["data"]["languages"][0]["official"]),
        (&json!("uz"), &json!(true))
    );
    assert_eq!(steps[2]["data"]["country"], "UZ");
    let money = &steps[3]["data"];
    assert_eq!((text(money, "currency"), text(money, "home")), ("UZS", "JPY"));
    assert!((0.005..0.03).contains(&money["rate"].as_f64().unwrap()));
    assert!(text(&steps[3], "text").contains(text(money, "date")) && text(&steps[3], "text").contains('円'));
}

#[tokio::test]
async fn three_days_in_lisbon_on_the_screen() {
    let ran = run(&mut caravan(&["3", "days", "in", "Lisbon"])).await;
    let headings: Vec<_> = ran.stdout.lines().filter(|line| line.starts_with("## ")).collect();
    assert_eq!((ran.code, headings), (0, vec!["## Plan", "## Language", "## Food", "## Money"]));
    assert!(["Portuguese", "EUR", "USD"].iter().all(|fact| ran.stdout.contains(fact)), "{}", ran.stdout);
    assert!(ran.stderr.contains("[planner · no model · "), "{}", ran.stderr);
}

#[tokio::test]
async fn lang_changes_the_answers_but_not_the_home_currency() {
    let steps = run(&mut caravan(&[UZBEKISTAN, "--lang", "en", "--json"])).await.steps();
    assert!(text(&steps[1], "text").contains("Uzbek"));
    assert_eq!(steps[3]["data"]["home"], "JPY");
}

#[tokio::test]
async fn with_no_destination_the_planner_asks() {
    let ran = run(&mut caravan(&["plan a trip"])).await;
    assert!(ran.code == 3 && ran.stdout.contains("Where"), "{}", ran.stdout);
}
