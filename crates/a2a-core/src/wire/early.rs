//! A2A 0.1, as a translation to and from 0.3's JSON.
//!
//! In 0.1 the client names the task, a session is a context, an artifact goes by its index, and
//! messages have no ids.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::Method;
use crate::model::{Caller, MessageId, Metadata, TaskId};

const SEPARATOR: char = '~';

/// The id that a server keeps a client-named task under, so that callers and agents never collide.
pub(crate) fn inner_id(agent: &str, caller: &Caller, named: &str) -> TaskId {
    let owner = hex::encode(&Sha256::digest(json!([agent, caller]).to_string())[..12]);
    format!("{owner}{SEPARATOR}{named}").into()
}

fn outer_id(inner: &Value) -> Value {
    inner.as_str().map(|id| id.split_once(SEPARATOR).map_or(id, |(_, named)| named)).into()
}

/// A server's side: 0.1 parameters as 0.3 ones.
pub(crate) fn read_params(method: Method, params: &Value, id: &TaskId) -> Value {
    match method {
        Method::Send | Method::Stream => {
            let mut message = params["message"].as_object().cloned().unwrap_or_default();
            message.extend(fields([
                ("messageId", json!(MessageId::random())),
                ("taskId", json!(id)),
                ("contextId", params["sessionId"].clone()),
            ]));
            let configuration = json!({ "historyLength": params["historyLength"], "pushNotificationConfig": params["pushNotification"] });
            json!({ "message": message, "configuration": configuration })
        }
        _ => {
            json!({ "id": id, "taskId": id, "historyLength": params["historyLength"], "pushNotificationConfig": params["pushNotificationConfig"] })
        }
    }
}

/// A client's side: 0.3 parameters as 0.1 ones. A new task is named after its first message.
pub(crate) fn write_params(method: Method, params: &Value) -> Value {
    let message = &params["message"];
    match method {
        Method::Send | Method::Stream => {
            let id = message.get("taskId").unwrap_or(&message["messageId"]);
            fields([
                ("id", id.clone()),
                ("sessionId", message.get("contextId").unwrap_or(id).clone()),
                ("message", write_message(message)),
                ("pushNotification", write_webhook(&params["configuration"]["pushNotificationConfig"])),
            ])
        }
        _ => fields([
            ("id", params.get("id").unwrap_or(&params["taskId"]).clone()),
            ("historyLength", params["historyLength"].clone()),
            ("pushNotificationConfig", write_webhook(&params["pushNotificationConfig"])),
        ]),
    }
    .into()
}

/// A client's side: a 0.1 result as a 0.3 one.
pub(crate) fn read_result(mut result: Value) -> Value {
    let name_artifact = |artifact: &mut Value, position: u64| {
        let index = artifact["index"].as_u64().unwrap_or_default();
        if let Some(artifact) = artifact.as_object_mut() {
            artifact.insert("artifactId".into(), index.max(position).to_string().into());
        }
    };
    let Some(object) = result.as_object_mut() else { return result };
    let id = object.get("id").cloned().unwrap_or_default();
    if let Some(artifact) = object.get_mut("artifact") {
        name_artifact(artifact, 0);
        return json!({ "taskId": id, "append": artifact["append"], "lastChunk": artifact["lastChunk"], "artifact": artifact });
    }
    if object.contains_key("final") || object.contains_key("pushNotificationConfig") {
        object.insert("taskId".into(), id);
    }
    let artifacts = object.get_mut("artifacts").and_then(Value::as_array_mut).into_iter().flatten();
    artifacts.zip(0..).for_each(|(artifact, position)| name_artifact(artifact, position));
    let session = object.remove("sessionId").unwrap_or_default();
    object.insert("contextId".into(), session);
    result
}

/// A server's side: 0.3 results as 0.1 ones. It remembers which index each artifact has.
#[derive(Default)]
pub(crate) struct Writer {
    artifacts: Vec<Value>,
}

impl Writer {
    pub(crate) fn result(&mut self, result: &Value) -> Value {
        let id = outer_id(result.get("taskId").unwrap_or(&result["id"]));
        let rest = match result["kind"].as_str() {
            Some("task") => fields([
                ("sessionId", result["contextId"].clone()),
                ("status", write_status(&result["status"])),
                ("artifacts", each(&result["artifacts"], |artifact| self.artifact(artifact).into())),
                ("history", each(&result["history"], write_message)),
                ("metadata", result["metadata"].clone()),
            ]),
            Some("status-update") => {
                fields([("status", write_status(&result["status"])), ("final", result["final"].clone())])
            }
            Some("artifact-update") => {
                let mut artifact = self.artifact(&result["artifact"]);
                artifact
                    .extend(fields(["append", "lastChunk"].map(|key| (key, (result[key] == true).into()))));
                fields([("artifact", artifact.into())])
            }
            _ => fields([("pushNotificationConfig", write_webhook(&result["pushNotificationConfig"]))]),
        };
        fields([("id", id)]).into_iter().chain(rest).collect()
    }

    fn artifact(&mut self, artifact: &Value) -> Metadata {
        let id = &artifact["artifactId"];
        let index = self.artifacts.iter().position(|known| known == id).unwrap_or_else(|| {
            self.artifacts.push(id.clone());
            self.artifacts.len() - 1
        });
        let mut written = pick(artifact, &["name", "description", "metadata"]);
        written.extend(fields([("parts", each(&artifact["parts"], write_part)), ("index", index.into())]));
        written
    }
}

fn write_status(status: &Value) -> Value {
    let state = match status["state"].as_str() {
        Some("rejected") => Some("failed"),
        Some("auth-required") => Some("input-required"),
        state => state,
    };
    fields([
        ("state", state.into()),
        ("message", write_message(&status["message"])),
        ("timestamp", status["timestamp"].clone()),
    ])
    .into()
}

fn write_message(message: &Value) -> Value {
    let mut written = pick(message, &["role", "metadata"]);
    written.insert("parts".into(), each(&message["parts"], write_part));
    if message.is_null() { Value::Null } else { written.into() }
}

fn write_part(part: &Value) -> Value {
    let mut written = pick(part, &["text", "data", "file", "metadata"]);
    written.insert("type".into(), part["kind"].clone());
    written.into()
}

fn write_webhook(webhook: &Value) -> Value {
    if webhook.is_null() { Value::Null } else { pick(webhook, &["url", "token", "authentication"]).into() }
}

fn each(list: &Value, write: impl FnMut(&Value) -> Value) -> Value {
    list.as_array().map(|list| list.iter().map(write).collect::<Vec<_>>()).into()
}

fn pick(object: &Value, keys: &[&'static str]) -> Metadata {
    fields(keys.iter().map(|&key| (key, object[key].clone())))
}

/// An object without its null fields.
fn fields(fields: impl IntoIterator<Item = (&'static str, Value)>) -> Metadata {
    fields
        .into_iter()
        .filter(|(_, value)| !value.is_null())
        .map(|(key, value)| (key.to_owned(), value))
        .collect()
}
