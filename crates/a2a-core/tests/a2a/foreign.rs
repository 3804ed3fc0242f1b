//! Someone else's agent: a card, and scripted replies in 0.3 JSON.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::agent::listen;

pub(crate) struct Foreign {
    pub address: SocketAddr,
    pub methods: Arc<Mutex<Vec<String>>>,
}

/// `script` gets the method and how often it has been called before.
pub(crate) async fn foreign(
    streaming: bool,
    script: impl Fn(&str, usize) -> Response + Send + Sync + 'static,
) -> Foreign {
    let methods = Arc::new(Mutex::new(Vec::<String>::new()));
    let (seen, script) = (methods.clone(), Arc::new(script));
    let rpc = async move |Json(request): Json<Value>| {
        let method = request["method"].as_str().unwrap();
        let before = seen.lock().iter().filter(|earlier| *earlier == method).count();
        seen.lock().push(method.into());
        script(method, before)
    };
    let card = json!({ "name": "Foreign", "url": "/", "capabilities": { "streaming": streaming } });
    let routes = Router::new().route("/", post(rpc)).route("/.well-known/agent.json", get(Json(card)));
    Foreign { address: host(routes).await, methods }
}

pub(crate) async fn host(routes: Router) -> SocketAddr {
    let (listener, address) = listen().await;
    tokio::spawn(axum::serve(listener, routes).into_future());
    address
}

impl Foreign {
    pub(crate) async fn client(&self) -> a2a_core::Client {
        a2a_core::Client::connect(&self.address.to_string()).await.unwrap()
    }
}

fn envelope(result: &Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": 1, "result": result })
}

pub(crate) fn result(result: Value) -> Response {
    Json(envelope(&result)).into_response()
}

pub(crate) fn error(code: i64) -> Response {
    Json(json!({ "jsonrpc": "2.0", "id": 1, "error": { "code": code, "message": "no" } })).into_response()
}

pub(crate) fn events(results: &[Value]) -> String {
    results.iter().map(|result| format!("data: {}\r\n\r\n", envelope(result))).collect()
}

pub(crate) fn stream(body: impl Into<axum::body::Body>) -> Response {
    ([("content-type", "text/event-stream; charset=utf-8")], body.into()).into_response()
}

pub(crate) fn artifact(id: &str, text: &str) -> Value {
    json!({ "artifactId": id, "parts": [{ "kind": "text", "text": text }] })
}

pub(crate) fn chunk(artifact: Value, append: bool) -> Value {
    json!({ "kind": "artifact-update", "taskId": "t", "contextId": "c", "append": append, "artifact": artifact })
}

pub(crate) fn message(text: &str) -> Value {
    json!({ "kind": "message", "messageId": "m", "role": "agent", "parts": [{ "kind": "text", "text": text }] })
}

pub(crate) fn status(state: &str, text: Option<&str>) -> Value {
    let status = json!({ "state": state, "message": text.map(message), "timestamp": "2027-01-02T03:04:05" });
    json!({ "kind": "status-update", "taskId": "t", "contextId": "c", "status": status })
}

pub(crate) fn task(state: &str, artifacts: &[Value]) -> Value {
    json!({ "kind": "task", "id": "t", "contextId": "c", "status": { "state": state }, "artifacts": artifacts })
}
