//! Real servers and clients on loopback, with keys made for each test.

mod stage;

mod callers;
mod cards;
mod jwts;
mod origins;
