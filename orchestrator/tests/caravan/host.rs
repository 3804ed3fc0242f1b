//! The host's matching, on the four agents' real cards and two that have nothing to do with travel.

use a2a_core::{Client, Message};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::direct::*;

async fn candidates() -> Value {
    let agents = [
        served::<travel_planner_agent::Planner>().await,
        served::<language_agent::Language>().await,
        served::<restaurant_agent::Restaurant>().await,
        served::<currency_agent::Currency>().await,
    ];
    let of_card = |agent: &Client| {
        let card = &agent.card().profile;
        json!({ "step": card.name, "name": card.name, "description": card.description, "skills": card.skills })
    };
    let others = [
        json!({ "step": "support", "name": "Support desk", "description": "Helps customers with orders, deliveries and accounts",
            "skills": [{ "id": "support", "name": "Customer support", "description": "Tracks orders, handles returns and resets passwords",
                "tags": ["support", "order", "refund", "password", "注文", "返品", "パスワード"],
                "examples": ["Where is my parcel?", "I was charged for something I never got", "返金してほしい"] }] }),
        json!({ "step": "expenses", "name": "Expenses", "description": "Files and approves employees' expense claims",
            "skills": [{ "id": "expenses", "name": "Expense claims", "description": "Checks receipts against the policy",
                "tags": ["expenses", "receipt", "reimbursement", "経費", "領収書"],
                "examples": ["Claim 30 dollars for a train ticket", "交通費を申請したい"] }] }),
    ];
    agents.iter().map(of_card).chain(others).collect()
}

fn picks(said: &Said) -> Vec<String> {
    let picks: Vec<String> = Vec::deserialize(&said.data["picks"]).unwrap();
    assert_ne!(picks.is_empty(), said.text.is_empty(), "the host either picks or speaks");
    picks
}

/// The messages that go to the wrong agents.
async fn misrouted(table: &str) -> Vec<String> {
    let (host, candidates, mut wrong) = (served::<host_agent::Host>().await, candidates().await, Vec::new());
    for line in table.lines().filter(|line| !line.starts_with('#')) {
        let [needed, allowed, message] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let picked =
            picks(&ask(&host, saying(&[message]).with_metadata("candidates", candidates.clone())).await);
        let has_needed = needed == "-" || needed.split(' ').all(|step| picked.iter().any(|it| it == step));
        if !has_needed || picked.iter().any(|step| !needed.contains(step) && !allowed.contains(step)) {
            println!("{message}: {picked:?}, not {needed}");
            wrong.push(message.to_owned());
        }
    }
    wrong
}

#[tokio::test]
async fn messages_go_to_the_agents_whose_cards_fit() {
    let known_misses = [
        "I was charged twice, I want my money back",
        "100元っていくら",
        "Taking my parents to Kyoto, any ideas?",
        "what's the policy on claiming hotel minibar charges",
    ];
    assert_eq!(misrouted(include_str!("messages/tuning.tsv")).await, known_misses);
}

#[tokio::test]
async fn most_messages_that_it_was_not_tuned_on_do_too() {
    assert_eq!(
        misrouted(include_str!("messages/held-out.tsv")).await.len(),
        13,
        "docs/answers.md has this figure"
    );
}

#[tokio::test]
async fn a_short_follow_up_goes_to_whoever_had_the_last_message() {
    let (host, candidates) = (served::<host_agent::Host>().await, candidates().await);
    let conversation: [(&str, &[&str]); 8] = [
        ("and in Hanoi?", &[]),
        ("What do they speak in Peru?", &["language"]),
        ("and in Hanoi?", &["language"]),
        ("thanks!", &[]),
        ("ソウルでは？", &["language"]),
        ("3 days in Lisbon", &["planner"]),
        ("make it cheaper", &["planner"]),
        ("Could you write me a long poem about the sea and the gulls above it?", &[]),
    ];
    let (mut said, mut context) = (Vec::new(), None);
    for (words, expected) in conversation {
        said.push(words);
        let message = saying(&said).with_metadata("candidates", candidates.clone());
        let answer = ask(&host, Message { context_id: context, ..message }).await;
        assert_eq!(picks(&answer), expected, "{words}");
        context = answer.context;
    }
}

#[tokio::test]
async fn it_answers_small_talk_from_the_cards() {
    let (host, candidates) = (served::<host_agent::Host>().await, candidates().await);
    let cases: [(&str, &[&str]); 5] = [
        ("Hi, what can you do?", &["I pass each", "**expenses**: Files and approves", "Where is my parcel?"]),
        ("何ができますか", &["取り次ぎます", "**support**：注文、返品、パスワード", "1万円をドルに換算して"]),
        ("Thanks for your help", &["welcome"]),
        ("こんにちは", &["こんにちは。"]),
        ("Write me a poem", &["no agent", "**planner**"]),
    ];
    for (words, expected) in cases {
        has(
            &ask(&host, saying(&[words]).with_metadata("candidates", candidates.clone())).await.text,
            expected,
        );
    }
}

#[tokio::test]
async fn a_conversation_about_a_trip_can_turn_to_sums() {
    let currency = served::<currency_agent::Currency>().await;
    let cases: [(&[&str], _); 6] = [
        (&["3 days in Lisbon", "what is 50 euros in baht"], json!([50.0, "EUR", "THB"])),
        (&["3 days in Lisbon", "how much is 100 dollars?"], json!([100.0, "USD", "EUR"])),
        (&["50 euros in baht", "and in yen?"], json!([50.0, "EUR", "JPY"])),
        (&["50 euros in baht", "what about 200?"], json!([200.0, "EUR", "THB"])),
        (&["1万円をドルに", "ユーロだと？"], json!([10000.0, "JPY", "EUR"])),
        (&["50 euros in baht", "3 days in Lisbon", "what money do they use?"], json!([null, null, null])),
    ];
    for (words, expected) in cases {
        let sum = &ask(&currency, saying(words)).await.data["conversion"];
        assert_eq!(json!([sum["amount"], sum["from"], sum["to"]]), expected, "{words:?}");
    }
}
