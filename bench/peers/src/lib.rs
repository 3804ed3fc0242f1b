//! The `scripted` agent on other people's A2A servers, and on bare axum.

mod floor;
mod lf;
mod protocol;
mod script;

use std::path::PathBuf;

use axum::serve::ListenerExt;
use clap::{Parser, Subcommand};
use tokio::net::{TcpListener, TcpSocket};

/// Serves JSON-RPC on a free loopback port, and prints the address.
#[derive(Parser)]
struct Flags {
    #[command(subcommand)]
    server: Server,
}

#[derive(Subcommand)]
enum Server {
    Axum,
    Lf,
    Protocol {
        /// The most chunks that one task will stream.
        #[arg(long)]
        chunks: usize,
        /// Keeps tasks in this file, not in memory.
        #[arg(long)]
        sqlite: Option<PathBuf>,
    },
}

#[tokio::main(flavor = "current_thread")]
pub async fn main() -> anyhow::Result<()> {
    let Flags { server } = Flags::parse();
    let socket = TcpSocket::new_v4()?;
    socket.bind(([127, 0, 0, 1], 0).into())?;
    let listener = socket.listen(4096)?;
    println!("listening on http://{}", listener.local_addr()?);
    match server {
        Server::Axum => serve(listener, floor::router()).await,
        Server::Lf => serve(listener, lf::router()).await,
        Server::Protocol { chunks, sqlite } => protocol::serve(listener, chunks, sqlite).await,
    }
}

async fn serve(listener: TcpListener, router: axum::Router) -> anyhow::Result<()> {
    let listener = listener.tap_io(|stream| stream.set_nodelay(true).expect("TCP has this option"));
    // As a service that is already made, or axum would copy the routes for each connection.
    Ok(axum::serve(listener, router.into_make_service()).await?)
}
