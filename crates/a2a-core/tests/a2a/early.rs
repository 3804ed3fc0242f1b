//! A2A 0.1, as a server and as a client.

use a2a_core::client::{Answer, read_notification};
use a2a_core::server::Authenticator;
use a2a_core::*;
use axum::http::HeaderMap;
use axum::routing::post;
use futures::TryStreamExt;
use serde_json::{Value, json};

use crate::agent::*;
use crate::foreign::{self, Foreign, error, events, foreign, host, result};

fn said(role: &str, text: &str) -> Value {
    json!({ "role": role, "parts": [{ "type": "text", "text": text }] })
}

fn send(id: &str, text: &str) -> Value {
    json!({ "id": id, "sessionId": "s", "message": said("user", text), "pushNotification": null, "historyLength": null })
}

fn artifact(index: usize, text: &str) -> Value {
    json!({ "index": index, "parts": [{ "type": "text", "text": text }] })
}

async fn streamed(agent: &Served, method: &str, params: Value) -> Vec<Value> {
    let body = agent.post().json(&request(method, params)).send().await.unwrap().text().await.unwrap();
    let data = body.lines().filter_map(|line| line.strip_prefix("data: "));
    data.map(|json| serde_json::from_str::<Value>(json).unwrap()["result"].take()).collect()
}

fn chunks(events: &[Value]) -> String {
    events.iter().filter_map(|event| event["artifact"]["parts"][0]["text"].as_str()).collect()
}

#[tokio::test]
async fn a_task_keeps_the_name_that_its_client_chose_through_a_question() {
    let agent = serve().await;
    let asked = &agent.rpc("tasks/send", send("my~trip", "ask")).await["result"];
    assert_eq!(
        [&asked["id"], &asked["sessionId"], &asked["status"]["state"]],
        ["my~trip", "s", "input-required"]
    );
    assert_eq!(asked["status"]["message"], said("agent", "Which city?"));

    let mut reply = send("my~trip", "Oslo");
    reply["sessionId"] = "made up anew".into();
    let done = &agent.rpc("tasks/send", reply).await["result"];
    assert_eq!([&done["sessionId"], &done["status"]["state"]], ["s", "completed"]);
    assert_eq!(
        done["artifacts"][1],
        json!({ "name": "answer", "index": 1, "parts": said("", "Off to Oslo")["parts"] })
    );

    let read = &agent.rpc("tasks/get", json!({ "id": "my~trip", "historyLength": 1 })).await["result"];
    assert_eq!((&read["id"], &read["artifacts"]), (&done["id"], &done["artifacts"]));
    assert_eq!(read["history"], json!([said("user", "Oslo")]));
}

#[tokio::test]
async fn a_stream_has_only_status_and_artifact_events_and_ends_with_a_final_one() {
    let events = streamed(&serve().await, "tasks/sendSubscribe", send("t", "chunks 5 1")).await;
    assert_eq!(chunks(&events), numbered(5));
    for event in &events {
        let mut keys: Vec<_> = event.as_object().unwrap().keys().collect();
        keys.sort();
        assert!(keys == ["artifact", "id"] || keys == ["final", "id", "status"], "{event}");
        assert_eq!(event["id"], "t");
        assert_eq!(event["final"] == true, event == events.last().unwrap());
    }
}

#[tokio::test]
async fn resubscribing_gives_the_whole_text_during_the_task_and_after_it() {
    let agent = serve().await;
    drop(agent.post().json(&request("tasks/sendSubscribe", send("t", "chunks 10 10"))).send().await.unwrap());
    for _ in 0..2 {
        let events = streamed(&agent, "tasks/resubscribe", json!({ "id": "t" })).await;
        assert_eq!(chunks(&events), numbered(10));
        assert_eq!(events.last().unwrap()["final"], true);
    }
}

#[tokio::test]
async fn a_task_is_cancelled_by_its_name_and_bad_calls_are_refused() {
    let agent = serve().await;
    agent.rpc("tasks/send", send("t", "ask")).await;
    let cancelled = &agent.rpc("tasks/cancel", json!({ "id": "t" })).await["result"];
    assert_eq!([&cancelled["id"], &cancelled["status"]["state"]], ["t", "canceled"]);
    for (method, params, code) in [
        ("tasks/send", send("t", "Oslo"), -32004),
        ("tasks/send", send("", "ask"), -32602),
        ("tasks/send", send(&"x".repeat(300), "ask"), -32602),
        ("tasks/send", json!({ "id": "u" }), -32602),
        ("tasks/get", json!({ "id": "u" }), -32001),
        ("tasks/cancel", json!({ "id": "u" }), -32001),
        ("tasks/pushNotification/get", json!({ "id": "t" }), -32003),
    ] {
        assert_eq!(agent.rpc(method, params.clone()).await["error"]["code"], code, "{method} {params}");
    }
    let client = agent.client(Generation::V0_1).await;
    let first_event = async { client.subscribe(&"u".into()).await?.try_next().await };
    assert_eq!(refusal(first_event.await), ErrorKind::TaskNotFound);
}

/// Has another name than the puppet, and always wants a credential.
struct Doorman;

impl AgentExecutor for Doorman {
    fn profile(&self) -> Profile {
        Profile::new("doorman", "Lets nobody in")
    }

    async fn execute(&self, _: &Turn) -> Result<Outcome, Failure> {
        Ok(Outcome::NeedsAuthorization { key: "pass".into(), request: "Your pass?".into() })
    }
}

#[tokio::test]
async fn two_agents_on_one_store_keep_a_name_apart_and_later_states_become_the_nearest_early_ones() {
    let options = EngineOptions::default();
    let shared = EngineOptions { store: options.store.clone(), ..EngineOptions::default() };
    let puppet = serve_with(options, |server| server).await;
    let doorman =
        serve_with(EngineOptions::default(), |_| Server::new(Engine::with_options(Doorman, shared))).await;
    for (agent, state, text) in [(doorman, "input-required", "Your pass?"), (puppet, "failed", "not my job")]
    {
        let events = streamed(&agent, "tasks/sendSubscribe", send("t", "reject")).await;
        let task = &agent.rpc("tasks/get", json!({ "id": "t" })).await["result"];
        assert_eq!(task["status"], events.last().unwrap()["status"]);
        assert_eq!(
            (&task["status"]["state"], &task["status"]["message"]),
            (&json!(state), &said("agent", text))
        );
    }
}

struct ByName;

#[async_trait::async_trait]
impl Authenticator for ByName {
    fn schemes(&self) -> Vec<(String, SecurityScheme)> {
        vec![("name".into(), SecurityScheme::ApiKey { header: "x-name".into() })]
    }

    async fn authenticate(&self, headers: &HeaderMap) -> Result<Caller, Error> {
        Ok(headers["x-name"].to_str().unwrap().into())
    }
}

#[tokio::test]
async fn two_callers_may_choose_the_same_name() {
    let agent = serve_with(EngineOptions::default(), |server| server.authenticator(ByName)).await;
    let call = async |caller: &str, method: &str, params: Value| {
        let response = agent.post().header("x-name", caller).json(&request(method, params)).send().await;
        response.unwrap().json::<Value>().await.unwrap()
    };
    call("ann", "tasks/send", send("1", "ask")).await;
    assert_eq!(call("bob", "tasks/cancel", json!({ "id": "1" })).await["error"]["code"], -32001);
    call("bob", "tasks/send", send("1", "bytes 3")).await;
    for (caller, state) in [("ann", "input-required"), ("bob", "completed")] {
        assert_eq!(call(caller, "tasks/get", json!({ "id": "1" })).await["result"]["status"]["state"], state);
    }
}

#[tokio::test]
async fn a_webhook_is_posted_the_task_under_its_chosen_name() {
    let (post_to, mut posts) = tokio::sync::mpsc::unbounded_channel();
    let hook =
        host(axum::Router::new().route("/", post(async move |body: String| drop(post_to.send(body))))).await;
    let agent = serve_with(EngineOptions::default(), |server| server.webhooks(["127.0.0.1".into()])).await;
    let config = json!({ "url": format!("http://{hook}/"), "token": "word" });

    agent.rpc("tasks/send", send("set", "ask")).await;
    let set = json!({ "id": "set", "pushNotificationConfig": config });
    assert_eq!(agent.rpc("tasks/pushNotification/set", set.clone()).await["result"], set);
    assert_eq!(agent.rpc("tasks/pushNotification/get", json!({ "id": "set" })).await["result"], set);
    let mut with_webhook = send("sent", "bytes 3");
    with_webhook["pushNotification"] = config;

    for (params, text) in [(send("set", "Oslo"), "receipt 1.\n\nOff to Oslo"), (with_webhook, "xxx")] {
        agent.rpc("tasks/send", params.clone()).await;
        let mut answer = Answer::default();
        while answer.state() != TaskState::Completed {
            let body = posts.recv().await.unwrap();
            assert!(!body.contains("\"kind\""), "{body}");
            answer.apply(read_notification(&body).unwrap());
        }
        assert_eq!(
            (answer.task().unwrap().0.as_str(), answer.text()),
            (params["id"].as_str().unwrap(), text)
        );
    }
}

#[tokio::test]
async fn our_client_keeps_its_conversation_though_no_event_names_one() {
    let client = serve().await.client(Generation::V0_1).await;
    let asked = ask(&client, "ask").await;
    assert_eq!((asked.state(), asked.status().text()), (TaskState::InputRequired, "Which city?".into()));
    let done = client.call(reply_to(&asked, "Oslo")).finish().await.unwrap();
    assert_eq!(done.text(), "receipt 1.\n\nOff to Oslo");
    let next = Message { context_id: asked.context().cloned(), ..Message::user("recall") };
    assert_eq!(client.call(next).finish().await.unwrap().text(), "ask;");
}

#[tokio::test]
async fn a_request_that_is_sent_again_does_not_answer_its_own_question() {
    let (client, message) = (serve().await.client(Generation::V0_1).await, Message::user("ask"));
    for _ in 0..2 {
        assert_eq!(client.call(message.clone()).finish().await.unwrap().state(), TaskState::InputRequired);
    }
}

/// Its status events leave out `final`, and its subscription skips what came before.
async fn early_agent(streaming: bool, unknown: i64) -> Foreign {
    let status = |state| json!({ "id": "t", "status": { "state": state } });
    let chunk = |artifact| json!({ "id": "t", "artifact": artifact });
    let task = |state, artifacts| json!({ "id": "t", "sessionId": "s", "status": { "state": state }, "artifacts": artifacts });
    foreign(streaming, move |method, before| match (method, before) {
        ("tasks/sendSubscribe", _) => {
            foreign::stream(events(&[chunk(artifact(0, "abc")), status("completed")]))
        }
        ("tasks/resubscribe", _) => foreign::stream(events(&[status("working"), status("completed")])),
        ("tasks/get", 0) => result(task("working", vec![artifact(1, "a")])),
        ("tasks/send" | "tasks/get", _) => {
            result(task("completed", vec![artifact(1, "a"), artifact(0, "b"), artifact(0, "c")]))
        }
        _ => error(unknown),
    })
    .await
}

#[tokio::test]
async fn our_client_finds_out_once_that_an_agent_speaks_only_the_first_generation() {
    for (streaming, unknown, later, early) in [
        (true, -32600, "message/stream", "tasks/sendSubscribe"),
        (false, -32601, "message/send", "tasks/send"),
    ] {
        let agent = early_agent(streaming, unknown).await;
        let client = agent.client().await;
        for _ in 0..2 {
            let answer = ask(&client, "go").await;
            assert_eq!((answer.state(), answer.text()), (TaskState::Completed, "abc"));
        }
        assert_eq!(*agent.methods.lock(), [later, early, early]);
    }
}

#[tokio::test]
async fn a_fresh_client_attaches_to_an_early_task_and_misses_nothing() {
    let client = early_agent(true, -32601).await.client().await;
    let answer = client.attach("t".into()).finish().await.unwrap();
    assert_eq!((answer.text(), answer.context().unwrap().as_str()), ("abc", "s"));
    let events: Vec<_> = client.subscribe(&"t".into()).await.unwrap().try_collect().await.unwrap();
    assert!(matches!(events[..], [Event::Status { .. }, Event::Status { .. }]), "{events:?}");
}

#[tokio::test]
async fn one_refused_request_does_not_make_a_later_agent_an_early_one() {
    let agent = foreign(false, |method, before| match (method, before) {
        ("message/send", 0) => error(-32600),
        ("message/send", _) => result(foreign::message("hello")),
        _ => error(-32601),
    })
    .await;
    let client = agent.client().await;
    assert_eq!(refusal(client.send(&Message::user("go"), true).await), ErrorKind::InvalidRequest);
    assert_eq!(ask(&client, "go").await.text(), "hello");
}
