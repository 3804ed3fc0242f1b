//! From an address as someone typed it to an agent's card and endpoint.

use std::time::Duration;

use reqwest::header::LOCATION;
use url::{Host, Url};

use super::{Agent, ClientError, http};
use crate::limits;
use crate::model::{AgentCard, Interface};
use crate::wire::{CARD_PATHS, Generation, JSONRPC_BINDING, VERSION_HEADER};

const CARD_TIME: Duration = Duration::from_secs(10);
/// Redirects to another origin, as from `http` to `https`. Each gets a fresh request.
const MAX_MOVES: usize = 3;

pub(super) async fn discover(address: &str, wanted: Option<Generation>) -> Result<Agent, ClientError> {
    let mut tried = Vec::new();
    for url in card_urls(&parse_address(address)?) {
        match fetch_card(url.clone()).await? {
            Ok((source, card_json, card)) => {
                let (interface, generation) = choose_interface(&card, wanted)?;
                let (endpoint, tenant) = (endpoint(&source, &interface.url)?, interface.tenant.clone());
                let http = http::client_for(&endpoint)?;
                return Ok(Agent { card, card_json, endpoint, generation, tenant, http });
            }
            Err(miss) => tried.push(format!("{url} ({miss})")),
        }
    }
    Err(ClientError::NoCard { tried })
}

fn parse_address(address: &str) -> Result<Url, ClientError> {
    let address = address.trim();
    let url =
        if address.contains("://") { Url::parse(address) } else { Url::parse(&format!("http://{address}")) };
    match url {
        // The address appears in messages and logs, so it is not repeated here.
        Ok(url) if !url.username().is_empty() || url.password().is_some() => {
            Err(ClientError::Address("an agent's address cannot hold a user name or password".into()))
        }
        Ok(url) if is_http(&url) => Ok(url),
        _ => Err(ClientError::Address(format!(
            "{address:?} is not an agent's address; give host:port or an http(s) URL"
        ))),
    }
}

fn is_http(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

/// Where the card may be: under the address, then at its origin.
fn card_urls(address: &Url) -> Vec<Url> {
    let path = address.path().trim_end_matches('/');
    let well_known = CARD_PATHS.iter().find_map(|card| path.strip_suffix(card));
    if well_known.is_none() && path.ends_with(".json") {
        return vec![address.clone()];
    }
    let mut urls = Vec::from_iter(well_known.map(|_| address.clone()));
    for base in [well_known.unwrap_or(path), well_known.unwrap_or("")] {
        for card in CARD_PATHS {
            let mut url = address.clone();
            url.set_path(&format!("{base}{card}"));
            if !urls.contains(&url) {
                urls.push(url);
            }
        }
    }
    urls
}

/// The inner error is a miss, after which another URL is worth trying.
async fn fetch_card(mut url: Url) -> Result<Result<(Url, String, AgentCard), String>, ClientError> {
    for _ in 0..=MAX_MOVES {
        let request =
            http::client_for(&url)?.get(url.clone()).header(VERSION_HEADER, Generation::V1.version());
        let response =
            request.timeout(CARD_TIME).send().await.map_err(|e| ClientError::connection(&url, &e))?;
        let (source, status) = (response.url().clone(), response.status());
        let location = response.headers().get(LOCATION).and_then(|to| source.join(to.to_str().ok()?).ok());
        if let Some(moved) = location.filter(|to| status.is_redirection() && is_http(to)) {
            url = moved;
            continue;
        }
        let body = http::read_text(response, "the agent's card", limits::CARD).await?;
        return Ok(match status.as_u16() {
            200..300 => match serde_json::from_str(body.trim_start_matches('\u{feff}')) {
                Ok(card) => Ok((source, body, card)),
                Err(error) => Err(format!("not a card: {error}")),
            },
            404 => Err("404".into()),
            _ => Err(format!("{}{}", status.as_u16(), http::detail(&body))),
        });
    }
    Ok(Err("too many redirects".into()))
}

/// The newest generation that the card offers over JSON-RPC.
fn choose_interface(
    card: &AgentCard,
    wanted: Option<Generation>,
) -> Result<(&Interface, Generation), ClientError> {
    let usable = card.interfaces.iter().filter_map(|interface| {
        let generation = match interface.protocol_version.as_str() {
            // Only 1.0 cards have a list of interfaces, and some leave the version out.
            "" => Generation::V1,
            version => Generation::of_version(version)?,
        };
        let is_json_rpc = interface.protocol_binding.eq_ignore_ascii_case(JSONRPC_BINDING);
        (is_json_rpc && wanted.is_none_or(|wanted| wanted == generation)).then_some((interface, generation))
    });
    usable.min_by_key(|(_, generation)| std::cmp::Reverse(*generation)).ok_or_else(|| {
        let offers =
            card.interfaces.iter().map(|it| format!("{} {}", it.protocol_binding, it.protocol_version));
        ClientError::Incompatible(format!(
            "the card of {} offers [{}], and this client speaks JSONRPC 1.0, 0.3 and 0.2",
            card.profile.name,
            offers.collect::<Vec<_>>().join(", ")
        ))
    })
}

/// Many cards name the address that their server listens on, which means nothing elsewhere.
fn endpoint(source: &Url, written: &str) -> Result<Url, ClientError> {
    let unusable = || ClientError::Incompatible(format!("the card at {source} gives no http(s) URL to call"));
    let mut url = source.join(written).ok().filter(is_http).ok_or_else(unusable)?;
    let is_unspecified = match url.host() {
        Some(Host::Ipv4(ip)) => ip.is_unspecified(),
        Some(Host::Ipv6(ip)) => ip.is_unspecified(),
        _ => false,
    };
    if is_unspecified || (http::is_loopback(&url) && !http::is_loopback(source)) {
        url.set_host(source.host_str()).map_err(|_| unusable())?;
    }
    Ok(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_endpoint_that_only_its_server_could_reach_gets_the_host_of_the_card() {
        let source = Url::parse("http://planner:8080/.well-known/agent-card.json").unwrap();
        for (written, called) in [
            ("http://0.0.0.0:8080/rpc", "http://planner:8080/rpc"),
            ("http://[::]:8080/", "http://planner:8080/"),
            ("http://localhost:8080/", "http://planner:8080/"),
            ("/a2a", "http://planner:8080/a2a"),
            ("https://trip.example/x", "https://trip.example/x"),
        ] {
            assert_eq!(endpoint(&source, written).unwrap().as_str(), called);
        }
    }

    #[test]
    fn a_name_on_a_private_network_is_an_address() {
        for typed in ["planner:8080", "http://planner:8080", " HTTP://Planner:8080/ "] {
            assert_eq!(parse_address(typed).unwrap().as_str(), "http://planner:8080/");
        }
    }
}
