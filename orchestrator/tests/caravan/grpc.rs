//! A build with the `grpc` feature serves it and calls it.

use a2a_core::{Client, Recovery};
use agent_host::{Settings, SettingsFlags};
use serde_json::Value;
use tokio::net::TcpListener;

use crate::command::*;

#[tokio::test]
async fn caravan_calls_an_agent_whose_card_offers_only_grpc() {
    let flags = SettingsFlags {
        config: None,
        model: vec!["none".parse().unwrap()],
        offline: true,
        store: Some("memory".into()),
    };
    let settings = Settings::load(&flags).unwrap();
    let database = settings.open_store(&settings.store_location("").unwrap()).await.unwrap();
    let server = agent_host::prepare::<currency_agent::Currency>(&settings)
        .unwrap()
        .start(&database, Recovery::Automatic);
    let (agent, cards) =
        (TcpListener::bind("127.0.0.1:0").await.unwrap(), TcpListener::bind("127.0.0.1:0").await.unwrap());
    let [address, card_address] = [&agent, &cards].map(|listener| listener.local_addr().unwrap().to_string());
    tokio::spawn(server.serve(agent, std::future::pending()));

    let mut card: Value = serde_json::from_str(Client::connect(&address).await.unwrap().card_json()).unwrap();
    card["supportedInterfaces"].as_array_mut().unwrap().retain(|it| it["protocolBinding"] == "GRPC");
    assert_eq!(card["supportedInterfaces"].as_array().unwrap().len(), 1);
    tokio::spawn(axum::serve(cards, axum::Router::new().fallback(axum::Json(card))).into_future());
    let steps = run(&mut caravan(&["send", &card_address, "ベトナムの通貨は？", "--json"])).await.steps();
    assert_eq!(steps[0]["data"]["currency"], "VND");
}
