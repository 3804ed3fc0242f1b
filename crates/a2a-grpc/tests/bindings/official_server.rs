//! Our client calls the official Rust SDK's server.

use std::sync::Arc;

use a2a_core::*;
use axum::Router;
use futures::stream::{self, BoxStream};
use futures::{StreamExt, TryStreamExt};
use official::{A2AError, StreamResponse};
use official_grpc::GrpcHandler;
use official_pb::a2a_service_server::A2aServiceServer;
use official_server::agent_card::agent_card_router;
use official_server::jsonrpc::jsonrpc_router;
use official_server::rest::rest_router;
use official_server::{
    DefaultRequestHandler, ExecutorContext, HttpPushSender, InMemoryPushConfigStore, InMemoryTaskStore,
    StaticAgentCard,
};
use serde_json::{Value, json};

use crate::agent::listen;
use crate::official_client::typed;
use crate::way::{Way, ask, refusal, reply_to, send, start};
use crate::webhooks::webhook;

over!(current: we_send_stream_and_answer, we_follow_list_and_cancel, we_keep_webhooks_and_read_the_extended_card);

/// Gives each part back as a chunk, unless told to ask or to hold.
struct Echo;

type Responses = BoxStream<'static, Result<StreamResponse, A2AError>>;

fn update(context: &ExecutorContext, kind: &str, mut fields: Value) -> Result<StreamResponse, A2AError> {
    (fields["taskId"], fields["contextId"]) = (json!(context.task_id), json!(context.context_id));
    Ok(typed(json!({ kind: fields })))
}

fn status(context: &ExecutorContext, state: &str) -> Result<StreamResponse, A2AError> {
    update(context, "statusUpdate", json!({ "status": { "state": format!("TASK_STATE_{state}") } }))
}

impl official_server::AgentExecutor for Echo {
    fn execute(&self, context: ExecutorContext) -> Responses {
        let message = context.message.as_ref().unwrap();
        let mut events = vec![status(&context, "WORKING")];
        match message.text() {
            Some("hold") => return stream::iter(events).chain(stream::pending()).boxed(),
            Some("ask") => events.push(status(&context, "INPUT_REQUIRED")),
            _ => {
                events.extend(message.parts.iter().enumerate().map(|(index, part)| {
                    let artifact = json!({ "artifactId": "answer", "parts": [part] });
                    update(&context, "artifactUpdate", json!({ "artifact": artifact, "append": index > 0 }))
                }));
                events.push(status(&context, "COMPLETED"));
            }
        }
        stream::iter(events).boxed()
    }

    fn cancel(&self, context: ExecutorContext) -> Responses {
        stream::iter([status(&context, "CANCELED")]).boxed()
    }
}

async fn connect(way: Way) -> Client {
    let (listener, address) = listen().await;
    let interfaces = [(binding::JSON_RPC, "/rpc"), (binding::REST, "/rest"), (binding::GRPC, "")].map(|(binding, path)| {
        json!({ "url": format!("http://{address}{path}"), "protocolBinding": binding, "protocolVersion": "1.0" })
    });
    let card = |name: &str| -> official::AgentCard {
        typed(json!({
            "name": name, "description": "Echoes", "version": "1", "supportedInterfaces": interfaces, "skills": [],
            "capabilities": { "streaming": true, "pushNotifications": true, "extendedAgentCard": true },
            "defaultInputModes": ["text/plain"], "defaultOutputModes": ["text/plain"],
        }))
    };
    let to_loopback = official_server::HttpPushSenderConfig { validate_urls: false, ..Default::default() };
    let handler = Arc::new(
        DefaultRequestHandler::new(Echo, InMemoryTaskStore::new())
            .with_capabilities(card("public").capabilities)
            .with_push_notifications(InMemoryPushConfigStore::new(), HttpPushSender::new(Some(to_loopback)))
            .with_extended_agent_card(card("extended")),
    );
    let router = Router::new()
        .nest("/rpc", jsonrpc_router(handler.clone()))
        .nest("/rest", rest_router(handler.clone()))
        .route_service("/lf.a2a.v1.A2AService/{call}", A2aServiceServer::new(GrpcHandler::new(handler)))
        .merge(agent_card_router(Arc::new(StaticAgentCard::new(card("public")))));
    tokio::spawn(axum::serve(listener, router).into_future());
    way.client(&address).await
}

async fn we_send_stream_and_answer(way: Way) {
    let client = connect(way).await;
    let file = Part::file("dot.png", "image/png", Content::Raw(vec![0, 255].into()));
    let parts = vec![Part::text("東"), Part::text("京"), Part::data(json!({ "rate": 1.5 })), file];
    let answer = client.call(Message::new(Role::User, parts.clone())).finish().await.unwrap();
    assert_eq!((answer.state(), answer.text()), (TaskState::Completed, "東京"));
    assert_eq!(answer.attachments().cloned().collect::<Vec<_>>(), parts[2..]);

    let asked = send(&client, Message::user("ask")).await;
    assert_eq!(asked.status.state, TaskState::InputRequired);
    let answered = send(&client, reply_to(&asked, "Porto")).await;
    assert_eq!((answered.id, text_of(&answered.artifacts[0].parts)), (asked.id, "Porto".into()));
}

async fn we_follow_list_and_cancel(way: Way) {
    let client = connect(way).await;
    let done = ask(&client, "echo").await.task().unwrap().0.clone();
    let task = start(&client, "hold").await;
    assert_eq!(client.get(&task).await.unwrap().status.state, TaskState::Working);
    let page =
        client.list(&TaskQuery { status: Some(TaskState::Working), ..TaskQuery::default() }).await.unwrap();
    assert_eq!((&page.tasks[0].id, page.total_size), (&task, 1));

    let subscription = client.subscribe(&task).await.unwrap();
    assert_eq!(client.cancel(&task).await.unwrap().status.state, TaskState::Canceled);
    let events: Vec<_> = subscription.try_collect().await.unwrap();
    assert_eq!(events.last().unwrap().status().unwrap().state, TaskState::Canceled);

    assert_eq!(refusal(client.get(&"unknown".into()).await).kind, ErrorKind::TaskNotFound);
    assert_eq!(refusal(client.cancel(&done).await).kind, ErrorKind::TaskNotCancelable);
}

async fn we_keep_webhooks_and_read_the_extended_card(way: Way) {
    let client = connect(way).await;
    let (task, (webhook, _)) = (send(&client, Message::user("ask")).await.id, webhook("first").await);
    let set = client.set_webhook(&task, &webhook).await.unwrap();
    assert_eq!((&set.id, &set.url), (&webhook.id, &webhook.url));
    assert_eq!(client.webhook(&task, "first").await.unwrap(), set);
    assert_eq!(client.webhooks(&task).await.unwrap(), [set]);
    client.delete_webhook(&task, "first").await.unwrap();
    assert_eq!(client.webhooks(&task).await.unwrap(), []);

    assert_eq!(client.extended_card().await.unwrap().profile.name, "extended");
}
