//! JWTs from one identity provider.

use a2a_core::{Caller, Error, ErrorKind};
use aws_lc_rs::digest::{SHA256, digest};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use jsonwebtoken::errors::ErrorKind as Fault;
use jsonwebtoken::{AlgorithmFamily, Validation};
use serde::Deserialize;

use crate::gate::unknown;
use crate::key_cache::KeyCache;
use crate::{KeysUrl, Mistake};

const CLOCK_SKEW_SECONDS: u64 = 60;

pub struct Issuer {
    keys: KeyCache,
    name: String,
    audience: String,
}

#[derive(Deserialize)]
struct Claims {
    #[serde(default)]
    sub: String,
}

impl Issuer {
    /// Takes tokens whose `iss` is `name` and whose `aud` holds `audience`. Nothing is fetched yet.
    pub fn new(keys: KeysUrl, name: &str, audience: &str) -> Result<Self, Mistake> {
        if name.is_empty() || audience.is_empty() {
            return Err(Mistake::new("neither the issuer nor the audience may be empty"));
        }
        Ok(Self { keys: KeyCache::new(keys), name: name.into(), audience: audience.into() })
    }

    pub(crate) async fn caller(&self, token: &str) -> Result<Caller, Error> {
        let header = jsonwebtoken::decode_header(token).map_err(|_| unknown("token"))?;
        if header.alg.family() == AlgorithmFamily::Hmac {
            return Err(refused("is signed with a shared secret"));
        }
        let mut rules = Validation::new(header.alg);
        rules.set_required_spec_claims(&["iss", "aud", "exp", "sub"]);
        rules.set_issuer(&[&self.name]);
        rules.set_audience(&[&self.audience]);
        (rules.validate_nbf, rules.leeway) = (true, CLOCK_SKEW_SECONDS);

        let keys = self.keys.for_header(&header).await?;
        let mut outcomes =
            keys.matching(&header).map(|key| jsonwebtoken::decode::<Claims>(token, key, &rules));
        let signed =
            outcomes.find(|it| !matches!(it, Err(error) if *error.kind() == Fault::InvalidSignature));
        let signed = signed.ok_or_else(|| refused("is not signed by a key of the issuer"))?;
        let subject = signed.map_err(|error| explain(error.kind()))?.claims.sub;
        if subject.is_empty() {
            return Err(refused("has no sub"));
        }
        // A subject may be any text, and means something only beside its issuer.
        let identity = digest(&SHA256, serde_json::json!([self.name, subject]).to_string().as_bytes());
        Ok(format!("jwt:{}", BASE64_URL_SAFE_NO_PAD.encode(identity)).into())
    }
}

/// In our own words, since the library's may quote the token.
fn explain(fault: &Fault) -> Error {
    match fault {
        Fault::ExpiredSignature => refused("has expired"),
        Fault::ImmatureSignature => refused("is not valid yet"),
        Fault::InvalidIssuer => refused("is from another issuer"),
        Fault::InvalidAudience => refused("is for another audience"),
        Fault::MissingRequiredClaim(claim) => refused(&format!("has no {claim}")),
        _ => refused("is malformed"),
    }
}

fn refused(reason: &str) -> Error {
    ErrorKind::Unauthenticated.because(format!("the token {reason}"))
}
