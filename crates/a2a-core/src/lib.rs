//! The Agent2Agent protocol (A2A): write an agent, serve it, and call anyone else's.
//!
//! ```no_run
//! use a2a_core::{AgentExecutor, Engine, Failure, Outcome, Profile, Server, Turn};
//!
//! struct Packing;
//!
//! impl AgentExecutor for Packing {
//!     fn profile(&self) -> Profile {
//!         Profile::new("packing", "Writes a packing list")
//!     }
//!
//!     async fn execute(&self, turn: &Turn) -> Result<Outcome, Failure> {
//!         let Some(month) = turn.answer("month") else {
//!             return Ok(Outcome::ask("month", "Which month?"));
//!         };
//!         turn.text("list", format!("For {month}: a passport and good shoes."));
//!         Ok(Outcome::Completed)
//!     }
//! }
//!
//! #[tokio::main]
//! async fn main() -> std::io::Result<()> {
//!     let listener = tokio::net::TcpListener::bind("127.0.0.1:10005").await?;
//!     Server::new(Engine::new(Packing)).serve(listener, std::future::pending()).await
//! }
//! ```
//!
//! An [`AgentExecutor`] does the work. The [`Engine`] turns it into tasks kept in a [`store`], and
//! knows no wire format. The [`Server`] and the [`Client`] translate to and from JSON-RPC, in
//! every generation from 0.1 to 1.0, and REST.

pub mod client;
mod engine;
mod error;
mod executor;
pub mod limits;
mod measures;
mod model;
pub mod server;
mod spans;
pub mod store;
mod webhooks;
mod wire;

pub use client::Client;
pub use engine::{Engine, EngineOptions, Follower, Recovery, Sent};
pub use error::{Error, ErrorKind, Spelling};
pub use executor::{AgentExecutor, Failure, Outcome, TextWriter, Turn};
pub use model::*;
pub use server::{PublicUrl, Server};
pub use wire::{Generation, Method, binding};
