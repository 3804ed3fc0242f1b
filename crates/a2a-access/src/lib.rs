//! Who may call an agent, and whether a card is its agent's own.
//!
//! A [`Gate`] lets in callers with a named token, an API key, or a JWT from an [`Issuer`]. A
//! [`CardSigner`] signs an agent's card, and a [`KeySet`] verifies it.
//!
//! ```
//! # fn guard(server: a2a_core::Server, token: &str) -> Result<a2a_core::Server, a2a_access::Mistake> {
//! let gate = a2a_access::Gate::default().token("alice", token)?;
//! Ok(server.authenticator(gate))
//! # }
//! ```

mod covered;
mod gate;
mod issuer;
mod key_cache;
mod keys;
mod signing;

pub use gate::Gate;
pub use issuer::Issuer;
pub use keys::{KeySet, KeysUrl};
pub use signing::CardSigner;

/// What is wrong with a name, a key or a card. It never holds a secret.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Mistake(String);

impl Mistake {
    fn new(reason: impl Into<String>) -> Self {
        Self(reason.into())
    }
}
