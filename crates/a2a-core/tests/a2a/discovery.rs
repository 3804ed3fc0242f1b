//! Finding and reaching an agent.

use std::net::SocketAddr;

use a2a_core::client::ClientError;
use a2a_core::*;
use axum::body::Body;
use axum::extract::Request;
use axum::response::{Redirect, Response};
use axum::routing::{any, get, post};
use axum::{Json, Router};
use serde_json::{Value, json};

use crate::agent::*;
use crate::foreign::{self, host};
use crate::proxy::relay;

async fn fetch_card(address: SocketAddr, host: &str) -> reqwest::Response {
    let url = format!("http://{address}/.well-known/agent-card.json");
    http().build().unwrap().get(url).header("host", host).send().await.unwrap()
}

async fn urls_on_card(address: SocketAddr, host: &str) -> Vec<String> {
    let card: Value = fetch_card(address, host).await.json().await.unwrap();
    let urls =
        card["supportedInterfaces"].as_array().unwrap().iter().map(|it| &it["url"]).chain([&card["url"]]);
    urls.map(|url| url.as_str().unwrap().to_owned()).collect()
}

async fn uses_every_method(client: &Client) {
    let sent = client.send(&Message::user("chunks 2 0"), true).await.unwrap();
    assert_eq!(client.get(sent.task().unwrap().0).await.unwrap().status.state, TaskState::Completed);
    assert_eq!(ask(client, "chunks 3 0").await.text(), numbered(3));
    let sleeper = start(client, "sleep 60000").await;
    assert_eq!(client.cancel(&sleeper).await.unwrap().status.state, TaskState::Canceled);
}

#[tokio::test]
async fn one_card_at_both_paths_and_each_of_its_interfaces_works() {
    let agent = serve().await;
    let old_path = Client::connect(&format!("{}/.well-known/agent.json", agent.address)).await.unwrap();
    let newest = Client::connect(&agent.address.to_string()).await.unwrap();
    assert_eq!(old_path.card_json(), newest.card_json());
    assert_eq!(newest.generation(), Generation::V1);
    assert_eq!(newest.card().interfaces.len(), 3);
    for interface in &newest.card().interfaces {
        let (generation, binding) =
            (Generation::of_version(&interface.protocol_version), Some(interface.protocol_binding.clone()));
        let options = client::ClientOptions { generation, binding, ..Default::default() };
        uses_every_method(&Client::connect_with(&interface.url, options).await.unwrap()).await;
    }
}

#[tokio::test]
async fn the_card_names_the_port_and_the_name_that_the_caller_used() {
    let agent = serve_with(EngineOptions::default(), |server| server.allowed_hosts(["planner".into()])).await;
    let (listener, other_port) = listen().await;
    relay(listener, agent.address);
    let client = Client::connect(&other_port.to_string()).await.unwrap();
    assert_eq!(client.endpoint().as_str(), format!("http://{other_port}/"));
    for (host, url) in [
        ("planner:8080", "http://planner:8080/"),
        ("localhost", "http://localhost/"),
        ("[::1]:9", "http://[::1]:9/"),
        ("0.0.0.0:9", "http://127.0.0.1:9/"),
        ("[::]:9", "http://[::1]:9/"),
    ] {
        assert_eq!(urls_on_card(agent.address, host).await, [url; 4]);
    }
}

#[tokio::test]
async fn the_card_holds_exactly_the_public_url() {
    for url in ["https://trip.example/x", "https://trip.example", "http://trip.example:80/x/"] {
        let agent = serve_with(EngineOptions::default(), |server| server.public_url(url.parse().ok())).await;
        assert_eq!(urls_on_card(agent.address, "trip.example").await, [url; 4]);
    }
    for unusable in ["trip.example", "http://0.0.0.0:80/", "https://me:secret@trip.example/"] {
        assert!(unusable.parse::<PublicUrl>().is_err(), "{unusable}");
    }
}

#[tokio::test]
async fn other_names_and_other_sites_are_refused() {
    let agent = serve().await;
    let refused = fetch_card(agent.address, "rebound.example").await;
    assert_eq!(refused.status(), 403);
    assert!(refused.text().await.unwrap().contains("allowed_hosts"));
    let send = request("SendMessage", json!({ "message": Message::user("chunks 1 0") }));
    let from_page = agent.post().header("origin", "https://other.example").json(&send);
    assert_eq!(from_page.send().await.unwrap().status(), 403);
    let as_form = agent.post().header("content-type", "text/plain").body(send.to_string());
    assert_eq!(as_form.send().await.unwrap().status(), 415);
    assert_eq!(agent.paid(), 0);
}

#[tokio::test]
async fn an_agent_works_behind_a_proxy_under_a_path() {
    const PREFIX: &str = "/a/b/planner";
    for (public_slash, strips_prefix) in [("", true), ("/", true), ("", false), ("/", false)] {
        let (listener, proxy) = listen().await;
        let public_url = format!("http://{proxy}{PREFIX}{public_slash}");
        let agent =
            serve_with(EngineOptions::default(), |server| server.public_url(public_url.parse().ok())).await;
        let forward = async move |request: Request| {
            let (head, body) = request.into_parts();
            let rest = head.uri.path().strip_prefix(PREFIX).expect("nothing is asked outside the prefix");
            let url =
                format!("http://{}{}", agent.address, if strips_prefix { rest } else { head.uri.path() });
            let sent = http().build().unwrap().request(head.method, url).headers(head.headers);
            let answer =
                sent.body(axum::body::to_bytes(body, usize::MAX).await.unwrap()).send().await.unwrap();
            Response::<reqwest::Body>::from(answer).map(Body::new)
        };
        tokio::spawn(axum::serve(listener, Router::new().fallback(any(forward))).into_future());
        for typed_slash in ["", "/"] {
            uses_every_method(&Client::connect(&format!("{proxy}{PREFIX}{typed_slash}")).await.unwrap())
                .await;
        }
    }
}

#[tokio::test]
async fn every_way_of_typing_an_address_means_the_same_agent() {
    let address = serve().await.address;
    for typed in ["ADDRESS", " ADDRESS/ ", "http://ADDRESS", "http://ADDRESS/.well-known/agent-card.json"] {
        let client = Client::connect(&typed.replace("ADDRESS", &address.to_string())).await.unwrap();
        assert_eq!(client.endpoint().as_str(), format!("http://{address}/"));
    }
    for typed in ["", "ftp://x", "http://me:secret@localhost:1"] {
        let error = Client::connect(typed).await.err().unwrap();
        assert!(matches!(&error, ClientError::Address(text) if !text.contains("secret")), "{error}");
    }
}

#[tokio::test]
async fn an_old_card_at_the_origin_leads_to_an_endpoint_under_a_path() {
    let (listener, address) = listen().await;
    let card =
        json!({ "name": "Old", "url": format!("http://0.0.0.0:{}/rpc/v1", address.port()), "skills": null });
    let routes = Router::new()
        .route("/.well-known/agent.json", get(Json(card)))
        .route("/rpc/v1", post(async || foreign::result(foreign::message("found"))));
    tokio::spawn(axum::serve(listener, routes).into_future());
    for typed in [address.to_string(), format!("{address}/rpc/v1")] {
        let client = Client::connect(&typed).await.unwrap();
        assert_eq!(client.endpoint().as_str(), format!("http://{address}/rpc/v1"));
        assert_eq!(client.generation(), Generation::V0_3);
        assert_eq!(ask(&client, "hi").await.text(), "found");
    }
}

#[tokio::test]
async fn a_miss_lists_every_url_tried() {
    let address = host(Router::new()).await;
    let error = Client::connect(&format!("{address}/x")).await.err().unwrap().to_string();
    for base in ["/x", ""] {
        for file in ["agent-card.json", "agent.json"] {
            assert!(error.contains(&format!("http://{address}{base}/.well-known/{file} (404)")), "{error}");
        }
    }
}

#[tokio::test]
async fn a_card_may_move_to_another_origin_but_a_message_never_follows_there() {
    let agent = serve().await;
    let moved_to = format!("http://{}/.well-known/agent-card.json", agent.address);
    let moved = host(Router::new().fallback(get(Redirect::permanent(&moved_to)))).await;
    assert_eq!(Client::connect(&moved.to_string()).await.unwrap().card().profile.name, "puppet");

    let target = format!("http://{}/", agent.address);
    let redirecting = foreign::foreign(false, move |_, _| {
        axum::response::IntoResponse::into_response(Redirect::temporary(&target))
    })
    .await;
    let error = redirecting.client().await.call(Message::user("chunks 1 0")).finish().await.unwrap_err();
    assert!(matches!(error, ClientError::Http { status: 307, .. }), "{error}");
    assert_eq!(agent.paid(), 0);
}
