//! A unit of work, its state and its results.

use std::fmt;

use jiff::Timestamp;
use serde::Deserialize;

use super::{ArtifactId, Content, ContextId, Message, Metadata, Part, TaskId};
use crate::wire::read::{any_timestamp, non_empty, or_default};

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    pub id: TaskId,
    #[serde(default, alias = "context_id", deserialize_with = "or_default")]
    pub context_id: ContextId,
    pub status: TaskStatus,
    #[serde(default, deserialize_with = "or_default")]
    pub artifacts: Vec<Artifact>,
    #[serde(default, deserialize_with = "or_default")]
    pub history: Vec<Message>,
    #[serde(default, deserialize_with = "or_default")]
    pub metadata: Metadata,
    /// Each state that it has been in here, with its time. It travels as `statusHistory` in the metadata.
    #[serde(skip)]
    pub states: Vec<(TaskState, Option<Timestamp>)>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct TaskStatus {
    pub state: TaskState,
    pub message: Option<Box<Message>>,
    #[serde(deserialize_with = "any_timestamp")]
    pub timestamp: Option<Timestamp>,
    /// Travels as the metadata of this status's event, and is merged into the task's.
    #[serde(skip)]
    pub metadata: Metadata,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TaskState {
    #[serde(alias = "TASK_STATE_SUBMITTED")]
    Submitted,
    #[serde(alias = "TASK_STATE_WORKING")]
    Working,
    #[serde(alias = "TASK_STATE_INPUT_REQUIRED")]
    InputRequired,
    #[serde(alias = "TASK_STATE_AUTH_REQUIRED")]
    AuthRequired,
    #[serde(alias = "TASK_STATE_COMPLETED")]
    Completed,
    #[serde(alias = "TASK_STATE_CANCELED", alias = "TASK_STATE_CANCELLED")]
    Canceled,
    #[serde(alias = "TASK_STATE_FAILED")]
    Failed,
    #[serde(alias = "TASK_STATE_REJECTED")]
    Rejected,
    #[default]
    #[serde(other)]
    Unknown,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Artifact {
    #[serde(alias = "artifact_id", deserialize_with = "or_default")]
    pub artifact_id: ArtifactId,
    #[serde(deserialize_with = "non_empty")]
    pub name: Option<String>,
    #[serde(deserialize_with = "non_empty")]
    pub description: Option<String>,
    #[serde(deserialize_with = "or_default")]
    pub parts: Vec<Part>,
    #[serde(deserialize_with = "or_default")]
    pub metadata: Metadata,
}

impl Task {
    /// Keeps only the latest `length` messages, when a length is given.
    pub fn with_history_length(mut self, length: Option<usize>) -> Self {
        if let Some(length) = length {
            self.history.drain(..self.history.len().saturating_sub(length));
        }
        self
    }
}

impl TaskStatus {
    pub fn now(state: TaskState, message: Option<Message>) -> Self {
        // The wire has milliseconds, and a task should read the same before and after it is stored.
        let timestamp = Timestamp::from_millisecond(Timestamp::now().as_millisecond()).ok();
        Self { state, message: message.map(Box::new), timestamp, metadata: Metadata::new() }
    }

    /// The question, progress note or reason that came with this state.
    pub fn text(&self) -> String {
        self.message.as_deref().map(Message::text).unwrap_or_default()
    }
}

impl TaskState {
    /// The task is over, and its state never changes again.
    pub fn is_final(self) -> bool {
        matches!(self, Self::Completed | Self::Canceled | Self::Failed | Self::Rejected)
    }

    /// The task waits for its caller.
    pub fn is_waiting(self) -> bool {
        matches!(self, Self::InputRequired | Self::AuthRequired)
    }

    /// Nothing more happens unless the caller acts.
    pub fn is_settled(self) -> bool {
        self.is_final() || self.is_waiting()
    }

    /// The state's name up to 0.3, which is also the one shown to people, and its name in 1.0.
    pub(crate) fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Submitted => ("submitted", "TASK_STATE_SUBMITTED"),
            Self::Working => ("working", "TASK_STATE_WORKING"),
            Self::InputRequired => ("input-required", "TASK_STATE_INPUT_REQUIRED"),
            Self::AuthRequired => ("auth-required", "TASK_STATE_AUTH_REQUIRED"),
            Self::Completed => ("completed", "TASK_STATE_COMPLETED"),
            Self::Canceled => ("canceled", "TASK_STATE_CANCELED"),
            Self::Failed => ("failed", "TASK_STATE_FAILED"),
            Self::Rejected => ("rejected", "TASK_STATE_REJECTED"),
            Self::Unknown => ("unknown", "TASK_STATE_UNSPECIFIED"),
        }
    }
}

impl fmt::Display for TaskState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.names().0)
    }
}

impl Artifact {
    /// Adds a chunk's parts. Plain text joins the text before it, so that a reader of
    /// `parts[0]` sees the whole answer.
    pub(crate) fn append(&mut self, parts: &[Part]) {
        for part in parts {
            if let (Some(more), Some(last)) = (part.as_text(), self.parts.last_mut())
                && let Content::Text(text) = &mut last.content
                && (&last.media_type, &last.metadata) == (&part.media_type, &part.metadata)
            {
                text.push_str(more);
            } else {
                self.parts.push(part.clone());
            }
        }
    }
}
