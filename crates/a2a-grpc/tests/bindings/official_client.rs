//! The official Rust SDK's client calls our server.

use std::sync::Arc;

use futures::TryStreamExt;
use official::{SendMessageResponse, StreamResponse, Task, TaskState, error_code};
use official_client::agent_card::AgentCardResolver;
use official_client::auth::AuthInterceptor;
use official_client::jsonrpc::JsonRpcTransportFactory;
use official_client::rest::RestTransportFactory;
use official_client::{A2AClient, A2AClientFactory, Transport};
use official_grpc::GrpcTransportFactory;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::agent::{ANN, chapters, serve_guarded};
use crate::way::{Way, http};
use crate::webhooks::webhook;

over!(current: it_sends_and_streams, it_follows_lists_and_cancels, it_keeps_webhooks_and_reads_the_extended_card);

type Official = A2AClient<Box<dyn Transport>>;

async fn connect(way: Way) -> Official {
    let url = format!("http://{}", serve_guarded().await);
    let card = AgentCardResolver::new(Some(http())).resolve(&url).await.unwrap();
    let factory = A2AClientFactory::builder()
        .register(Arc::new(JsonRpcTransportFactory::new(Some(http()))))
        .register(Arc::new(RestTransportFactory::new(Some(http()))))
        .register(Arc::new(GrpcTransportFactory::new()))
        .preferred_bindings(vec![way.binding.into()])
        .with_interceptor(Arc::new(AuthInterceptor::bearer(ANN)));
    let (client, interface) = factory.build().create_from_card_with_interface(&card).await.unwrap();
    assert_eq!(interface.protocol_binding, way.binding);
    client
}

/// One of the SDK's types, which are shortest to write as their JSON.
pub(crate) fn typed<T: DeserializeOwned>(json: Value) -> T {
    serde_json::from_value(json).unwrap()
}

fn saying(text: &str) -> official::SendMessageRequest {
    typed(
        json!({ "message": official::Message::new(official::Role::User, vec![official::Part::text(text)]) }),
    )
}

async fn task_for(client: &Official, text: &str) -> Task {
    match client.send_message(&saying(text)).await.unwrap() {
        SendMessageResponse::Task(task) => task,
        other => panic!("expected a task, got {other:?}"),
    }
}

async fn it_sends_and_streams(way: Way) {
    let client = connect(way).await;
    let task = task_for(&client, "caller").await;
    assert_eq!(task.status.state, TaskState::Completed);
    assert_eq!(task.artifacts.unwrap()[0].parts[0].as_text(), Some("ann"));
    let greeting = client.send_message(&saying("hello")).await.unwrap();
    assert!(matches!(greeting, SendMessageResponse::Message(reply) if reply.text() == Some("こんにちは")));

    let (mut text, mut state) = (String::new(), None);
    let mut events = client.send_streaming_message(&saying("chunks 10")).await.unwrap();
    while let Some(event) = events.try_next().await.unwrap() {
        match event {
            StreamResponse::ArtifactUpdate(update) => {
                if update.append != Some(true) {
                    text.clear();
                }
                text.extend(update.artifact.parts.iter().filter_map(official::Part::as_text));
            }
            StreamResponse::StatusUpdate(update) => state = Some(update.status.state),
            _ => {}
        }
    }
    assert_eq!((text, state), (chapters(10), Some(TaskState::Completed)));
}

async fn it_follows_lists_and_cancels(way: Way) {
    let client = connect(way).await;
    let id = task_for(&client, "ask").await.id;
    let named = || json!({ "id": id });
    assert_eq!(client.get_task(&typed(named())).await.unwrap().status.state, TaskState::InputRequired);
    let page = client.list_tasks(&typed(json!({ "status": "TASK_STATE_INPUT_REQUIRED" }))).await.unwrap();
    assert_eq!((&page.tasks[0].id, page.total_size), (&id, 1));

    let subscription = client.subscribe_to_task(&typed(named())).await.unwrap();
    assert_eq!(client.cancel_task(&typed(named())).await.unwrap().status.state, TaskState::Canceled);
    let last = subscription.try_collect::<Vec<_>>().await.unwrap().pop();
    assert!(matches!(last, Some(StreamResponse::StatusUpdate(it)) if it.status.state == TaskState::Canceled));

    let unknown = client.get_task(&typed(json!({ "id": "unknown" }))).await.unwrap_err();
    assert_eq!(unknown.code, error_code::TASK_NOT_FOUND);
    let done = json!({ "id": task_for(&client, "echo").await.id });
    assert_eq!(client.cancel_task(&typed(done)).await.unwrap_err().code, error_code::TASK_NOT_CANCELABLE);
}

async fn it_keeps_webhooks_and_reads_the_extended_card(way: Way) {
    let client = connect(way).await;
    let (task, url) = (task_for(&client, "ask").await.id, webhook("first").await.0.url);
    let config = || json!({ "taskId": task, "id": "first", "url": url });
    let set = client.create_push_config(&typed(config())).await.unwrap();
    assert_eq!(set.url, url);
    assert_eq!(client.get_push_config(&typed(config())).await.unwrap(), set);
    assert_eq!(client.list_push_configs(&typed(config())).await.unwrap().configs, [set]);
    client.delete_push_config(&typed(config())).await.unwrap();
    assert_eq!(client.list_push_configs(&typed(config())).await.unwrap().configs, []);

    assert_eq!(client.get_extended_agent_card(&typed(json!({}))).await.unwrap().skills.len(), 2);
}
