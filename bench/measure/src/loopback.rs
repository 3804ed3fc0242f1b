//! A server for our programs to call.

use std::error::Error;

use anyhow::Result;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response};
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;
use tokio::task::JoinSet;

/// Its URL, and the work, which ends when it is dropped.
pub async fn serve<F, E>(
    answer: impl Fn(Request<Incoming>) -> F + Clone + Send + 'static,
) -> Result<(String, JoinSet<()>)>
where
    F: Future<Output = Result<Response<String>, E>> + Send + 'static,
    E: Into<Box<dyn Error + Send + Sync>> + 'static,
{
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let url = format!("http://{}/", listener.local_addr()?);
    let mut serving = JoinSet::new();
    serving.spawn(async move {
        while let Ok((socket, _)) = listener.accept().await {
            tokio::spawn(
                http1::Builder::new().serve_connection(TokioIo::new(socket), service_fn(answer.clone())),
            );
        }
    });
    Ok((url, serving))
}
