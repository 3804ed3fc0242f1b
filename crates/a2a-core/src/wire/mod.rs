//! JSON on the wire. One lenient reader takes 1.0 and 0.3; the writer is told which to speak; 0.1
//! is translated at the very edge.

pub(crate) mod card;
pub(crate) mod early;
pub(crate) mod jsonrpc;
mod method;
pub(crate) mod params;
pub(crate) mod read;
pub(crate) mod rest;
pub(crate) mod write;

pub use method::Method;

/// A dialect of the protocol.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum Generation {
    #[serde(rename = "0.1")]
    V0_1,
    /// 0.2 and 0.3, which share their JSON.
    #[serde(rename = "0.3")]
    V0_3,
    #[serde(rename = "1.0")]
    V1,
}

/// The names that cards give the bindings.
pub mod binding {
    pub const JSON_RPC: &str = "JSONRPC";
    pub const REST: &str = "HTTP+JSON";
    pub const GRPC: &str = "GRPC";
}

pub(crate) const VERSION_HEADER: &str = "a2a-version";
/// In 1.0, and before it.
pub(crate) const EXTENSION_HEADERS: [&str; 2] = ["a2a-extensions", "x-a2a-extensions"];
pub(crate) const CARD_PATHS: [&str; 2] = ["/.well-known/agent-card.json", "/.well-known/agent.json"];

impl Generation {
    /// Reads a version such as `1.0` or `0.3.0`. No version means 0.3.
    pub fn of_version(version: &str) -> Option<Self> {
        let mut numbers = version.trim().trim_start_matches('v').split('.');
        match (numbers.next()?, numbers.next()) {
            ("1", None | Some("0")) => Some(Self::V1),
            ("", None) | ("0", Some("2" | "3")) => Some(Self::V0_3),
            ("0", Some("1")) => Some(Self::V0_1),
            _ => None,
        }
    }

    pub fn version(self) -> &'static str {
        ["0.1", "0.3", "1.0"][self as usize]
    }
}
