//! The floor: an axum handler that parses the request and writes the events, and keeps nothing.

use axum::http::StatusCode;
use axum::response::sse::{Event, Sse};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router, routing};
use futures::{Stream, StreamExt};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use uuid::Uuid;

use crate::script::{Script, USAGE};

pub fn router() -> Router {
    Router::new().route("/", routing::post(answer))
}

async fn answer(Json(Request { id, method, params }): Json<Request>) -> Response {
    let Some(script) = params.message.parts.first().and_then(|part| Script::parse(&part.text)) else {
        return (StatusCode::BAD_REQUEST, USAGE).into_response();
    };
    let call = Call { id, task: Uuid::new_v4().to_string(), context: Uuid::new_v4().to_string() };
    if method == "SendStreamingMessage" {
        return Sse::new(events(call, params.message, script)).into_response();
    }
    let parts: Vec<_> = script.play().map(|chunk| Part { text: chunk.text }).collect().await;
    let artifacts = [Artifact { artifact_id: "answer", parts: &parts }];
    Json(call.reply(call.task("TASK_STATE_COMPLETED", &params.message, &artifacts))).into_response()
}

fn events(call: Call, message: Message, script: Script) -> impl Stream<Item = Result<Event, axum::Error>> {
    async_stream::stream! {
        yield call.event(call.task("TASK_STATE_SUBMITTED", &message, &[]));
        yield call.event(call.status("TASK_STATE_WORKING"));
        for await chunk in script.play() {
            yield call.event(Payload::ArtifactUpdate {
                task_id: &call.task,
                context_id: &call.context,
                artifact: Artifact { artifact_id: "answer", parts: &[Part { text: chunk.text }] },
                append: chunk.number > 0,
                last_chunk: chunk.is_last,
            });
        }
        yield call.event(call.status("TASK_STATE_COMPLETED"));
    }
}

struct Call {
    id: Value,
    task: String,
    context: String,
}

impl Call {
    fn task<'a>(&'a self, state: &'a str, message: &'a Message, artifacts: &'a [Artifact]) -> Payload<'a> {
        let status = Status { state };
        Payload::Task { id: &self.task, context_id: &self.context, status, artifacts, history: [message] }
    }

    fn status<'a>(&'a self, state: &'a str) -> Payload<'a> {
        Payload::StatusUpdate { task_id: &self.task, context_id: &self.context, status: Status { state } }
    }

    fn reply<'a>(&'a self, result: Payload<'a>) -> Reply<'a> {
        Reply { jsonrpc: "2.0", id: &self.id, result }
    }

    fn event(&self, result: Payload) -> Result<Event, axum::Error> {
        // Quicker than `json_data`, which looks for line ends in every fragment that serde writes.
        Ok(Event::default().data(serde_json::to_string(&self.reply(result)).map_err(axum::Error::new)?))
    }
}

#[derive(Deserialize)]
struct Request {
    id: Value,
    method: String,
    params: Params,
}

#[derive(Deserialize)]
struct Params {
    message: Message,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct Message {
    message_id: String,
    role: String,
    parts: Vec<Part>,
}

#[derive(Deserialize, Serialize)]
struct Part {
    text: String,
}

#[derive(Serialize)]
struct Reply<'a> {
    jsonrpc: &'a str,
    id: &'a Value,
    result: Payload<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Payload<'a> {
    Task {
        id: &'a str,
        context_id: &'a str,
        status: Status<'a>,
        artifacts: &'a [Artifact<'a>],
        history: [&'a Message; 1],
    },
    StatusUpdate {
        task_id: &'a str,
        context_id: &'a str,
        status: Status<'a>,
    },
    ArtifactUpdate {
        task_id: &'a str,
        context_id: &'a str,
        artifact: Artifact<'a>,
        append: bool,
        last_chunk: bool,
    },
}

#[derive(Serialize)]
struct Status<'a> {
    state: &'a str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Artifact<'a> {
    artifact_id: &'a str,
    parts: &'a [Part],
}
