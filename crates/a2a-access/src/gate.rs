//! From a request's headers to its caller.

use a2a_core::server::Authenticator;
use a2a_core::{Caller, Error, ErrorKind, SecurityScheme};
use async_trait::async_trait;
use aws_lc_rs::constant_time::verify_slices_are_equal;
use aws_lc_rs::digest::{Digest, SHA256, digest};
use reqwest::header::{AUTHORIZATION, HeaderMap};

use crate::{Issuer, Mistake};

const KEY_HEADER: &str = "X-API-Key";
const LONGEST_NAME: usize = 64;

/// Lets in those whom it has been told of, and nobody else. A caller's identity starts with its
/// scheme, so a token and a key of the same name are two callers.
#[derive(Default)]
pub struct Gate {
    tokens: Secrets,
    api_keys: Secrets,
    issuer: Option<Issuer>,
}

/// Digests, so that a comparison tells nothing of a secret's length.
#[derive(Default)]
struct Secrets(Vec<(Digest, Caller)>);

impl Gate {
    /// A caller who sends `Authorization: Bearer TOKEN`.
    pub fn token(mut self, name: &str, token: &str) -> Result<Self, Mistake> {
        self.tokens.add("token", name, token).map(|()| self)
    }

    /// A caller who sends `X-API-Key: KEY`.
    pub fn api_key(mut self, name: &str, key: &str) -> Result<Self, Mistake> {
        self.api_keys.add("key", name, key).map(|()| self)
    }

    /// Callers whose bearer token is a JWT from this issuer.
    pub fn issuer(mut self, issuer: Issuer) -> Self {
        self.issuer = Some(issuer);
        self
    }

    pub fn knows_nobody(&self) -> bool {
        !self.takes_bearers() && !self.takes_keys()
    }

    fn takes_bearers(&self) -> bool {
        !self.tokens.0.is_empty() || self.issuer.is_some()
    }

    fn takes_keys(&self) -> bool {
        !self.api_keys.0.is_empty()
    }
}

#[async_trait]
impl Authenticator for Gate {
    fn schemes(&self) -> Vec<(String, SecurityScheme)> {
        let bearer = self.takes_bearers().then(|| ("bearer".into(), SecurityScheme::Bearer));
        let key = self
            .takes_keys()
            .then(|| ("apiKey".into(), SecurityScheme::ApiKey { header: KEY_HEADER.into() }));
        bearer.into_iter().chain(key).collect()
    }

    async fn authenticate(&self, headers: &HeaderMap) -> Result<Caller, Error> {
        // A token decides alone, so that a caller who sends both is not someone else once it expires.
        if let Some(token) = bearer(headers).filter(|_| self.takes_bearers()) {
            return match (self.tokens.find(token.as_bytes()), &self.issuer) {
                (Some(caller), _) => Ok(caller),
                (None, Some(issuer)) => issuer.caller(token).await,
                (None, None) => Err(unknown("token")),
            };
        }
        if let Some(key) = headers.get(KEY_HEADER).filter(|_| self.takes_keys()) {
            return self.api_keys.find(key.as_bytes()).ok_or_else(|| unknown("API key"));
        }
        if self.knows_nobody() {
            return Err(ErrorKind::Unauthenticated.because("this agent lets nobody in"));
        }
        let token = self.takes_bearers().then(|| "a token as Authorization: Bearer".to_owned());
        let ways = Vec::from_iter(
            token.into_iter().chain(self.takes_keys().then(|| format!("a key as {KEY_HEADER}"))),
        );
        Err(ErrorKind::Unauthenticated.because(format!("this agent needs {}", ways.join(", or "))))
    }
}

impl Secrets {
    fn add(&mut self, scheme: &str, name: &str, secret: &str) -> Result<(), Mistake> {
        if name.is_empty() || name.len() > LONGEST_NAME || name.contains(char::is_control) {
            return Err(Mistake(format!("a name has 1 to {LONGEST_NAME} bytes, and no control characters")));
        }
        if secret.is_empty() || !secret.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Mistake(format!(
                "a {scheme} is one or more ASCII letters, digits or signs, with no spaces"
            )));
        }
        if let Some(other) = self.find(secret.as_bytes()) {
            return Err(Mistake(format!("it is the same as {other}; give each caller its own")));
        }
        self.0.push((digest(&SHA256, secret.as_bytes()), format!("{scheme}:{name}").into()));
        Ok(())
    }

    fn find(&self, secret: &[u8]) -> Option<Caller> {
        let given = digest(&SHA256, secret);
        let found =
            self.0.iter().find(|(known, _)| verify_slices_are_equal(known.as_ref(), given.as_ref()).is_ok());
        found.map(|(_, caller)| caller.clone())
    }
}

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

pub(crate) fn unknown(what: &str) -> Error {
    ErrorKind::Unauthenticated.because(format!("this agent does not know that {what}"))
}
