//! Authentication for a kit that holds no credentials.

use a2a_core::server::Authenticator;
use a2a_core::{Caller, Error, ErrorKind, SecurityScheme};
use async_trait::async_trait;
use axum::http::HeaderMap;

/// Knows no token, so it gives the same answer to everyone.
#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Doorman {
    /// For the tests that read the extended card.
    AdmitsAll,
    /// For the tests that send missing and wrong credentials.
    RefusesAll,
}

#[async_trait]
impl Authenticator for Doorman {
    fn schemes(&self) -> Vec<(String, SecurityScheme)> {
        vec![("bearer".into(), SecurityScheme::Bearer)]
    }

    async fn authenticate(&self, _: &HeaderMap) -> Result<Caller, Error> {
        match self {
            Self::AdmitsAll => Ok(Caller::default()),
            Self::RefusesAll => Err(ErrorKind::Unauthenticated.because("send a valid bearer token")),
        }
    }
}
