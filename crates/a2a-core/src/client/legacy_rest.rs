//! 0.3's REST dialect, as a translation from and to 0.3's JSON-RPC parameters and results.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use url::Url;

use super::ClientError;
use crate::error::ErrorKind;
use crate::wire::{Method, rest};

/// The verb, URL and body of a call. The paths are 1.0's, under `/v1`.
pub(super) fn request(base: &Url, method: Method, mut params: Value) -> (&'static str, Url, Option<Value>) {
    let task = params.get("taskId").unwrap_or(&params["id"]).clone();
    let name = format!("tasks/{}", task.as_str().unwrap_or_default());
    let (mut in_url, body) = match method {
        Method::Send | Method::Stream => (json!({}), Some(write_send(params))),
        Method::Cancel => (params, Some(json!({ "name": name }))),
        Method::SetWebhook => {
            let webhook = params["pushNotificationConfig"].take();
            let id = webhook["id"].as_str().unwrap_or("default");
            let config = json!({ "name": format!("{name}/pushNotificationConfigs/{id}"), "pushNotificationConfig": webhook });
            (json!({ "taskId": task }), Some(json!({ "parent": name, "configId": id, "config": config })))
        }
        Method::ListWebhooks => (json!({ "taskId": task }), None),
        Method::GetWebhook | Method::DeleteWebhook => {
            (json!({ "taskId": task, "id": params["pushNotificationConfigId"] }), None)
        }
        _ => (params, None),
    };
    // The version stands where 1.0 has a tenant.
    in_url["tenant"] = "v1".into();
    let (verb, url, _) = rest::request(base, method, in_url);
    match method {
        Method::Subscribe => ("GET", url, None),
        Method::ExtendedCard => (verb, url.join("card").unwrap_or(url), None),
        _ => (verb, url, body),
    }
}

pub(super) fn open(json: String) -> Result<String, ClientError> {
    let mut result = serde_json::from_str(&super::rest::open(json)?).map_err(ClientError::unreadable)?;
    read(&mut result);
    Ok(result.to_string())
}

/// An error has only a message, so its status and the call have to tell its kind.
pub(super) fn refusal(method: Method, error: ClientError) -> ClientError {
    let ClientError::Http { status, detail, .. } = &error else { return error };
    let body: Value = serde_json::from_str(detail.trim_start_matches(": ")).unwrap_or_default();
    let kind = match (status, method) {
        (404, _) => ErrorKind::TaskNotFound,
        (409, Method::Cancel) => ErrorKind::TaskNotCancelable,
        (400 | 422, _) => ErrorKind::InvalidParams,
        (415, _) => ErrorKind::ContentTypeNotSupported,
        (501, _) => ErrorKind::UnsupportedOperation,
        _ => return error,
    };
    body["message"].as_str().map_or(error, |message| kind.because(message).into())
}

fn write_send(mut params: Value) -> Value {
    rename(&mut params["configuration"], "pushNotificationConfig", "pushNotification");
    let message = &mut params["message"];
    message["role"] = if message["role"] == "agent" { "ROLE_AGENT" } else { "ROLE_USER" }.into();
    for part in message["parts"].as_array_mut().into_iter().flatten() {
        remove(part, "kind");
        if let Some(data) = part.get_mut("data") {
            *data = json!({ "data": data.take() });
        }
        if let Some(file) = part.get_mut("file") {
            rename(file, "uri", "fileWithUri");
            // The Python SDK, whose dialect this is, encodes the bytes twice.
            if let Some(Value::String(once)) = remove(file, "bytes") {
                file["fileWithBytes"] = STANDARD.encode(once).into();
            }
        }
    }
    rename(message, "parts", "content");
    // Protobuf parsers refuse the fields that they do not know.
    remove(message, "kind");
    remove(message, "referenceTaskIds");
    params
}

fn read(json: &mut Value) {
    rename(json, "content", "parts");
    match json {
        Value::Array(items) => items.iter_mut().for_each(read),
        Value::Object(fields) => fields.iter_mut().for_each(|(key, value)| match key.as_str() {
            "parts" => value.as_array_mut().into_iter().flatten().for_each(read_part),
            "metadata" | "capabilities" | "securitySchemes" => {}
            _ => read(value),
        }),
        _ => {}
    }
}

fn read_part(part: &mut Value) {
    if let Some(data) = part.get_mut("data") {
        *data = remove(data, "data").unwrap_or_else(|| json!({}));
    }
    let Some(file) = part.get_mut("file") else { return };
    rename(file, "fileWithUri", "uri");
    if let Some(Value::String(written)) = remove(file, "fileWithBytes") {
        let once = STANDARD.decode(&written).ok().filter(|once| STANDARD.decode(once).is_ok());
        file["bytes"] = once.and_then(|once| String::from_utf8(once).ok()).unwrap_or(written).into();
    }
}

fn remove(object: &mut Value, key: &str) -> Option<Value> {
    object.as_object_mut()?.remove(key)
}

fn rename(object: &mut Value, from: &str, to: &str) {
    if let Some(value) = remove(object, from) {
        object[to] = value;
    }
}
