//! HTTP for the client: its connections, and replies read within a limit.

use std::time::Duration;

use reqwest::redirect::Policy;
use url::{Host, Url};

use super::ClientError;
use crate::limits;
use crate::wire::jsonrpc::Response;

const CONNECT_TIME: Duration = Duration::from_secs(5);
const MAX_REDIRECTS: usize = 5;
const DETAIL_CHARS: usize = 200;

pub(super) fn client_for(url: &Url) -> Result<reqwest::Client, ClientError> {
    // A request holds the user's words, so it never follows a redirect to another origin.
    let redirects = Policy::custom(|attempt| {
        let same_origin =
            attempt.previous().first().is_some_and(|first| first.origin() == attempt.url().origin());
        if same_origin && attempt.previous().len() <= MAX_REDIRECTS {
            attempt.follow()
        } else {
            attempt.stop()
        }
    });
    let mut builder = reqwest::Client::builder()
        .user_agent(concat!("a2a-core/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(CONNECT_TIME)
        .redirect(redirects);
    if is_loopback(url) {
        builder = builder.no_proxy();
    }
    // Loading the system's certificates takes longer than a whole local run.
    if url.scheme() == "http" {
        builder = builder.tls_certs_only([]);
    }
    builder.build().map_err(|error| ClientError::connection(url, &error))
}

pub(super) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(ip)) => ip.is_loopback(),
        Some(Host::Ipv6(ip)) => ip.is_loopback(),
        None => false,
    }
}

pub(super) async fn read_text(
    mut response: reqwest::Response,
    what: &'static str,
    limit: usize,
) -> Result<String, ClientError> {
    let (url, mut body) = (response.url().clone(), Vec::new());
    while let Some(chunk) = response.chunk().await.map_err(|error| ClientError::connection(&url, &error))? {
        if body.len() + chunk.len() > limit {
            return Err(ClientError::TooLarge { what, limit });
        }
        body.extend_from_slice(&chunk);
    }
    String::from_utf8(body).map_err(|_| ClientError::Incompatible(format!("{what} from {url} is not UTF-8")))
}

pub(super) async fn read_result<T>(
    response: reqwest::Response,
    parse: impl Fn(&str) -> serde_json::Result<T>,
) -> Result<T, ClientError> {
    let (url, status) = (response.url().clone(), response.status());
    let body = read_text(response, "the agent's reply", limits::REPLY).await?;
    match open_envelope(&body, parse) {
        Err(ClientError::Incompatible(_)) if !status.is_success() => {
            Err(ClientError::Http { url: url.into(), status: status.as_u16(), detail: detail(&body) })
        }
        result => result,
    }
}

pub(super) fn open_envelope<T>(
    json: &str,
    parse: impl Fn(&str) -> serde_json::Result<T>,
) -> Result<T, ClientError> {
    let unreadable = |cause: &dyn std::fmt::Display| {
        ClientError::Incompatible(format!("the agent's reply is not valid A2A: {cause}"))
    };
    match serde_json::from_str(json).map_err(|error| unreadable(&error))? {
        Response { error: Some(error), .. } => Err(ClientError::Refused(error.into())),
        Response { result: Some(result), .. } => parse(result.get()).map_err(|error| unreadable(&error)),
        _ => Err(unreadable(&"it has neither a result nor an error")),
    }
}

/// The start of an error's body, unless it is a web page.
pub(super) fn detail(body: &str) -> String {
    let line = body.lines().next().filter(|line| !line.is_empty() && !line.starts_with('<'));
    line.map(|line| format!(": {line:.DETAIL_CHARS$}")).unwrap_or_default()
}
