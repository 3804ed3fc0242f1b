//! The webhook calls.

use a2a_core::*;
use axum::Router;
use axum::http::HeaderMap;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use crate::agent::{ANN, listen, profile, serve_guarded, serve_with};
use crate::way::{Way, refusal, reply_to, send};

over!(every_way: a_webhook_is_set_read_and_called, a_private_address_is_refused_unless_allowed);
over!(since_0_3: webhooks_are_listed_and_deleted, a_send_can_carry_its_webhook);

/// A webhook on a listener of its own, and the posts that it gets.
pub(crate) async fn webhook(id: &str) -> (Webhook, UnboundedReceiver<(HeaderMap, String)>) {
    let ((listener, address), (sender, posts)) = (listen().await, unbounded_channel());
    let record = async move |headers: HeaderMap, body: String| drop(sender.send((headers, body)));
    tokio::spawn(axum::serve(listener, Router::new().fallback(record)).into_future());
    let webhook = Webhook {
        id: id.into(),
        url: format!("http://{address}/hook"),
        token: Some("echo-me".into()),
        authentication: Some(WebhookAuthentication {
            scheme: "Bearer".into(),
            credentials: Some("key".into()),
        }),
        ..Webhook::default()
    };
    (webhook, posts)
}

async fn completion(mut posts: UnboundedReceiver<(HeaderMap, String)>) -> HeaderMap {
    loop {
        let (headers, body) = posts.recv().await.unwrap();
        if body.to_lowercase().contains("completed") {
            return headers;
        }
    }
}

async fn a_webhook_is_set_read_and_called(way: Way) {
    let client = way.client_of(&serve_guarded().await, ANN).await;
    let (task, (webhook, posts)) = (send(&client, Message::user("ask")).await, webhook("first").await);
    let set = client.set_webhook(&task.id, &webhook).await.unwrap();
    assert_eq!((&set.url, &set.token, set.task_id.as_ref()), (&webhook.url, &webhook.token, Some(&task.id)));
    assert_eq!(client.webhook(&task.id, &set.id).await.unwrap(), set);

    send(&client, reply_to(&task, "Porto")).await;
    let headers = completion(posts).await;
    assert_eq!(headers["authorization"], "Bearer key");
    assert_eq!(headers["x-a2a-notification-token"], "echo-me");
}

async fn webhooks_are_listed_and_deleted(way: Way) {
    let client = way.client_of(&serve_guarded().await, ANN).await;
    let task = send(&client, Message::user("ask")).await.id;
    let ids = async || client.webhooks(&task).await.unwrap().into_iter().map(|it| it.id).collect::<Vec<_>>();
    assert!(ids().await.is_empty());
    for id in ["first", "second/2"] {
        client.set_webhook(&task, &webhook(id).await.0).await.unwrap();
    }
    assert_eq!(ids().await, ["first", "second/2"]);
    for _repeat in 0..2 {
        client.delete_webhook(&task, "second/2").await.unwrap();
        assert_eq!(ids().await, ["first"]);
    }
    assert_eq!(refusal(client.webhook(&task, "second/2").await).kind, ErrorKind::TaskNotFound);
}

async fn a_send_can_carry_its_webhook(way: Way) {
    let client = way.client_of(&serve_guarded().await, ANN).await;
    let (webhook, posts) = webhook("").await;
    client.send_with_webhook(&Message::user("echo"), &webhook).await.unwrap();
    assert_eq!(completion(posts).await["authorization"], "Bearer key");
}

async fn a_private_address_is_refused_unless_allowed(way: Way) {
    let client = way.client(&serve_with(profile(), |server| server.webhooks([])).await).await;
    let (task, (webhook, posts)) = (send(&client, Message::user("ask")).await, webhook("first").await);
    assert_eq!(refusal(client.set_webhook(&task.id, &webhook).await).kind, ErrorKind::InvalidParams);
    send(&client, reply_to(&task, "Porto")).await;
    assert!(posts.is_empty());
}
