//! Keeps a caller from aiming the agent's requests at the network that the agent stands in.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;

use ipnet::IpNet;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use url::{Host, Url};

/// IANA's special-purpose ranges. Of IPv6, only what lies in 2000::/3 is public to begin with.
const NOT_PUBLIC: [&str; 18] = [
    "0.0.0.0/8",
    "10.0.0.0/8",
    "100.64.0.0/10",
    "127.0.0.0/8",
    "169.254.0.0/16",
    "172.16.0.0/12",
    "192.0.0.0/24",
    "192.0.2.0/24",
    "192.88.99.0/24",
    "192.168.0.0/16",
    "198.18.0.0/15",
    "198.51.100.0/24",
    "203.0.113.0/24",
    "224.0.0.0/3",
    "2001::/23",
    "2001:db8::/32",
    "2002::/16",
    "3fff::/20",
];

pub(super) struct Guard {
    /// Names and addresses that may be private.
    allowed: Vec<String>,
}

/// Checks the very addresses that are then connected to, so a name cannot change in between.
pub(super) struct Resolver(pub Arc<Guard>);

impl Guard {
    pub(super) fn new(allowed: Vec<String>) -> Self {
        Self { allowed }
    }

    /// What can be told without resolving a name. The reason never repeats the URL, which may hold a secret.
    pub(super) fn check(&self, url: &str) -> Result<Url, String> {
        let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or("a webhook needs an http or https url")?;
        let is_private = match url.host() {
            Some(Host::Ipv4(ip)) => !is_public(ip.into()),
            Some(Host::Ipv6(ip)) => !is_public(ip.into()),
            Some(Host::Domain(name)) => name.trim_end_matches('.').rsplit('.').next() == Some("localhost"),
            None => true,
        };
        if is_private && !self.allows(url.host_str().unwrap_or_default()) {
            return Err("this agent posts to no private address, unless its operator allows that host".into());
        }
        Ok(url)
    }

    fn allows(&self, host: &str) -> bool {
        let bare = |host| str::trim_matches(host, ['[', ']']);
        self.allowed.iter().any(|allowed| bare(allowed).eq_ignore_ascii_case(bare(host)))
    }

    fn admit(&self, name: &str, found: Vec<SocketAddr>) -> Result<Vec<SocketAddr>, &'static str> {
        let is_allowed = self.allows(name) || found.iter().all(|address| is_public(address.ip()));
        if is_allowed { Ok(found) } else { Err("the webhook's host has a private address") }
    }
}

impl Resolve for Resolver {
    fn resolve(&self, name: Name) -> Resolving {
        let guard = self.0.clone();
        Box::pin(async move {
            let found = tokio::net::lookup_host((name.as_str(), 0)).await?.collect();
            Ok(Box::new(guard.admit(name.as_str(), found)?.into_iter()) as Addrs)
        })
    }
}

fn is_public(ip: IpAddr) -> bool {
    match ip.to_canonical() {
        // NAT64 carries an IPv4 address in its last bits.
        IpAddr::V6(ip) if ip.segments()[..6] == [0x64, 0xff9b, 0, 0, 0, 0] => {
            is_public(Ipv4Addr::from_bits(ip.to_bits() as u32).into())
        }
        IpAddr::V6(ip) if ip.segments()[0] & 0xe000 != 0x2000 => false,
        ip => !NOT_PUBLIC.iter().any(|range| range.parse::<IpNet>().expect("a range").contains(&ip)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn private_addresses_are_refused_however_they_are_written() {
        let guard = Guard::new(vec!["hooks.internal".into(), "10.0.0.7".into()]);
        let private = "127.0.0.1 2130706433 0x7f.1 0 10.1.2.3 172.31.0.1 192.168.0.1 169.254.1.1 100.64.0.1 255.255.255.255 \
                       [::1] [::] [fe80::1] [fd00::1] [::ffff:10.0.0.1] [64:ff9b::a00:1] [2002:a00:1::] localhost a.LOCALHOST.";
        for host in private.split_whitespace() {
            assert!(guard.check(&format!("http://{host}/")).is_err(), "{host}");
        }
        for host in ["1.2.3.4", "[2600::1]", "[64:ff9b::102:304]", "trip.example", "10.0.0.7:8080"] {
            assert!(guard.check(&format!("https://{host}/")).is_ok(), "{host}");
        }
        assert!(guard.check("file:///x").is_err());
    }

    #[test]
    fn a_name_is_refused_if_any_of_its_addresses_is_private() {
        let guard = Guard::new(vec!["hooks.internal".into()]);
        let [public, private] = ["1.2.3.4:0", "10.0.0.1:0"].map(|address| address.parse().unwrap());
        assert!(guard.admit("trip.example", vec![public]).is_ok());
        assert!(guard.admit("trip.example", vec![public, private]).is_err());
        assert!(guard.admit("hooks.internal", vec![private]).is_ok());
    }
}
