//! JSON-RPC's envelopes.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::Generation;
use super::read::or_default;
use crate::error::{Error, ErrorKind};

#[derive(Deserialize)]
pub(crate) struct Request<'a> {
    pub jsonrpc: Option<String>,
    /// Kept as it was written, since it must come back unchanged.
    #[serde(borrow)]
    pub id: Option<&'a RawValue>,
    pub method: Option<String>,
    #[serde(borrow)]
    pub params: Option<&'a RawValue>,
}

#[derive(Serialize)]
pub(crate) struct Success<'a, T> {
    jsonrpc: &'static str,
    id: Option<&'a RawValue>,
    result: T,
}

#[derive(Serialize)]
pub(crate) struct Failure<'a> {
    jsonrpc: &'static str,
    id: Option<&'a RawValue>,
    error: Value,
}

/// A response as a client reads it. A result may be `null`.
#[derive(Deserialize)]
pub(crate) struct Response<'a> {
    pub jsonrpc: Option<serde::de::IgnoredAny>,
    #[serde(borrow)]
    pub result: Option<&'a RawValue>,
    pub error: Option<ResponseError>,
}

#[derive(Deserialize)]
pub(crate) struct ResponseError {
    code: i64,
    #[serde(default, deserialize_with = "or_default")]
    message: String,
    #[serde(default)]
    data: Value,
}

pub(crate) fn request(method: &str, params: Value) -> Value {
    let mut request = json!({ "jsonrpc": "2.0", "id": uuid::Uuid::new_v4().to_string(), "method": method });
    request["params"] = params;
    request
}

pub(crate) fn success<T>(id: Option<&RawValue>, result: T) -> Success<'_, T> {
    Success { jsonrpc: "2.0", id, result }
}

pub(crate) fn failure<'a>(id: Option<&'a RawValue>, generation: Generation, error: &Error) -> Failure<'a> {
    let mut body = json!({ "code": error.kind.spelling().json_rpc, "message": error.message });
    let details = error.kind.details();
    if !details.is_empty() && (generation == Generation::V1 || error.kind == ErrorKind::Unavailable) {
        body["data"] = details.into();
    }
    Failure { jsonrpc: "2.0", id, error: body }
}

impl From<ResponseError> for Error {
    fn from(ResponseError { code, message, data }: ResponseError) -> Self {
        let kind = ErrorKind::from_details(&data).or(ErrorKind::spelled(|it| it.json_rpc == code));
        kind.unwrap_or(ErrorKind::Other(code)).because(message)
    }
}
