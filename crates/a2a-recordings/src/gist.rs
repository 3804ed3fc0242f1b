//! What a response says, in a form that two readings of it can be compared in.
//!
//! [`Gist::of_json`] reads it by key alone, and shares no code with a2a-core.

use a2a_core::client::Answer;
use a2a_core::{AgentCard, Content, Method, Webhook};
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::Checked;
use crate::exchange::{Exchange, find};

#[derive(Debug, PartialEq)]
pub(crate) enum Gist {
    /// With the JSON-RPC code.
    Refused(i64),
    Answer {
        state: String,
        text: String,
        question: String,
        attachments: Vec<Value>,
    },
    Card {
        name: String,
        skills: Vec<String>,
        streaming: bool,
        signatures: usize,
        schemes: usize,
    },
    Page {
        tasks: Vec<String>,
        total: usize,
        token: String,
    },
    /// The URLs, tokens and credentials.
    Webhooks([Vec<String>; 3]),
    Deleted,
}

impl Gist {
    /// With no method, the response is a card.
    pub(crate) fn of_json(method: Option<Method>, exchange: &Exchange) -> Checked<Self> {
        let documents = exchange.response.documents()?;
        if let Some(error) = documents.iter().find_map(|document| document.get("error")) {
            return Ok(Self::Refused(match strings(error, "reason").concat().as_str() {
                "TASK_NOT_FOUND" => -32001,
                "TASK_NOT_CANCELABLE" => -32002,
                _ => error["code"].as_i64().ok_or("an error with no code")?,
            }));
        }
        if exchange.response.status == 404 {
            return Ok(Self::Refused(-32001));
        }
        let results: Value = documents.iter().map(|it| it.get("result").unwrap_or(it).clone()).collect();
        let first = &results[0];
        let ids = |list: &Value| list.as_array().into_iter().flatten().map(|it| string(&it["id"])).collect();
        Ok(match method {
            None | Some(Method::ExtendedCard) => Self::Card {
                name: string(&first["name"]),
                skills: ids(&first["skills"]),
                streaming: first["capabilities"]["streaming"] == true,
                signatures: first["signatures"].as_array().map_or(0, Vec::len),
                schemes: first["securitySchemes"].as_object().map_or(0, |schemes| schemes.len()),
            },
            Some(Method::List) => Self::Page {
                tasks: ids(&first["tasks"]),
                total: first["totalSize"].as_u64().unwrap_or_default().try_into()?,
                token: string(&first["nextPageToken"]),
            },
            Some(Method::SetWebhook | Method::GetWebhook | Method::ListWebhooks) => {
                Self::Webhooks(["url", "token", "credentials"].map(|key| strings(first, key)))
            }
            Some(Method::DeleteWebhook) => Self::Deleted,
            Some(_) => Self::of_events(&results, exchange.request.is_legacy_rest()),
        })
    }

    pub(crate) fn of_events(events: &Value, is_legacy_rest: bool) -> Self {
        let Some(status) = find(events, "status").pop() else {
            let state = if find(events, "role").is_empty() { "unknown" } else { "completed" };
            return Self::answer(state, strings(events, "text").concat(), String::new(), Vec::new());
        };
        let state = string(&status["state"]).replace("TASK_STATE_", "").replace('_', "-").to_lowercase();
        let artifacts = json!(standing_chunks(events));
        let parts = find(&artifacts, "parts").into_iter().filter_map(Value::as_array).flatten();
        let attachments =
            parts.filter(|part| part.get("text").is_none()).map(|part| attachment(part, is_legacy_rest));
        let (text, question) = (strings(&artifacts, "text").concat(), strings(status, "text").concat());
        Self::answer(&state.replace("cancelled", "canceled"), text, question, attachments.collect())
    }

    pub(crate) fn of_answer(answer: &Answer) -> Self {
        let attachments = answer.attachments().map(|part| match &part.content {
            Content::Data(data) => as_floats(data),
            Content::Raw(bytes) => json!([part.filename, part.media_type, STANDARD.encode(bytes)]),
            Content::Url(url) | Content::Text(url) => json!([part.filename, part.media_type, url]),
        });
        let question = if answer.task().is_some() { answer.status().text() } else { String::new() };
        Self::answer(&answer.state().to_string(), answer.text().into(), question, attachments.collect())
    }

    pub(crate) fn of_card(card: &AgentCard) -> Self {
        Self::Card {
            name: card.profile.name.clone(),
            skills: card.profile.skills.iter().map(|skill| skill.id.clone()).collect(),
            streaming: card.streaming,
            signatures: card.signatures.len(),
            schemes: card.security.len(),
        }
    }

    pub(crate) fn of_webhooks(webhooks: &[Webhook]) -> Self {
        Self::Webhooks([
            webhooks.iter().map(|it| it.url.clone()).collect(),
            webhooks.iter().filter_map(|it| it.token.clone()).collect(),
            webhooks.iter().filter_map(|it| it.authentication.clone()?.credentials).collect(),
        ])
    }

    fn answer(state: &str, text: String, question: String, attachments: Vec<Value>) -> Self {
        Self::Answer { state: state.into(), text, question, attachments }
    }
}

/// A snapshot replaces all that came before, and a chunk that does not append replaces its artifact.
fn standing_chunks(events: &Value) -> Vec<&Value> {
    let mut chunks: Vec<&Value> = Vec::new();
    for event in events.as_array().map_or(std::slice::from_ref(events), Vec::as_slice) {
        if let Some(Value::Array(snapshot)) = find(event, "artifacts").pop() {
            chunks = snapshot.iter().collect();
        }
        let Some(chunk) = find(event, "artifact").pop() else { continue };
        if find(event, "append") != [&json!(true)] {
            chunks.retain(|earlier| ["artifactId", "index"].iter().any(|key| earlier[key] != chunk[key]));
        }
        chunks.push(chunk);
    }
    chunks
}

fn attachment(part: &Value, is_legacy_rest: bool) -> Value {
    if let Some(data) = part.get("data") {
        return as_floats(if is_legacy_rest { &data["data"] } else { data });
    }
    let under = |keys: &[&str]| keys.iter().flat_map(|key| strings(part, key)).collect::<String>();
    let decoded = STANDARD.decode(under(&["fileWithBytes"])).unwrap_or_default();
    let content = under(&["raw", "bytes", "url", "uri", "fileWithUri"]) + &String::from_utf8_lossy(&decoded);
    json!([under(&["filename", "name"]), under(&["mediaType", "mimeType"]), content])
}

/// The Python SDK writes `1` as `1.0`.
fn as_floats(data: &Value) -> Value {
    match data {
        Value::Number(number) => number.as_f64().into(),
        Value::Object(fields) => fields.iter().map(|(key, value)| (key, as_floats(value))).collect(),
        other => other.clone(),
    }
}

fn string(json: &Value) -> String {
    json.as_str().unwrap_or_default().into()
}

pub(crate) fn strings(json: &Value, key: &str) -> Vec<String> {
    find(json, key).into_iter().filter_map(Value::as_str).map(Into::into).collect()
}
