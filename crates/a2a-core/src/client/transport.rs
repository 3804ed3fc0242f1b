//! A binding as a client speaks it: JSON parameters in, JSON results out.

use async_trait::async_trait;
use futures::stream::BoxStream;
use reqwest::header::HeaderMap;
use serde_json::Value;
use url::Url;

use super::ClientError;
use crate::wire::Method;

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
