//! Tokens and API keys, and what one caller can learn of another.

use std::sync::Arc;

use a2a_access::Gate;
use a2a_core::client::ClientOptions;
use a2a_core::*;
use futures::{TryFutureExt, TryStreamExt};

use crate::stage::*;

async fn guarded() -> (String, Counter) {
    let gate = Gate::default().token("alice", "t-alice").unwrap().token("bob", "t-bob").unwrap();
    let gate = gate.api_key("alice", "k-alice").unwrap();
    agent(|server, _| server.authenticator(gate).webhooks(["127.0.0.1".into()])).await
}

#[tokio::test]
async fn a_stranger_reads_the_card_and_starts_nothing() {
    let (url, counter) = guarded().await;
    for binding in [binding::JSON_RPC, binding::REST] {
        let wrong = ["t-alic", "t-alicee", "T-ALICE", "k-alice", ""].map(bearer);
        for options in wrong.into_iter().chain([api_key("t-alice"), api_key(""), ClientOptions::default()]) {
            let options = ClientOptions { binding: Some(binding.into()), ..options };
            let client = Client::connect_with(&url, options).await.unwrap();
            assert_eq!(client.card().security.len(), 2);
            let refused = refusal(start(&client, &Message::user("hi")).await);
            assert_eq!(refused.kind, ErrorKind::Unauthenticated);
            assert!(!refused.message.contains("alic"), "{refused}");
        }
    }
    assert_eq!(counter.runs(), 0);
}

#[tokio::test]
async fn the_same_message_from_another_caller_is_a_separate_task() {
    let ((url, counter), message) = (guarded().await, Message::user("hi"));
    let mut ids = Vec::new();
    for options in [bearer("t-alice"), bearer("t-alice"), bearer("t-bob"), api_key("k-alice")] {
        ids.push(start(&Client::connect_with(&url, options).await.unwrap(), &message).await.unwrap().id);
    }
    assert_eq!(ids[0], ids[1]);
    assert_eq!((ids.iter().collect::<std::collections::HashSet<_>>().len(), counter.runs()), (3, 3));
}

#[tokio::test]
async fn another_callers_task_is_as_an_unknown_one() {
    let (url, counter) = guarded().await;
    let hook = Webhook { id: "hook".into(), url: site(axum::Router::new()).await, ..Webhook::default() };
    let alice = Client::connect_with(&url, bearer("t-alice")).await.unwrap();
    let id = start(&alice, &Message::user("hi")).await.unwrap().id;
    alice.set_webhook(&id, &hook).await.unwrap();
    let before = (alice.get(&id).await.unwrap(), alice.webhooks(&id).await.unwrap());

    let rest = ClientOptions { binding: Some(binding::REST.into()), ..api_key("k-alice") };
    let legacy = ClientOptions { generation: Some(Generation::V0_3), ..bearer("t-bob") };
    for options in [bearer("t-bob"), rest, legacy] {
        let other = Client::connect_with(&url, options).await.unwrap();
        let replies = async |id: &TaskId| {
            let refusals = [
                refusal(other.get(id).await),
                refusal(other.cancel(id).await),
                refusal(other.subscribe(id).and_then(async |mut events| events.try_next().await).await),
                refusal(start(&other, &Message::user("May").in_task(id, &before.0.context_id)).await),
                refusal(other.set_webhook(id, &hook).await),
                refusal(other.webhook(id, "hook").await),
                refusal(other.webhooks(id).await),
                refusal(other.delete_webhook(id, "hook").await),
            ];
            refusals.map(|error| (error.kind, error.message.replace(id.as_str(), "ID")))
        };
        let about_hers = replies(&id).await;
        assert!(about_hers.iter().all(|(kind, _)| *kind == ErrorKind::TaskNotFound), "{about_hers:?}");
        assert_eq!(about_hers, replies(&TaskId::random()).await);
        if other.generation() == Generation::V1 {
            assert_eq!(
                other.list(&TaskQuery::default()).await.unwrap(),
                TaskPage { page_size: 50, ..TaskPage::default() }
            );
        }
    }
    assert_eq!((alice.get(&id).await.unwrap(), alice.webhooks(&id).await.unwrap()), before);
    assert_eq!((alice.list(&TaskQuery::default()).await.unwrap().total_size, counter.runs()), (1, 1));
}

#[tokio::test]
async fn the_header_hook_can_authenticate() {
    let (url, counter) = guarded().await;
    let options = ClientOptions {
        headers: Some(Arc::new(|headers| {
            drop(headers.insert("authorization", "bearer  t-bob".parse().unwrap()))
        })),
        ..ClientOptions::default()
    };
    start(&Client::connect_with(&url, options).await.unwrap(), &Message::user("hi")).await.unwrap();
    assert_eq!(counter.runs(), 1);
}

#[test]
fn unfit_names_and_secrets_are_refused_without_being_repeated() {
    let long = "n".repeat(65);
    let cases = [
        ("", "s3cret"),
        ("a\nb", "s3cret"),
        (&long, "s3cret"),
        ("b", ""),
        ("b", "s3cret 2"),
        ("b", "s3creté"),
        ("b", "s3cret-a"),
    ];
    for (name, token) in cases {
        let mistake = Gate::default().token("a", "s3cret-a").unwrap().token(name, token).err().expect(name);
        assert!(!mistake.to_string().contains("s3cret"), "{mistake}");
    }
}
