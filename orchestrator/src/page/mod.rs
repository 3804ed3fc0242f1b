//! The page that `caravan serve` shows to a browser: its files, and the API that they call.
//!
//! The page starts, answers and stops runs with ordinary A2A calls. This API adds what A2A lacks: runs
//! folded into steps (`feed`, `timeline`), their history (`runs`) and downloads, and the known `agents`.

mod agents;
mod assets;
mod cjk_bold;
mod downloads;
mod feed;
mod follow;
mod markdown;
mod runs;
mod timeline;
mod visit;

use std::sync::Arc;

use a2a_core::server::Site;
use a2a_core::{Engine, Server};
use axum::Router;
use axum::http::{HeaderValue, header};
use axum::middleware::map_response;
use axum::response::Response;
use axum::routing::{delete, get, post};

use crate::team::Team;

/// Nothing loads from elsewhere, no inline script or style runs, and only `lib/prose.js` may write HTML.
const SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types prose";

#[derive(Clone)]
pub(crate) struct Page {
    pub team: Team,
    pub engine: Engine,
}

#[derive(Clone)]
struct Served {
    page: Page,
    server: Arc<Server>,
}

impl Site for Page {
    fn front_page(&self, root: &str) -> Response {
        guarded(assets::index(root))
    }

    fn routes(&self, server: Arc<Server>) -> Router {
        Router::new()
            .route("/_page/{*path}", get(assets::serve))
            .route("/_api/session", get(visit::session))
            .route("/_api/runs", get(runs::list))
            .route("/_api/runs/{run}", delete(runs::delete))
            .route("/_api/runs/{run}/conversation", get(runs::conversation))
            .route("/_api/runs/{run}/resume", post(runs::resume))
            .route("/_api/runs/{run}/updates", get(follow::updates))
            .route("/_api/runs/{run}/timeline", get(timeline::serve))
            .route("/_api/runs/{run}/export", get(downloads::export))
            .route("/_api/runs/{run}/file", get(downloads::file))
            .route("/_api/agents", get(agents::list).post(agents::add).delete(agents::remove))
            .route("/_api/agents/preview", post(agents::preview))
            .route_layer(map_response(async |response| guarded(response)))
            .with_state(Served { page: self.clone(), server })
    }
}

fn guarded(mut response: Response) -> Response {
    let headers = [
        (header::CONTENT_SECURITY_POLICY, SECURITY_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    for (name, value) in headers {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
