//! Pages for people, on the same port as the agent.

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::header;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};

use super::{Server, card};

pub trait Site: Send + Sync + 'static {
    /// What a browser gets at the agent's address, in place of the card. The site's routes are under
    /// `root`, a URL that ends in a slash or is empty, and may be relative.
    fn front_page(&self, root: &str) -> Response;

    /// Routes that show anything private call [`Server::admit`]. They must not have a fallback.
    fn routes(&self, server: Arc<Server>) -> Router;
}

pub(super) async fn front_page_or_card(State(server): State<Arc<Server>>, head: Parts) -> Response {
    let Some(site) = &server.site else { return card::serve(State(server), head).await };
    let accepted = head.headers.get(header::ACCEPT).and_then(|types| types.to_str().ok());
    let wants_html = accepted.is_some_and(|types| types.contains("text/html"));
    let response = match server.addresses.path_prefix() {
        _ if !wants_html || server.addresses.check(&head).is_err() => {
            card::serve(State(server.clone()), head).await
        }
        "" => site.front_page(""),
        // A browser that was given the address without its last slash would look one folder up.
        prefix => site.front_page(&format!("{prefix}/")),
    };
    ([(header::VARY, "accept")], response).into_response()
}
