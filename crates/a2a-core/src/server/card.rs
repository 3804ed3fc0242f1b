//! Serving the card.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;

use super::Server;
use super::address::Reached;
use crate::model::{AgentCard, Interface};
use crate::wire::{Generation, JSONRPC_BINDING};

pub(super) async fn serve(State(server): State<Arc<Server>>, reached: Reached) -> Json<AgentCard> {
    let url = server.addresses.card_url(&reached);
    let interfaces = [Generation::V1, Generation::V0_3].map(|generation| Interface {
        url: url.clone(),
        protocol_binding: JSONRPC_BINDING.into(),
        protocol_version: generation.version().into(),
        tenant: String::new(),
    });
    Json(AgentCard {
        profile: server.engine.profile().clone(),
        interfaces: interfaces.into(),
        streaming: true,
    })
}
