use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use axum::{
    Router,
    extract::{DefaultBodyLimit, State},
    http::request::Parts,
    response::Response,
    routing::post,
    serve::ListenerExt,
};
use tempfile::TempDir;
use tokio::net::TcpListener;
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::{
    KEY, Protocol, Reply, Request,
    ledger::{CloseWatch, Ledger},
    oci_account, playback, wire,
};

/// A provider on a free loopback port. Dropping it stops the server and ends its streams.
pub struct StandIn {
    server: Arc<Server>,
    url: String,
    oci_files: Option<TempDir>,
    _stop: DropGuard,
}

struct Server {
    protocol: Protocol,
    reply_to: Box<dyn Fn(&str) -> Reply + Send + Sync>,
    ledger: Ledger,
    stop: CancellationToken,
}

impl StandIn {
    /// Plays the replies in order, and the last one for every request after that.
    pub async fn start(protocol: Protocol, script: impl IntoIterator<Item = Reply>) -> Self {
        let script: Vec<Reply> = script.into_iter().collect();
        let last = script.len().checked_sub(1).expect("a script with at least one reply");
        let played = AtomicUsize::new(0);
        Self::answering(protocol, move |_| script[played.fetch_add(1, Ordering::Relaxed).min(last)].clone())
            .await
    }

    /// Makes each reply from the request's [prompt](Request::prompt).
    pub async fn answering(
        protocol: Protocol,
        reply_to: impl Fn(&str) -> Reply + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.expect("a free loopback port");
        let url = format!("http://{}", listener.local_addr().expect("the bound address"));
        let stop = CancellationToken::new();
        let server = Arc::new(Server {
            protocol,
            reply_to: Box::new(reply_to),
            ledger: Ledger::default(),
            stop: stop.clone(),
        });
        let routes =
            protocol.routes().iter().fold(Router::new(), |router, path| router.route(path, post(respond)));
        let app = routes.layer(DefaultBodyLimit::disable()).with_state(Arc::clone(&server));
        let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
        tokio::spawn(
            axum::serve(listener, app).with_graceful_shutdown(stop.clone().cancelled_owned()).into_future(),
        );
        let oci_files = (protocol == Protocol::Oci).then(oci_account::write_files);
        Self { server, url, oci_files, _stop: stop.drop_guard() }
    }

    /// Scheme, address and port.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// A model spec for this provider. Any other model name is served as well.
    pub fn model(&self) -> &'static str {
        self.server.protocol.model()
    }

    /// The variables that point a process at this stand-in, with credentials it accepts.
    pub fn env(&self) -> Vec<(String, String)> {
        let mut variables = self.server.protocol.variables(&self.url);
        if let Some(folder) = &self.oci_files {
            variables.push(("OCI_CONFIG_FILE".into(), folder.path().join("config").display().to_string()));
        }
        variables
    }

    /// Every request so far, oldest first.
    pub fn requests(&self) -> Vec<Request> {
        self.server.ledger.borrow().clone()
    }

    /// Whether a caller has closed a connection early, or does so within this time.
    pub async fn closed_early_within(&self, patience: Duration) -> bool {
        let mut ledger = self.server.ledger.subscribe();
        let closed = ledger.wait_for(|requests| requests.iter().any(|request| request.closed_early));
        tokio::time::timeout(patience, closed).await.is_ok()
    }
}

async fn respond(State(server): State<Arc<Server>>, head: Parts, body: String) -> Response {
    let request = Request::new(head, body);
    let reply = server.turn_away(&request).unwrap_or_else(|| (server.reply_to)(&request.prompt));
    let wire = wire::of(server.protocol, &request);
    playback::respond(reply, wire, CloseWatch::record(&server.ledger, request), server.stop.clone())
}

impl Server {
    /// A wrong key is echoed, as careless servers do. No key at all is let in, as local servers do.
    fn turn_away(&self, request: &Request) -> Option<Reply> {
        if self.protocol == Protocol::Oci {
            return (!oci_account::has_signed(request))
                .then(|| Reply::status(401, "The signature is not valid."));
        }
        let headers = ["x-goog-api-key", "x-api-key", "api-key", "authorization"];
        let key = headers.iter().find_map(|name| request.header(name))?.trim_start_matches("Bearer").trim();
        (!key.is_empty() && key != KEY).then(|| Reply::status(401, format!("The key {key} is not valid.")))
    }
}
