//! Plain HTTP on loopback, in terms of exchanges.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Router;
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use parking_lot::Mutex;
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;

use crate::Checked;
use crate::exchange::{Request, Response};

/// A server on a free port, until it is dropped.
pub(crate) struct Hosted {
    pub origin: String,
    _serving: AbortOnDropHandle<std::io::Result<()>>,
}

pub(crate) type Log<T> = Arc<Mutex<Vec<T>>>;

impl Hosted {
    pub(crate) async fn start<F>(serve: impl FnOnce(TcpListener) -> F) -> Checked<Self>
    where
        F: Future<Output = std::io::Result<()>> + Send + 'static,
    {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let origin = format!("http://{}", listener.local_addr()?);
        Ok(Self { origin, _serving: AbortOnDropHandle::new(tokio::spawn(serve(listener))) })
    }

    pub(crate) async fn answering<F>(
        respond: impl Fn(Request) -> F + Clone + Send + Sync + 'static,
    ) -> Checked<Self>
    where
        F: Future<Output = Response> + Send + 'static,
    {
        let handler = move |head: Parts, body: String| async move {
            let (method, target) = (head.method.to_string(), head.uri.to_string());
            let response = respond(Request { method, target, headers: plain(&head.headers), body }).await;
            let status = StatusCode::from_u16(response.status).unwrap_or(StatusCode::BAD_GATEWAY);
            let content_type = response.headers.get("content-type").cloned().unwrap_or_default();
            (status, [("content-type", content_type)], response.body).into_response()
        };
        Self::start(|listener| axum::serve(listener, Router::new().fallback(handler)).into_future()).await
    }

    /// A webhook, and the bodies that have been posted to it.
    pub(crate) async fn webhook() -> Checked<(Self, Log<String>)> {
        let posts = Log::default();
        let log = posts.clone();
        let receive = move |request: Request| {
            log.lock().push(request.body);
            async { Response::json(&true.into()) }
        };
        Ok((Self::answering(receive).await?, posts))
    }
}

pub(crate) async fn send(origin: &str, request: &Request) -> reqwest::Result<Response> {
    let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build()?;
    let url = format!("{origin}/{}", request.target.trim_start_matches('/'));
    let call = http.request(request.method.parse().unwrap_or_default(), url).body(request.body.clone());
    let response =
        request.headers.iter().fold(call, |call, (name, value)| call.header(name, value)).send().await?;
    let (status, headers) = (response.status().as_u16(), plain(response.headers()));
    Ok(Response { status, headers, body: response.text().await? })
}

fn plain(headers: &HeaderMap) -> BTreeMap<String, String> {
    headers
        .iter()
        .map(|(name, value)| (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into()))
        .collect()
}
