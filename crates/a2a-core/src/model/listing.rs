//! Asking for a list of tasks, and one page of it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{ContextId, Task, TaskState};
use crate::wire::read::{non_empty, or_default, state_filter};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TaskQuery {
    #[serde(alias = "context_id", deserialize_with = "non_empty", skip_serializing_if = "Option::is_none")]
    pub context_id: Option<ContextId>,
    #[serde(deserialize_with = "state_filter", skip_serializing_if = "Option::is_none")]
    pub status: Option<TaskState>,
    /// Inclusive.
    #[serde(alias = "status_timestamp_after", skip_serializing_if = "Option::is_none")]
    pub status_timestamp_after: Option<Timestamp>,
    /// From 1 to 100; 50 by default.
    #[serde(alias = "page_size", skip_serializing_if = "Option::is_none")]
    pub page_size: Option<usize>,
    #[serde(alias = "page_token", deserialize_with = "non_empty", skip_serializing_if = "Option::is_none")]
    pub page_token: Option<String>,
    #[serde(alias = "history_length", skip_serializing_if = "Option::is_none")]
    pub history_length: Option<usize>,
    #[serde(alias = "include_artifacts", deserialize_with = "or_default")]
    pub include_artifacts: bool,
}

/// The latest status first.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TaskPage {
    #[serde(deserialize_with = "or_default")]
    pub tasks: Vec<Task>,
    /// Empty on the last page.
    #[serde(alias = "next_page_token", deserialize_with = "or_default")]
    pub next_page_token: String,
    #[serde(alias = "page_size")]
    pub page_size: usize,
    /// The matches on all pages.
    #[serde(alias = "total_size")]
    pub total_size: usize,
}
