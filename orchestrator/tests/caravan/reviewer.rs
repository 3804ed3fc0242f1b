//! The reviewer on the four agents' real data, spoiled one value at a time.

use a2a_core::{Client, Part};
use serde_json::{Value, json};

use crate::direct::*;

/// No step has its usual id, since roles go by the shape of the data.
const STEPS: [&str; 4] = ["a", "b", "c", "d"];
const LISBON: &str = "4 days in Lisbon for 2 people from London, no beef, budget 3000 pounds";

struct Team {
    agents: [Client; 4],
    reviewer: Client,
}

impl Team {
    async fn new() -> Self {
        let agents = [
            served::<travel_planner_agent::Planner>().await,
            served::<language_agent::Language>().await,
            served::<restaurant_agent::Restaurant>().await,
            served::<currency_agent::Currency>().await,
        ];
        Self { agents, reviewer: served::<reviewer_agent::Reviewer>().await }
    }

    async fn data(&self, request: &str, complaints: &[Value]) -> Vec<Value> {
        let mut data = Vec::new();
        for (agent, step) in self.agents.iter().zip(STEPS) {
            let own: Vec<_> = complaints.iter().filter(|it| it["step"] == step).cloned().collect();
            data.push(ask(agent, with_data(request, &data).with_metadata("complaints", own)).await.data);
        }
        data
    }

    async fn complaints(&self, request: &str, data: &[Value]) -> Vec<Value> {
        ask(&self.reviewer, with_data(request, data)).await.data["complaints"].as_array().unwrap().clone()
    }
}

fn with_data(request: &str, data: &[Value]) -> a2a_core::Message {
    let mut message = saying(&[request]);
    let part = |(data, step): (&Value, &str)| Part::data(data.clone()).with_metadata("step", step);
    message.parts.extend(data.iter().zip(STEPS).map(part));
    message
}

#[tokio::test]
async fn each_fault_is_laid_at_the_right_door() {
    let team = Team::new().await;
    let sound = team.data(LISBON, &[]).await;
    assert_eq!(team.complaints(LISBON, &sound).await, Vec::<Value>::new());
    let rate = sound[3]["rate"].as_f64().unwrap();
    let cases = [
        (0, "/days/1/stops/0/source", json!(""), "a", "plan"),
        (0, "/travellers", json!(1), "a", "travellers"),
        (0, "/destination/country", json!("ES"), "a", "country"),
        (1, "/country", json!("BR"), "b", "country"),
        (2, "/dishes/0", json!({ "name": "Steak sandwich" }), "c", "diet"),
        (2, "/places/0/position/latitude", json!(41.15), "c", "route"),
        (3, "/currency", json!("CHF"), "d", "currency"),
        (3, "/home", json!("USD"), "d", "currency"),
        (3, "/rate", json!(rate * 100.0), "d", "rate"),
        (3, "/rate", json!(rate * 1.3), "a", "rate"),
    ];
    for (index, pointer, value, step, fault) in cases {
        let mut data = sound.clone();
        *data[index].pointer_mut(pointer).unwrap() = value;
        let complaints = team.complaints(LISBON, &data).await;
        let found: Vec<_> = complaints.iter().map(|it| (&it["step"], &it["fault"])).collect();
        assert_eq!(found, [(&json!(step), &json!(fault))], "{pointer}: {complaints:?}");
    }
}

#[tokio::test]
async fn the_agents_mend_what_is_named() {
    let team = Team::new().await;
    let first = team.data(LISBON, &[]).await;
    let (dish, place) = (&first[2]["dishes"][0]["name"], &first[2]["places"][0]["name"]);
    let complaints = [
        json!({ "step": "a", "text": "", "fault": "rate", "rate": 0.5 }),
        json!({ "step": "c", "text": "", "fault": "diet", "name": dish }),
        json!({ "step": "c", "text": "", "fault": "route", "name": place }),
    ];
    let second = team.data(LISBON, &complaints).await;
    let figure = |key| second[0]["budget"][key].as_f64().unwrap();
    assert!((figure("high") / figure("local_high") - 0.5).abs() < 0.03);
    for (list, name) in [("dishes", dish), ("places", place)] {
        assert!(second[2][list].as_array().unwrap().iter().all(|it| it["name"] != *name), "{name}");
    }
}

#[tokio::test]
async fn in_every_country_of_the_guide_one_round_settles_the_bundled_agents() {
    let team = Team::new().await;
    let diets = ["vegan", "halal", "gluten-free"].into_iter().cycle();
    for (country, diet) in travel::guide::Guide::countries().zip(diets) {
        let request = format!("8 nights in {} for 3 people, {diet}, budget 2500 euros", country.name.en);
        if travel::TripRequest::parse(&request, jiff::civil::date(2027, 1, 2)).question().is_some() {
            continue;
        }
        let complaints = team.complaints(&request, &team.data(&request, &[]).await).await;
        let is_expected = |it: &Value| it["fault"] == "diet" || it["fault"] == "budget";
        assert!(complaints.iter().all(is_expected), "{request}: {complaints:?}");
        let second = team.data(&request, &complaints).await;
        let left = team.complaints(&request, &second).await;
        assert!(left.iter().all(|it| it["fault"] == "budget"), "{request}: {left:?}");
        assert_eq!((&second[0]["nights"], &second[0]["travellers"]), (&json!(8), &json!(3)));
    }
}

#[tokio::test]
async fn a_plan_with_the_least_data_is_not_passed_as_checked() {
    let plan = json!({ "destination": { "name": "Lisbon", "country": "PT" }, "nights": 3.0, "travellers": 2.0, "days": [] });
    let said = ask(&Team::new().await.reviewer, with_data(LISBON, &[plan])).await;
    has(
        said.text.split("### Not checked").nth(1).unwrap(),
        &["lacks the detail", "Your budget", "Your diet"],
    );
}
