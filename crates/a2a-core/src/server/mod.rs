//! An engine on HTTP: its card at both well-known paths, and JSON-RPC at `POST /`.

mod address;
mod card;
mod rpc;
mod sse;

use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use address::Addresses;
pub use address::PublicUrl;

use crate::engine::Engine;
use crate::wire::CARD_PATHS;

/// How long working tasks get to finish once the server is told to stop.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(5);
/// How long connections then get to take their last events.
const LAST_WRITE_TIME: Duration = Duration::from_secs(1);

pub struct Server {
    engine: Engine,
    addresses: Addresses,
}

impl Server {
    pub fn new(engine: Engine) -> Self {
        Self { engine, addresses: Addresses::default() }
    }

    /// The address that the card gives. Without one, it gives the address that the caller used.
    pub fn public_url(mut self, url: Option<PublicUrl>) -> Self {
        self.addresses.public_url = url;
        self
    }

    /// Names to answer to, besides `localhost`, IP addresses and the public URL's host.
    pub fn allowed_hosts(mut self, names: impl IntoIterator<Item = String>) -> Self {
        self.addresses.allowed_hosts.extend(names);
        self
    }

    /// Serves until `stop` resolves, then lets working tasks finish for a few seconds.
    pub async fn serve(self, listener: TcpListener, stop: impl Future<Output = ()>) -> io::Result<()> {
        let engine = self.engine.clone();
        let stop_accepting = CancellationToken::new();
        // Each chunk is a small write that should leave at once.
        let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
        let serving = axum::serve(listener, self.router());
        let mut serving =
            pin!(serving.with_graceful_shutdown(stop_accepting.clone().cancelled_owned()).into_future());
        tokio::select! {
            result = &mut serving => return result,
            () = stop => {}
        }
        // Connections are still accepted meanwhile, so that callers can fetch their results.
        tokio::select! {
            result = &mut serving => return result,
            () = engine.shut_down(SHUTDOWN_GRACE) => stop_accepting.cancel(),
        }
        tokio::time::timeout(LAST_WRITE_TIME, serving).await.unwrap_or(Ok(()))
    }

    fn router(self) -> Router {
        // A proxy may pass the public URL's path on or strip it, so both are served.
        let prefix =
            self.addresses.public_url.as_ref().map(PublicUrl::path_prefix).filter(|path| !path.is_empty());
        let mut router = Router::new().without_v07_checks();
        for prefix in [""].into_iter().chain(prefix) {
            router = router
                .route(&format!("{prefix}/"), post(rpc::handle).get(card::serve))
                .route(&format!("{prefix}/healthz"), get(async || "ok\n"));
            for path in CARD_PATHS {
                router = router.route(&format!("{prefix}{path}"), get(card::serve));
            }
        }
        if let Some(prefix) = prefix {
            router = router.route(prefix, post(rpc::handle).get(card::serve));
        }
        router.with_state(Arc::new(self))
    }
}
