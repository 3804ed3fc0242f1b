//! Details that callers depend on, the A2A project's compatibility kit among them.

use a2a_core::*;
use serde_json::{Value, json};

use crate::agent::*;

#[tokio::test]
async fn a_refused_stream_is_an_event_before_1_0_and_plain_json_since() {
    let agent = serve().await;
    let (nobody, empty) = (json!({ "id": "nobody" }), json!({ "message": Message::new(Role::User, vec![]) }));
    let early = json!({ "id": "mine", "message": { "role": "user", "parts": [] } });
    for (method, params, code, is_event) in [
        ("tasks/sendSubscribe", &early, -32602, true),
        ("message/stream", &empty, -32602, true),
        ("tasks/resubscribe", &nobody, -32001, true),
        ("tasks/get", &nobody, -32001, false),
        ("SendStreamingMessage", &empty, -32602, false),
        ("SubscribeToTask", &nobody, -32001, false),
    ] {
        let response = agent.post().json(&request(method, params.clone())).send().await.unwrap();
        let (media_type, before, after) =
            if is_event { ("text/event-stream", "data: ", "\n\n") } else { ("application/json", "", "") };
        assert_eq!(response.headers()["content-type"], media_type, "{method}");
        let body = response.text().await.unwrap();
        let json = body.strip_prefix(before).and_then(|rest| rest.strip_suffix(after)).expect(method);
        let refusal: Value = serde_json::from_str(json).unwrap();
        assert_eq!((&refusal["error"]["code"], &refusal["id"]), (&json!(code), &json!(7)), "{method}");
    }
}

#[tokio::test]
async fn our_client_reads_a_refused_stream_in_either_form() {
    let agent = serve().await;
    for generation in GENERATIONS {
        let call = agent.client(generation).await.call(Message::new(Role::User, vec![]));
        assert_eq!(refusal(call.finish().await), ErrorKind::InvalidParams);
    }
}

#[tokio::test]
async fn an_escaped_colon_starts_a_verb_only_in_a_post() {
    let agent = serve().await;
    let waiting = ask(&agent.client(Generation::V1).await, "ask").await;
    let url = |verb| format!("http://{}/tasks/{}%3A{verb}", agent.address, waiting.task().unwrap().0);
    let http = http().build().unwrap();
    assert_eq!(http.get(url("subscribe")).send().await.unwrap().status(), 404);
    let canceled: Value = http.post(url("cancel")).send().await.unwrap().json().await.unwrap();
    assert_eq!(canceled["status"]["state"], "TASK_STATE_CANCELED");
}

#[tokio::test]
async fn a_missing_task_is_refused_in_the_words_of_the_specification() {
    let refusal = serve().await.rpc("tasks/get", json!({ "id": "nobody" })).await;
    assert_eq!(refusal["error"]["message"], "task not found");
}

#[tokio::test]
async fn a_direct_reply_is_a_completed_task_in_0_1() {
    let agent = serve().await;
    let message = json!({ "role": "user", "parts": [{ "type": "text", "text": "hello" }] });
    for (method, params) in
        [("tasks/send", json!({ "id": "t", "message": message })), ("tasks/get", json!({ "id": "t" }))]
    {
        let status = &agent.rpc(method, params).await["result"]["status"];
        assert_eq!([&status["state"], &status["message"]["parts"][0]["text"]], ["completed", "こんにちは"]);
    }
    assert_eq!(agent.paid(), 0);
}

/// Gives 40 MiB, and saves as many as it is told to.
struct Hoarder;

impl AgentExecutor for Hoarder {
    fn profile(&self) -> Profile {
        Profile::new("hoarder", "Saves a lot")
    }

    async fn execute(&self, turn: &Turn) -> Result<Outcome, Failure> {
        turn.save("work", &"x".repeat(turn.request().parse::<usize>()? * limits::MIB)).await?;
        turn.text("answer", "x".repeat(40 * limits::MIB));
        Ok(Outcome::Completed)
    }
}

#[tokio::test]
async fn saved_work_has_a_limit_of_its_own() {
    for (saved, state, text) in [
        ("40", TaskState::Completed, ""),
        ("65", TaskState::Failed, "the saved work is over the limit of 64 MiB for a task"),
    ] {
        let engine = Engine::new(Hoarder);
        let Ok(Sent::Task(follower)) = engine.send(&Caller::default(), Message::user(saved)).await else {
            panic!("no task was started")
        };
        let status = follower.settled().await.unwrap().status;
        assert_eq!((status.state, status.text().as_str()), (state, text));
    }
}
