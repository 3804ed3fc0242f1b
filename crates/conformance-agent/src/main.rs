//! The agent that the A2A project's compatibility kit (TCK) is run against; see `docs/conformance.md`.
//!
//! All that is peculiar to the kit is here. It uses only what any agent's author can.

mod doorman;
mod scenarios;

use std::net::Ipv4Addr;

use a2a_core::{Engine, EngineOptions, Extension, Server};
use clap::Parser;
use tokio::net::TcpListener;

use doorman::Doorman;
use scenarios::Scenarios;

/// Serves the agent that the A2A compatibility kit expects, on loopback.
#[derive(Parser)]
struct Arguments {
    #[arg(long, default_value_t = 9999)]
    port: u16,
    /// Serve the 0.3 kit: show the merged card, and end every turn with a question.
    #[arg(long)]
    legacy: bool,
    /// Declare bearer authentication, and with it the extended card.
    #[arg(long)]
    authentication: Option<Doorman>,
    /// Refuse callers who do not ask for this extension.
    #[arg(long, value_name = "URI")]
    require_extension: Option<String>,
}

#[tokio::main]
async fn main() -> std::io::Result<()> {
    let Arguments { port, legacy, authentication, require_extension } = Arguments::parse();
    let required = require_extension.map(|uri| Extension { uri, required: true, ..Extension::default() });
    let optional = Extension {
        uri: "urn:caravan:conformance".into(),
        description: "Changes nothing; it gives the kit a declaration to check".into(),
        ..Extension::default()
    };
    let options = EngineOptions {
        // The kit gives different messages the same id.
        recognise_repeats: false,
        extensions: required.into_iter().chain([optional]).collect(),
        ..EngineOptions::default()
    };
    let engine = Engine::with_options(Scenarios { keeps_tasks_open: legacy }, options);
    let mut server = Server::new(engine).webhooks(["localhost".into(), "127.0.0.1".into()]);
    if !legacy {
        server = server.current_card_only().binding(a2a_grpc::Grpc);
    }
    if let Some(doorman) = authentication {
        server = server.authenticator(doorman);
    }
    server.serve(TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?, std::future::pending()).await
}
