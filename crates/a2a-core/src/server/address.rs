//! Which names a server answers to, and the address that its card gives.
//!
//! Refusing other names and origins keeps a page on another site from making a browser call an
//! agent on the user's machine.

use std::net::IpAddr;
use std::str::FromStr;

use axum::http::header;
use axum::http::request::Parts;
use axum::http::uri::Authority;
use tower_http::cors::{AllowHeaders, AllowMethods, CorsLayer};
use url::Url;

use crate::error::{Error, ErrorKind};

/// Where others reach a server: an `http` or `https` URL, kept exactly as it was written.
#[derive(Debug, Clone)]
pub struct PublicUrl {
    written: String,
    parsed: Url,
}

#[derive(Default)]
pub(super) struct Addresses {
    pub public_url: Option<PublicUrl>,
    pub allowed_hosts: Vec<String>,
    pub allowed_origins: Vec<String>,
}

/// The allowed address that a request came to.
pub(super) struct Reached(Authority);

impl FromStr for PublicUrl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let written = text.trim().to_owned();
        let parsed = Url::parse(&written).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let parsed = parsed.ok_or("a public URL starts with http:// or https://")?;
        if !parsed.username().is_empty() || parsed.password().is_some() {
            return Err("a public URL is shown on the card, so it cannot hold a user or password".into());
        }
        if parsed.host_str().and_then(ip_literal).is_some_and(|ip| ip.is_unspecified()) {
            return Err("a public URL needs a host that callers can reach, not 0.0.0.0 or [::]".into());
        }
        Ok(Self { written, parsed })
    }
}

impl Addresses {
    pub(super) fn check(&self, request: &Parts) -> Result<Reached, Error> {
        let host =
            request.headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
        let authority = host.or_else(|| request.uri.authority().cloned());
        let authority =
            authority.ok_or_else(|| ErrorKind::InvalidRequest.because("the request needs a Host header"))?;
        if !self.allows_host(authority.host()) {
            let name = authority.host();
            let reason = format!(
                "this agent does not answer to the name {name}; add it to allowed_hosts, or set the public URL"
            );
            return Err(ErrorKind::Forbidden.because(reason));
        }
        if let Some(origin) = request.headers.get(header::ORIGIN)
            && !self.allows_origin(origin.to_str().unwrap_or_default(), &authority)
        {
            return Err(ErrorKind::Forbidden
                .because("this agent takes no calls from pages on that site; add it to allowed_origins"));
        }
        Ok(Reached(authority))
    }

    pub(super) fn cors(&self) -> Option<CorsLayer> {
        let origins: Vec<_> = self.allowed_origins.iter().filter_map(|origin| origin.parse().ok()).collect();
        let asked = CorsLayer::new()
            .allow_methods(AllowMethods::mirror_request())
            .allow_headers(AllowHeaders::mirror_request());
        (!origins.is_empty()).then(|| asked.allow_origin(origins))
    }

    /// The public URL's path, without its last slash.
    pub(super) fn path_prefix(&self) -> &str {
        self.public_url.as_ref().map_or("", |url| url.parsed.path().trim_end_matches('/'))
    }

    pub(super) fn card_url(&self, Reached(authority): &Reached) -> String {
        if let Some(url) = &self.public_url {
            return url.written.clone();
        }
        // Connecting to 0.0.0.0 reaches loopback on some systems, and nothing on others.
        let host = match ip_literal(authority.host()) {
            Some(IpAddr::V4(ip)) if ip.is_unspecified() => "127.0.0.1",
            Some(IpAddr::V6(ip)) if ip.is_unspecified() => "[::1]",
            _ => authority.host(),
        };
        let port = authority.port().map(|port| format!(":{port}")).unwrap_or_default();
        format!("http://{host}{port}/")
    }

    fn allows_host(&self, host: &str) -> bool {
        let public_host = self.public_url.as_ref().and_then(|url| url.parsed.host_str());
        let mut names = self.allowed_hosts.iter().map(String::as_str).chain(public_host).chain(["localhost"]);
        ip_literal(host).is_some() || names.any(|name| name.eq_ignore_ascii_case(host.trim_end_matches('.')))
    }

    fn allows_origin(&self, origin: &str, reached: &Authority) -> bool {
        let same_address = origin.split_once("://").is_some_and(|(_, authority)| reached == authority);
        same_address
            || self.allowed_origins.iter().any(|allowed| allowed == origin)
            || self.public_url.as_ref().is_some_and(|url| url.parsed.origin().ascii_serialization() == origin)
    }
}

fn ip_literal(host: &str) -> Option<IpAddr> {
    host.trim_start_matches('[').trim_end_matches(']').parse().ok()
}
