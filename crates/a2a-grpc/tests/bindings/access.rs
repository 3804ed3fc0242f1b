//! Who gets in, and what they see.

use a2a_core::client::{ClientError, ClientOptions, Credentials, Events};
use a2a_core::*;
use futures::TryStreamExt;
use serde_json::json;

use crate::agent::{ANN, BOB, serve, serve_guarded};
use crate::way::{Way, ask, http, refusal, send};
use crate::webhooks::webhook;

over!(every_way: a_token_or_a_key_names_the_caller, a_stranger_is_refused, another_callers_task_is_unknown);
over!(since_0_3: the_extended_card_is_for_those_who_are_known);
over!(current: a_list_holds_only_the_callers_tasks);
over!(the_same_name_is_another_task_for_another_caller: v0_1);

async fn a_token_or_a_key_names_the_caller(way: Way) {
    let address = serve_guarded().await;
    for (credentials, caller) in
        [(Credentials::Bearer(ANN.into()), "ann"), (Credentials::ApiKey(BOB.into()), "bob")]
    {
        let options = ClientOptions { credentials: Some(credentials), ..ClientOptions::default() };
        assert_eq!(ask(&way.client_with(&address, options).await, "caller").await.text(), caller);
    }
}

async fn a_stranger_is_refused(way: Way) {
    let address = serve_guarded().await;
    let task = send(&way.client_of(&address, ANN).await, Message::user("ask")).await;
    for stranger in [way.client(&address).await, way.client_of(&address, "wrong").await] {
        let mut refusals = refusals(&stranger, &task.id).await;
        refusals.push(refusal(stranger.send(&Message::user("echo"), true).await));
        assert!(refusals.iter().all(|error| error.kind == ErrorKind::Unauthenticated), "{refusals:?}");
    }
}

#[tokio::test]
async fn over_http_a_stranger_gets_401_and_a_challenge() {
    let address = serve_guarded().await;
    let list = json!({ "jsonrpc": "2.0", "id": 1, "method": "ListTasks" });
    for request in
        [http().post(format!("http://{address}/")).json(&list), http().get(format!("http://{address}/tasks"))]
    {
        let response = request.send().await.unwrap();
        assert_eq!(response.status(), 401);
        assert!(response.headers().contains_key("www-authenticate"));
    }
}

async fn another_callers_task_is_unknown(way: Way) {
    let address = serve_guarded().await;
    let (ann, bob) = (way.client_of(&address, ANN).await, way.client_of(&address, BOB).await);
    let task = send(&ann, Message::user("ask")).await;
    let hook = ann.set_webhook(&task.id, &webhook("first").await.0).await.unwrap();

    let replies = async |id: &TaskId| {
        let refusals = refusals(&bob, id).await.into_iter();
        refusals.map(|error| (error.kind, error.message.replace(id.as_str(), "ID"))).collect::<Vec<_>>()
    };
    let about_anns = replies(&task.id).await;
    assert!(about_anns.iter().all(|(kind, _)| *kind == ErrorKind::TaskNotFound), "{about_anns:?}");
    assert_eq!(about_anns, replies(&TaskId::random()).await);

    assert_eq!(ann.get(&task.id).await.unwrap(), task);
    assert_eq!(ann.webhook(&task.id, &hook.id).await.unwrap(), hook);
}

/// Makes every call that names a task.
async fn refusals(client: &Client, task: &TaskId) -> Vec<Error> {
    let mut refusals = vec![
        refusal(client.get(task).await),
        refusal(client.cancel(task).await),
        refusal(first_event(client.subscribe(task).await).await),
        refusal(client.set_webhook(task, &webhook("first").await.0).await),
        refusal(client.webhook(task, "first").await),
    ];
    // In 0.1 a message to an unknown task starts one, and the other two calls do not exist.
    if client.generation() != Generation::V0_1 {
        let next = Message { task_id: Some(task.clone()), ..Message::user("Porto") };
        refusals.extend([
            refusal(client.send(&next, true).await),
            refusal(first_event(client.stream(&next).await).await),
            refusal(client.webhooks(task).await),
            refusal(client.delete_webhook(task, "first").await),
        ]);
    }
    refusals
}

/// Before 1.0, a stream's refusal is its first event.
async fn first_event(events: Result<Events, ClientError>) -> Result<Option<Event>, ClientError> {
    events?.try_next().await
}

async fn the_same_name_is_another_task_for_another_caller(way: Way) {
    let address = serve_guarded().await;
    let (ann, bob) = (way.client_of(&address, ANN).await, way.client_of(&address, BOB).await);
    let anns = send(&ann, Message::user("ask")).await;
    let bobs = send(&bob, Message::user("caller").in_task(&anns.id, &anns.context_id)).await;
    assert_eq!(text_of(&bobs.artifacts[0].parts), "bob");
    assert_eq!(ann.get(&anns.id).await.unwrap(), anns);
}

async fn a_list_holds_only_the_callers_tasks(way: Way) {
    let address = serve_guarded().await;
    let (ann, bob) = (way.client_of(&address, ANN).await, way.client_of(&address, BOB).await);
    let task = send(&ann, Message::user("ask")).await;
    let in_context = |id| TaskQuery { context_id: Some(id), ..TaskQuery::default() };
    let nothing = bob.list(&in_context(ContextId::random())).await.unwrap();
    assert_eq!((nothing.tasks.len(), nothing.total_size), (0, 0));
    for query in [TaskQuery::default(), in_context(task.context_id)] {
        assert_eq!(bob.list(&query).await.unwrap(), nothing);
        assert_eq!(ann.list(&query).await.unwrap().total_size, 1);
    }
}

async fn the_extended_card_is_for_those_who_are_known(way: Way) {
    let address = serve_guarded().await;
    let ann = way.client_of(&address, ANN).await;
    let (public, extended) = (ann.card(), ann.extended_card().await.unwrap());
    let skills = |card: &AgentCard| card.profile.skills.iter().map(|it| it.id.clone()).collect::<Vec<_>>();
    assert_eq!(skills(public), ["echo"]);
    assert_eq!(skills(&extended), ["echo", "book"]);
    assert_eq!((&extended.interfaces, &extended.security), (&public.interfaces, &public.security));

    assert_eq!(refusal(way.client(&address).await.extended_card().await).kind, ErrorKind::Unauthenticated);
    let without = way.client(&serve().await).await;
    assert_eq!(refusal(without.extended_card().await).kind, ErrorKind::UnsupportedOperation);
}
