//! The `caravan` binary as a user runs it.

mod command;
mod guests;

mod answers;
mod borders;
mod mistakes;
mod models;
mod runs;
mod settings;
mod trips;
