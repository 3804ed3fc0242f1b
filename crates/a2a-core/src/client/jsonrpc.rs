//! JSON-RPC in every generation, and finding out that an agent speaks only 0.1.

use std::sync::atomic::{AtomicBool, Ordering};

use async_trait::async_trait;
use futures::{StreamExt, stream};
use reqwest::header::HeaderMap;
use serde_json::Value;
use url::Url;

use super::{ClientError, Results, Transport, http, rest};
use crate::error::ErrorKind;
use crate::wire::{Generation, Method, early, jsonrpc};

/// Where 0.2 has the extended card, beside the endpoint.
const EXTENDED_CARD_PATH: &str = "agent/authenticatedExtendedCard";

pub(super) struct JsonRpc {
    pub http: reqwest::Client,
    pub endpoint: Url,
    pub generation: Generation,
    /// The card has no version, so it may be from 0.1 or from early 0.2.
    pub may_be_early: bool,
    pub is_early: AtomicBool,
}

#[async_trait]
impl Transport for JsonRpc {
    async fn call(&self, method: Method, params: Value, headers: HeaderMap) -> Result<Results, ClientError> {
        if self.is_early.load(Ordering::Relaxed) {
            self.post_early(method, &params, headers).await
        } else if method == Method::ExtendedCard && self.generation == Generation::V0_3 {
            self.extended_card(params, headers).await
        } else if self.may_be_early {
            self.try_both(method, params, headers).await
        } else {
            self.post(method, self.generation, params, headers).await
        }
    }
}

impl JsonRpc {
    async fn try_both(
        &self,
        method: Method,
        params: Value,
        headers: HeaderMap,
    ) -> Result<Results, ClientError> {
        let later = self.post(method, self.generation, params.clone(), headers.clone()).await;
        if method.name(Generation::V0_1).is_none_or(|name| Some(name) == method.name(self.generation)) {
            // A call that both generations share may have been answered in 0.1.
            return later.map(|results| from_early(method, results, Value::Null));
        }
        let later = opened(later).await;
        if !is_unknown_call(&later) {
            return later;
        }
        let early = opened(self.post_early(method, &params, headers).await).await;
        if is_unknown_call(&early) {
            return later;
        }
        // Only an answer is proof: a later agent may have refused this one call for another reason.
        self.is_early.fetch_or(early.is_ok(), Ordering::Relaxed);
        early
    }

    async fn extended_card(&self, params: Value, headers: HeaderMap) -> Result<Results, ClientError> {
        let method = Method::ExtendedCard;
        match (
            self.post(method, self.generation, params, headers.clone()).await,
            self.endpoint.join(EXTENDED_CARD_PATH),
        ) {
            (called, Ok(url)) if is_unknown_call(&called) => {
                match http::results(self.http.get(url.clone()).headers(headers), &url, method, rest::open)
                    .await
                {
                    Err(ClientError::Http { status: 404, .. }) => called,
                    fetched => fetched,
                }
            }
            (called, _) => called,
        }
    }

    async fn post_early(
        &self,
        method: Method,
        params: &Value,
        headers: HeaderMap,
    ) -> Result<Results, ClientError> {
        let params = early::write_params(method, params);
        let session = params["sessionId"].clone();
        Ok(from_early(method, self.post(method, Generation::V0_1, params, headers).await?, session))
    }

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

/// Waits for the first result, since a refusal may come as a stream's first event.
async fn opened(results: Result<Results, ClientError>) -> Result<Results, ClientError> {
    let (first, rest) = results?.into_future().await;
    Ok(stream::iter(first.transpose()?.map(Ok)).chain(rest).boxed())
}

fn is_unknown_call(results: &Result<Results, ClientError>) -> bool {
    matches!(results, Err(ClientError::Refused(refusal))
        if matches!(refusal.kind, ErrorKind::MethodNotFound | ErrorKind::InvalidRequest))
}

fn from_early(method: Method, results: Results, session: Value) -> Results {
    results.map(move |json| translate(method, json?, &session)).boxed()
}

/// A 0.1 result as a 0.3 one. Any other is left as it is.
pub(super) fn translate(method: Method, json: String, session: &Value) -> Result<String, ClientError> {
    let result = serde_json::from_str(&json).map_err(ClientError::unreadable)?;
    Ok(if early::is_early(&result) { early::read_result(method, result, session).to_string() } else { json })
}
