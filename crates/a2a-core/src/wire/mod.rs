//! JSON on the wire. One lenient reader takes every generation; the writer is told which to speak.

pub(crate) mod card;
pub(crate) mod jsonrpc;
pub(crate) mod read;
pub(crate) mod write;

/// A dialect of the protocol.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Generation {
    /// 0.2 and 0.3, which share their JSON.
    V0_3,
    V1,
}

pub(crate) const VERSION_HEADER: &str = "a2a-version";
pub(crate) const JSONRPC_BINDING: &str = "JSONRPC";
pub(crate) const CARD_PATHS: [&str; 2] = ["/.well-known/agent-card.json", "/.well-known/agent.json"];

impl Generation {
    /// Reads a version such as `1.0` or `0.3.0`. No version means 0.3.
    pub fn of_version(version: &str) -> Option<Self> {
        let mut numbers = version.trim().trim_start_matches('v').split('.');
        match (numbers.next()?, numbers.next()) {
            ("1", None | Some("0")) => Some(Self::V1),
            ("", None) | ("0", Some("2" | "3")) => Some(Self::V0_3),
            _ => None,
        }
    }

    pub fn version(self) -> &'static str {
        match self {
            Self::V0_3 => "0.3",
            Self::V1 => "1.0",
        }
    }
}
