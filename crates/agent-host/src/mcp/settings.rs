//! The `[mcp.NAME]` tables, and an agent's `tools`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;

use crate::Secret;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct McpSettings {
    pub command: Option<String>,
    pub args: Vec<String>,
    pub cwd: Option<PathBuf>,
    pub env: BTreeMap<String, Secret>,
    /// Variables of this process that the server gets too.
    pub pass_env: Vec<String>,
    /// Some services put the key in the URL.
    pub url: Option<Secret>,
    pub token: Option<Secret>,
    pub headers: BTreeMap<String, Secret>,
}

/// Each is `SERVER` or `SERVER/TOOL`.
#[derive(Debug, Clone, Deserialize)]
#[serde(untagged, expecting = "expected a list such as [\"SERVER\", \"SERVER/TOOL\"]")]
pub(crate) enum ToolNames {
    List(Vec<String>),
    /// As a variable gives them.
    CommaSeparated(String),
}

impl Default for ToolNames {
    fn default() -> Self {
        Self::List(Vec::new())
    }
}

impl ToolNames {
    pub(super) fn iter(&self) -> impl Iterator<Item = &str> {
        let texts = match self {
            Self::List(names) => names.as_slice(),
            Self::CommaSeparated(names) => std::slice::from_ref(names),
        };
        texts.iter().flat_map(|text| text.split(',')).map(str::trim)
    }
}
