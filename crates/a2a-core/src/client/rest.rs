//! The REST binding, in 1.0 and in 0.3's dialect.

use async_trait::async_trait;
use reqwest::header::HeaderMap;
use serde_json::Value;
use url::Url;

use super::{ClientError, Results, Transport, http, legacy_rest};
use crate::error::ErrorKind;
use crate::wire::{Generation, Method, rest};

pub(super) struct Rest {
    pub http: reqwest::Client,
    pub endpoint: Url,
    pub generation: Generation,
}

#[async_trait]
impl Transport for Rest {
    async fn call(&self, method: Method, params: Value, headers: HeaderMap) -> Result<Results, ClientError> {
        let is_current = self.generation == Generation::V1;
        // These drop out of a URL's path however they are encoded, which would make it another call.
        let mut ids =
            ["id", "taskId", "pushNotificationConfigId"].into_iter().filter_map(|key| params[key].as_str());
        if let Some(id) = ids.find(|id| matches!(*id, "" | "." | "..")) {
            return Err(ErrorKind::InvalidParams.because(format!("REST cannot carry the id {id:?}")).into());
        }
        let (verb, url, body) = match is_current {
            true => rest::request(&self.endpoint, method, params),
            false => legacy_rest::request(&self.endpoint, method, params),
        };
        let request = self.http.request(verb.parse().expect("an HTTP verb"), url).headers(headers);
        let request = body.iter().fold(request, reqwest::RequestBuilder::json);
        if is_current {
            return http::results(request, &self.endpoint, method, open).await;
        }
        http::results(request, &self.endpoint, method, legacy_rest::open)
            .await
            .map_err(|error| legacy_rest::refusal(method, error))
    }
}

pub(super) fn open(json: String) -> Result<String, ClientError> {
    match rest::read_failure(&json) {
        Some(error) => Err(error.into()),
        None if json.trim().is_empty() => Ok("{}".into()),
        None => Ok(json),
    }
}
