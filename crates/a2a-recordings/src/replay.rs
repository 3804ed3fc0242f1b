//! Recorded responses, played to our client.

use std::sync::{Arc, OnceLock};

use a2a_core::client::{Answer, ClientError, Events, read_notification};
use a2a_core::{Client, Event, Generation, Message, Method, TaskId, TaskQuery, Webhook, binding};
use futures::TryStreamExt;
use serde_json::{Value, json};

use crate::exchange::{Direction, Exchange, Request, Response, redirect};
use crate::gist::Gist;
use crate::loopback::Hosted;
use crate::operation::Operation;
use crate::recording::Recording;
use crate::{Checked, Tally, same};

const CARD_PATH: &str = "/stand-in.json";

pub(crate) async fn check(recording: &Recording, tally: &mut Tally) -> Checked {
    for (name, exchange) in recording.numbered() {
        let name = format!("{name} to the client");
        match exchange.direction {
            Direction::ClientToAgent => tally.run(&name, replay(exchange, &recording.protocol)).await,
            Direction::AgentToWebhook if exchange.request.method == "POST" => {
                tally.count(&name, notification(&exchange.request));
            }
            Direction::AgentToWebhook => {
                println!("not spoken: {name} (the 0.1 sample's own check of a webhook)")
            }
        }
    }
    Ok(())
}

fn notification(post: &Request) -> Checked {
    same(answer([read_notification(&post.body)?]), Gist::of_events(&post.json(), false))
}

async fn replay(recorded: &Exchange, protocol: &str) -> Checked {
    let operation = Operation::of(&recorded.request, protocol);
    let card = operation.map(|(_, generation)| card(&recorded.request, generation)).unwrap_or_default();
    let script = Arc::new(OnceLock::new());
    let played = script.clone();
    let agent =
        Hosted::answering(move |request| std::future::ready(respond(&request, played.wait(), &card))).await?;
    let mut exchange = recorded.clone();
    exchange.response.body = redirect(&exchange.response.body, &agent.origin);
    let exchange = script.get_or_init(|| exchange);

    let Some((Operation { method, .. }, _)) = operation else {
        let client = Client::connect(&agent.origin).await?;
        same(client.endpoint().as_str(), &format!("{}/", agent.origin))?;
        let is_current = exchange.response.body.contains("supportedInterfaces");
        same(client.generation(), if is_current { Generation::V1 } else { Generation::V0_3 })?;
        return same(Gist::of_card(client.card()), Gist::of_json(None, exchange)?);
    };
    let client = Client::connect(&format!("{}{CARD_PATH}", agent.origin)).await?;
    let understood = match call(&client, *method, &exchange.request).await {
        Err(ClientError::Refused(refusal)) => Gist::Refused(refusal.kind.spelling().json_rpc),
        understood => understood?,
    };
    same(understood, Gist::of_json(Some(*method), exchange)?)
}

/// The least card that leads to this request. For 0.1 it has no version, so the client has to find out.
fn card(request: &Request, generation: Generation) -> Value {
    let is_rest = request.path().starts_with("/rest/");
    let (url, binding) = if is_rest { ("/rest", binding::REST) } else { ("/", binding::JSON_RPC) };
    let interface =
        json!({ "url": url, "protocolBinding": binding, "protocolVersion": generation.version() });
    match generation {
        Generation::V0_1 => json!({ "name": "Demo", "url": url }),
        _ => json!({ "name": "Demo", "protocolVersion": "0.3.0", "supportedInterfaces": [interface] }),
    }
}

/// Only a call to the same place by the same name gets the recorded response.
fn respond(request: &Request, recorded: &Exchange, card: &Value) -> Response {
    let call = |it: &Request| (it.method.clone(), it.path().to_owned(), it.rpc_method());
    if call(request) == call(&recorded.request) {
        recorded.response.clone()
    } else if request.path() == CARD_PATH {
        Response::json(card)
    } else if request.rpc_method().is_some() {
        Response::json(
            &json!({ "jsonrpc": "2.0", "error": { "code": -32601, "message": "not the recorded call" } }),
        )
    } else {
        Response { status: 410, ..Response::json(&"not the recorded path".into()) }
    }
}

async fn call(client: &Client, method: Method, recorded: &Request) -> Result<Gist, ClientError> {
    // Only REST has the ids in its path, and nothing else of the request is compared.
    let after = |name| recorded.path().split(['/', ':']).skip_while(|it| *it != name).nth(1).unwrap_or("any");
    let (task, id) = (&TaskId::from(after("tasks")), after("pushNotificationConfigs"));
    let message = &Message::user("plan");
    Ok(match method {
        Method::Send => answer([client.send(message, true).await?]),
        Method::Stream => streamed(client.stream(message).await?).await?,
        Method::Subscribe => streamed(client.subscribe(task).await?).await?,
        Method::Get => answer([Event::Task(client.get(task).await?)]),
        Method::Cancel => answer([Event::Task(client.cancel(task).await?)]),
        Method::List => {
            let page = client.list(&TaskQuery::default()).await?;
            let tasks = page.tasks.iter().map(|task| task.id.to_string()).collect();
            Gist::Page { tasks, total: page.total_size, token: page.next_page_token }
        }
        Method::SetWebhook => Gist::of_webhooks(&[client.set_webhook(task, &Webhook::default()).await?]),
        Method::GetWebhook => Gist::of_webhooks(&[client.webhook(task, id).await?]),
        Method::ListWebhooks => Gist::of_webhooks(&client.webhooks(task).await?),
        Method::DeleteWebhook => client.delete_webhook(task, id).await.map(|()| Gist::Deleted)?,
        Method::ExtendedCard => Gist::of_card(&client.extended_card().await?),
    })
}

async fn streamed(events: Events) -> Result<Gist, ClientError> {
    Ok(answer(events.try_collect::<Vec<_>>().await?))
}

fn answer(events: impl IntoIterator<Item = Event>) -> Gist {
    let mut answer = Answer::default();
    events.into_iter().for_each(|event| drop(answer.apply(event)));
    Gist::of_answer(&answer)
}
