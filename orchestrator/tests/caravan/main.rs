//! The `caravan` binary as a user runs it.

mod command;
mod guests;

mod answers;
mod borders;
mod credentials;
mod formats;
#[cfg(feature = "grpc")]
mod grpc;
mod mistakes;
mod models;
mod resuming;
mod runs;
mod settings;
mod stored;
mod trips;
