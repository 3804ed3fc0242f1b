//! Our server and our client over real HTTP on loopback, and each against scripted counterparts.

mod agent;
mod foreign;
mod proxy;

mod abandoned;
mod chunk_styles;
mod discovery;
mod life;
mod recovery;
mod store;
mod streams;
mod wire;
