//! Extensions, tenants and versions.

use std::sync::Arc;

use a2a_core::client::ClientOptions;
use a2a_core::*;
use axum::http::HeaderValue;
use axum::{Json, Router};
use serde_json::{Value, json};

use crate::agent::{OPTIONAL_EXTENSION, listen, profile, serve, serve_with};
use crate::way::{Way, ask, refusal, send};

over!(every_way: an_extension_is_in_effect_when_asked_for, a_required_extension_must_be_asked_for, an_unknown_version_is_refused);
over!(current: each_tenant_has_its_own_tasks, an_agent_with_a_tenant_refuses_others);

fn asking_for(uris: &[&str]) -> ClientOptions {
    ClientOptions { extensions: uris.iter().map(|&uri| uri.into()).collect(), ..ClientOptions::default() }
}

async fn an_extension_is_in_effect_when_asked_for(way: Way) {
    let address = serve().await;
    assert_eq!(ask(&way.client(&address).await, "extensions").await.text(), "[]");
    let client = way.client_with(&address, asking_for(&["urn:test:unknown", OPTIONAL_EXTENSION])).await;
    assert_eq!(ask(&client, "extensions").await.text(), json!([OPTIONAL_EXTENSION]).to_string());
}

async fn a_required_extension_must_be_asked_for(way: Way) {
    let uri = "urn:test:required";
    let profile = profile().extension(Extension { uri: uri.into(), required: true, ..Extension::default() });
    let address = serve_with(profile, |server| server).await;
    let error = refusal(way.client(&address).await.send(&Message::user("echo"), true).await);
    assert_eq!(error.kind, ErrorKind::ExtensionRequired);
    assert_eq!(ask(&way.client_with(&address, asking_for(&[uri])).await, "echo").await.text(), "echo");
}

async fn an_unknown_version_is_refused(way: Way) {
    let options = ClientOptions {
        headers: Some(Arc::new(|headers| {
            drop(headers.insert("a2a-version", HeaderValue::from_static("9.9")))
        })),
        ..ClientOptions::default()
    };
    let client = way.client_with(&serve().await, options).await;
    assert_eq!(refusal(client.send(&Message::user("echo"), true).await).kind, ErrorKind::VersionNotSupported);
}

/// A client takes its tenant from a card, so this serves a copy of the agent's that names one.
async fn client_in(tenant: &str, way: Way, agent: &str) -> Client {
    let mut card: Value = serde_json::from_str(way.client(agent).await.card_json()).unwrap();
    for interface in card["supportedInterfaces"].as_array_mut().unwrap() {
        interface["tenant"] = tenant.into();
    }
    let (listener, address) = listen().await;
    tokio::spawn(axum::serve(listener, Router::new().fallback(async move || Json(card))).into_future());
    way.client(&address).await
}

async fn each_tenant_has_its_own_tasks(way: Way) {
    let address = serve().await;
    let north = client_in("north", way, &address).await;
    let task = send(&north, Message::user("echo")).await;
    assert_eq!(north.get(&task.id).await.unwrap(), task);
    assert_eq!(north.list(&TaskQuery::default()).await.unwrap().total_size, 1);
    for other in [client_in("south", way, &address).await, way.client(&address).await] {
        assert_eq!(refusal(other.get(&task.id).await).kind, ErrorKind::TaskNotFound);
        assert_eq!(other.list(&TaskQuery::default()).await.unwrap().total_size, 0);
    }
}

async fn an_agent_with_a_tenant_refuses_others(way: Way) {
    let address = serve_with(profile(), |server| server.tenant(Some("north".into()))).await;
    let client = way.client(&address).await;
    assert!(client.card().interfaces.iter().all(|interface| interface.tenant == "north"));
    let task = send(&client, Message::user("echo")).await;
    let south = client_in("south", way, &address).await;
    assert_eq!(refusal(south.get(&task.id).await).kind, ErrorKind::InvalidParams);
}
