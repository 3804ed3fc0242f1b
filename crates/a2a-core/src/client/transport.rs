//! The bindings as a client speaks them: JSON parameters in, JSON results out.

use std::sync::atomic::{AtomicBool, Ordering};

use async_trait::async_trait;
use futures::StreamExt;
use futures::stream::BoxStream;
use reqwest::header::HeaderMap;
use serde_json::Value;
use url::Url;

use super::{ClientError, http};
use crate::error::ErrorKind;
use crate::wire::{Generation, Method, early, jsonrpc, rest};

/// The JSON of a call's result, or of each event in its stream.
pub type Results = BoxStream<'static, Result<String, ClientError>>;

#[async_trait]
pub trait Transport: Send + Sync {
    async fn call(&self, method: Method, params: Value, headers: HeaderMap) -> Result<Results, ClientError>;
}

/// Makes the [`Transport`] of one more 1.0 binding.
pub trait Connector: Send + Sync {
    /// Its name on cards.
    fn binding(&self) -> &str;

    /// A card's `host:port` comes here as a URL, with the scheme that the card was fetched by.
    fn connect(&self, endpoint: &Url) -> Result<Box<dyn Transport>, ClientError>;
}

pub(super) struct JsonRpc {
    pub http: reqwest::Client,
    pub endpoint: Url,
    pub generation: Generation,
    /// The card has no version, so it may be from 0.1 or from early 0.2.
    pub may_be_early: bool,
    pub is_early: AtomicBool,
}

pub(super) struct Rest {
    pub http: reqwest::Client,
    pub endpoint: Url,
}

#[async_trait]
impl Transport for JsonRpc {
    async fn call(&self, method: Method, params: Value, headers: HeaderMap) -> Result<Results, ClientError> {
        if !self.is_early.load(Ordering::Relaxed) {
            if !self.may_be_early {
                return self.post(method, self.generation, params, headers).await;
            }
            let is_only_later =
                method.name(Generation::V0_1).is_some_and(|name| Some(name) != method.name(self.generation));
            match self.post(method, self.generation, params.clone(), headers.clone()).await {
                Err(ClientError::Refused(refusal))
                    if is_only_later
                        && matches!(refusal.kind, ErrorKind::MethodNotFound | ErrorKind::InvalidRequest) =>
                {
                    self.is_early.store(true, Ordering::Relaxed);
                }
                // A call that both generations share may have been answered in 0.1.
                results => return results.map(from_early),
            }
        }
        self.post(method, Generation::V0_1, early::write_params(method, &params), headers)
            .await
            .map(from_early)
    }
}

impl JsonRpc {
    async fn post(
        &self,
        method: Method,
        generation: Generation,
        params: Value,
        headers: HeaderMap,
    ) -> Result<Results, ClientError> {
        let lacks = || {
            ErrorKind::UnsupportedOperation.because(format!("A2A {} has no such call", generation.version()))
        };
        let body = jsonrpc::request(method.name(generation).ok_or_else(lacks)?, params);
        let request = self.http.post(self.endpoint.clone()).headers(headers).json(&body);
        http::results(request, &self.endpoint, method, open_envelope).await
    }
}

fn open_envelope(json: String) -> Result<String, ClientError> {
    match serde_json::from_str(&json).map_err(ClientError::unreadable)? {
        jsonrpc::Response { error: Some(error), .. } => Err(ClientError::Refused(error.into())),
        jsonrpc::Response { result: Some(result), .. } => Ok(result.get().to_owned()),
        jsonrpc::Response { jsonrpc: Some(_), .. } => Ok("null".into()),
        _ => Err(ClientError::unreadable("it has neither a result nor an error")),
    }
}

/// Results of 0.2 and later have a `kind`, a `taskId` or a `contextId`, and are left as they are.
fn from_early(results: Results) -> Results {
    let translate = |json: String| {
        let result: Value = serde_json::from_str(&json).map_err(ClientError::unreadable)?;
        let is_later = ["kind", "taskId", "contextId"].iter().any(|key| result.get(key).is_some());
        Ok(if is_later || result.get("id").is_none() { json } else { early::read_result(result).to_string() })
    };
    results.map(move |json| json.and_then(translate)).boxed()
}

#[async_trait]
impl Transport for Rest {
    async fn call(&self, method: Method, params: Value, headers: HeaderMap) -> Result<Results, ClientError> {
        let (verb, url, body) = rest::request(&self.endpoint, method, params);
        let request = self.http.request(verb.parse().expect("an HTTP verb"), url).headers(headers);
        let request = body.iter().fold(request, reqwest::RequestBuilder::json);
        let open = |json: String| match rest::read_failure(&json) {
            Some(error) => Err(error.into()),
            None if json.trim().is_empty() => Ok("{}".into()),
            None => Ok(json),
        };
        http::results(request, &self.endpoint, method, open).await
    }
}
