//! Credentials stay with the origin that the user named.

use std::sync::{Arc, Mutex};

use a2a_core::client::ClientOptions;
use a2a_core::{Client, Message};
use axum::http::{HeaderMap, StatusCode};
use axum::response::Redirect;
use axum::routing::get;
use axum::{Json, Router};
use serde_json::{Value, json};

use crate::stage::*;

const CARD: &str = "/.well-known/agent-card.json";

fn card(url: &str) -> Json<Value> {
    Json(json!({ "name": "x", "supportedInterfaces": [{ "url": url, "protocolBinding": "JSONRPC" }] }))
}

#[tokio::test]
async fn credentials_never_follow_a_card_or_a_redirect_to_another_origin() {
    let seen = Arc::new(Mutex::new(Vec::<HeaderMap>::new()));
    let log = seen.clone();
    let other = site(Router::new().fallback(async move |headers: HeaderMap| {
        log.lock().unwrap().push(headers);
        (StatusCode::OK, card("/"))
    }))
    .await;
    let (named, moved) = (card(&other), Redirect::temporary(&other));
    let by_card = Router::new().route(CARD, get(named));
    let by_moved_card = Router::new().fallback(moved.clone());
    let by_moved_call = Router::new().route(CARD, get(card("/"))).fallback(moved);

    for (router, requests) in [(by_card, 1), (by_moved_card, 2), (by_moved_call, 0)] {
        let url = site(router).await;
        let hook = ClientOptions {
            headers: Some(Arc::new(|headers| drop(headers.insert("x-own", "s3cret".parse().unwrap())))),
            ..ClientOptions::default()
        };
        for options in [bearer("s3cret"), api_key("s3cret"), hook] {
            let client = Client::connect_with(&url, options).await.unwrap();
            assert!(client.send(&Message::user("hi"), true).await.is_err());
            let seen = std::mem::take(&mut *seen.lock().unwrap());
            assert_eq!(seen.len(), requests);
            assert!(!format!("{seen:?}").contains("s3cret"), "{seen:?}");
        }
    }
}
