//! The record of what a stand-in was asked.

use std::time::Instant;

use axum::http::{HeaderMap, request::Parts};
use serde_json::Value;
use tokio::sync::watch;

/// Where the protocols keep conversation text, with the system prompt first and the newest turn last.
const TEXT_FIELDS: [&str; 16] = [
    "chatRequest",
    "system",
    "systemInstruction",
    "preambleOverride",
    "chatHistory",
    "messages",
    "contents",
    "message",
    "content",
    "parts",
    "text",
    "functionResponse",
    "response",
    "toolResults",
    "outputs",
    "output",
];

/// One request that a stand-in received.
#[derive(Clone, Debug)]
pub struct Request {
    /// The path and the query.
    pub target: String,
    pub headers: HeaderMap,
    pub body: String,
    /// The system prompt and every turn and tool result, in order, joined by line breaks.
    pub prompt: String,
    pub received: Instant,
    /// The caller closed the connection while there was more to send.
    pub closed_early: bool,
}

pub(crate) type Ledger = watch::Sender<Vec<Request>>;

impl Request {
    pub(crate) fn new(head: Parts, body: String) -> Self {
        let prompt = texts_in(&serde_json::from_str(&body).unwrap_or_default()).join("\n");
        let target = head.uri.to_string();
        Self { target, headers: head.headers, body, prompt, received: Instant::now(), closed_early: false }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// The body, or null if it is not JSON.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_default()
    }
}

fn texts_in(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(texts_in).collect(),
        Value::Object(fields) => {
            TEXT_FIELDS.iter().filter_map(|&name| fields.get(name)).flat_map(texts_in).collect()
        }
        _ => Vec::new(),
    }
}

/// Travels with a response body, and marks its request if the body is dropped before its end.
pub(crate) struct CloseWatch {
    ledger: Ledger,
    index: usize,
    played_out: bool,
}

impl CloseWatch {
    pub(crate) fn record(ledger: &Ledger, request: Request) -> Self {
        let mut index = 0;
        ledger.send_modify(|requests| {
            index = requests.len();
            requests.push(request);
        });
        Self { ledger: ledger.clone(), index, played_out: false }
    }

    pub(crate) fn played_out(mut self) {
        self.played_out = true;
    }
}

impl Drop for CloseWatch {
    fn drop(&mut self) {
        self.ledger.send_modify(|requests| requests[self.index].closed_early = !self.played_out);
    }
}
