//! The bundled agents on stand-ins for their providers.

use std::time::Duration;

use futures::future::join_all;
use model_stand_ins::{KEY, Protocol, Reply, StandIn};
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::command::*;

const OWN_BACKENDS: [(Protocol, &str); 4] = [
    (Protocol::Oci, "oci/"),
    (Protocol::Gemini, "gemini/"),
    (Protocol::Anthropic, "anthropic/"),
    (Protocol::OpenAi, "openai/"),
];

fn advice(protocol: Protocol) -> String {
    format!("{protocol:?} からの 助言です。")
}

async fn four_providers() -> Vec<StandIn> {
    join_all(OWN_BACKENDS.map(|(protocol, _)| StandIn::start(protocol, [Reply::words(advice(protocol))])))
        .await
}

async fn with_currency_on(reply: Reply) -> (StandIn, tokio::process::Command) {
    let provider = StandIn::start(Protocol::OpenAi, [reply]).await;
    let mut command = caravan(&["3 days in Lisbon", "--model", "currency=default"]);
    command.envs(provider.env());
    (provider, command)
}

#[tokio::test]
async fn by_default_each_agent_calls_its_own_provider_with_the_earlier_answers() {
    let providers = four_providers().await;
    let mut command = caravan(&[UZBEKISTAN, "--model", "default", "--json"]);
    let steps = run(command.envs(providers.iter().flat_map(StandIn::env))).await.steps();
    for (index, (protocol, prefix)) in OWN_BACKENDS.into_iter().enumerate() {
        assert!(text(&steps[index], "backend").starts_with(prefix));
        assert!(text(&steps[index], "text").contains(&advice(protocol)), "{}", steps[index]);
        let prompt = providers[index].requests().pop().unwrap().prompt;
        assert!(prompt.contains(UZBEKISTAN), "{prompt}");
        for earlier in &steps[..index] {
            assert!(prompt.contains(text(earlier, "text")), "{prompt}");
        }
    }
}

#[tokio::test]
async fn keys_in_the_environment_spend_nothing() {
    let providers = four_providers().await;
    let ran = run(caravan(&["3 days in Lisbon"]).envs(providers.iter().flat_map(StandIn::env))).await;
    assert!(ran.code == 0 && ran.stderr.contains("--model"), "{}", ran.stderr);
    assert!(providers.iter().all(|provider| provider.requests().is_empty()));
}

#[tokio::test]
async fn a_fault_of_the_provider_fails_the_step_and_never_shows_the_key() {
    for (reply, cause) in [
        (Reply::words("Take some").broken(), "finish"),
        (Reply::words("No").refused(), "refus"),
        (Reply::status(401, format!("Incorrect API key {KEY}")), "OPENAI_API_KEY"),
    ] {
        let (_provider, mut command) = with_currency_on(reply).await;
        let ran = run(command.arg("--json")).await;
        let error = ran.json()["steps"][3]["error"].as_str().unwrap().to_owned();
        assert!(ran.code == 1 && error.contains("openai") && error.contains(cause), "{error}");
        assert!(!ran.stdout.contains(KEY) && !ran.stderr.contains(KEY));
    }
}

#[tokio::test]
async fn advice_that_is_cut_off_says_so() {
    let (_provider, mut command) = with_currency_on(Reply::words("Carry a little").cut_off()).await;
    let step = run(command.arg("--json")).await.steps().remove(3);
    assert!(text(&step, "text").contains("cut off at the length limit"));
    assert_eq!(step["data"]["advice"]["complete"], false);
}

#[tokio::test]
async fn words_show_before_the_model_is_done_and_ctrl_c_closes_its_connection() {
    let (provider, mut command) = with_currency_on(Reply::words("Carry coins.\nAnd then\n").stall()).await;
    let mut child = command.spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    while !lines.next_line().await.unwrap().unwrap().contains("Carry coins.") {}
    signal(&child, "INT").await;
    assert!(provider.closed_early_within(Duration::from_secs(5)).await);
    assert_eq!(wait(child).await.code, 130);
}
