//! Our client makes every call to our server, and all that passes between them is validated.

use std::time::Duration;

use a2a_core::client::{ClientOptions, read_notification};
use a2a_core::*;
use futures::TryStreamExt;
use serde_json::json;

use crate::exchange::{Direction, Exchange, Request, Response};
use crate::loopback::{self, Hosted, Log};
use crate::schema::Schemas;
use crate::{Checked, Tally, demo, same};

const WAYS: [(Generation, &str); 4] = [
    (Generation::V0_1, binding::JSON_RPC),
    (Generation::V0_3, binding::JSON_RPC),
    (Generation::V1, binding::JSON_RPC),
    (Generation::V1, binding::REST),
];

pub(crate) async fn check(schemas: &Schemas, tally: &mut Tally) -> Checked {
    for (generation, binding) in WAYS {
        let (protocol, (webhook, posts)) = (generation.version(), Hosted::webhook().await?);
        let agent = demo::serve(protocol, &webhook.origin).await?;
        let (tap, exchanges) = tap(agent.origin.clone()).await?;
        let options = ClientOptions {
            generation: Some(generation),
            binding: Some(binding.into()),
            ..Default::default()
        };
        let client = Client::connect_with(&tap.origin, options).await?;
        let name = format!("our own {protocol} {binding}");
        tally.run(&name, visit_tasks(&client, &webhook.origin)).await;
        tally.run(&name, visit_webhooks(&client, &webhook.origin, &posts)).await;

        for exchange in exchanges.lock().iter() {
            let valid = schemas
                .check_request(exchange, protocol)
                .and_then(|()| schemas.check_response(exchange, protocol));
            tally.count(&name, valid);
        }
        let notification = if generation == Generation::V1 { "StreamResponse" } else { "Task" };
        let valid = |post: &String| schemas.check(generation, notification, &serde_json::from_str(post)?);
        tally.count(&format!("{name} webhook"), posts.lock().iter().try_for_each(valid));
    }
    Ok(())
}

/// Passes requests on, and keeps them with their responses.
async fn tap(agent: String) -> Checked<(Hosted, Log<Exchange>)> {
    let exchanges = Log::default();
    let log = exchanges.clone();
    let pass_on = move |request: Request| {
        let (agent, log) = (agent.clone(), log.clone());
        async move {
            let lost =
                |error: reqwest::Error| Response { status: 502, ..Response::json(&error.to_string().into()) };
            let response = loopback::send(&agent, &request).await.unwrap_or_else(lost);
            log.lock().push(Exchange {
                direction: Direction::ClientToAgent,
                request,
                response: response.clone(),
            });
            response
        }
    };
    Ok((Hosted::answering(pass_on).await?, exchanges))
}

async fn visit_tasks(client: &Client, link: &str) -> Checked {
    let mut parts = demo::parts(link);
    parts[0] = Part::text("parts").with_metadata("language", "en");
    parts.push(Part::data(json!([1, "not an object"])));
    let requests = ["plan", "message", "ask", "sign in", "reject", "fail"].map(Message::user);
    for message in requests.into_iter().chain([Message::new(Role::User, parts).with_metadata("nights", 1)]) {
        client.send(&message, true).await?;
        client.call(Message { message_id: MessageId::random(), ..message }).finish().await?;
    }
    let slow = start(client, "slow", false).await?.0;
    client.subscribe(&slow).await?.try_collect::<Vec<_>>().await?;
    same(client.get_with_history(&slow, 1).await?.status.state, TaskState::Completed)?;
    same(client.cancel(&slow).await.is_err() && client.get(&"missing".into()).await.is_err(), true)?;
    same(client.cancel(&start(client, "ask", true).await?.0).await?.status.state, TaskState::Canceled)?;
    if client.generation() != Generation::V0_1 {
        client.extended_card().await?;
    }
    if client.generation() == Generation::V1 {
        let query = TaskQuery {
            page_size: Some(3),
            status: Some(TaskState::Completed),
            include_artifacts: true,
            ..Default::default()
        };
        let page_token = Some(client.list(&query).await?.next_page_token);
        client.list(&TaskQuery { page_token, ..query }).await?;
    }
    Ok(())
}

async fn visit_webhooks(client: &Client, origin: &str, posts: &Log<String>) -> Checked {
    let authentication =
        Some(WebhookAuthentication { scheme: "Bearer".into(), credentials: Some("demo".into()) });
    let webhook = Webhook {
        url: format!("{origin}/hook"),
        token: Some("demo".into()),
        authentication,
        ..Default::default()
    };
    client.send_with_webhook(&Message::user("parts"), &webhook).await?;
    let (task, context) = start(client, "ask", true).await?;
    let id = client.set_webhook(&task, &webhook).await?.id;
    same(client.webhook(&task, &id).await?.url, webhook.url)?;
    client.send(&Message::user("Samarkand").in_task(&task, &context), true).await?;
    let is_ending = |post: &&String| {
        read_notification(post).is_ok_and(|it| it.status().is_some_and(|it| it.state.is_final()))
    };
    while posts.lock().iter().filter(is_ending).count() < 2 {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    if client.generation() != Generation::V0_1 {
        same(client.webhooks(&task).await?.len(), 1)?;
        client.delete_webhook(&task, &id).await?;
    }
    Ok(())
}

async fn start(client: &Client, text: &str, wait: bool) -> Checked<(TaskId, ContextId)> {
    let event = client.send(&Message::user(text), wait).await?;
    let (task, context) = event.task().ok_or("the agent made no task")?;
    Ok((task.clone(), context.clone()))
}
