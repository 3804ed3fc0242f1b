//! One turn of a conversation.

use serde::Deserialize;
use serde_json::Value;

use super::{ContextId, MessageId, Metadata, Part, TaskId};
use crate::wire::read::{non_empty, or_default};

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Message {
    #[serde(default, alias = "message_id", deserialize_with = "or_default")]
    pub message_id: MessageId,
    pub role: Role,
    #[serde(default, deserialize_with = "or_default")]
    pub parts: Vec<Part>,
    #[serde(default, alias = "task_id", deserialize_with = "non_empty")]
    pub task_id: Option<TaskId>,
    #[serde(default, alias = "context_id", deserialize_with = "non_empty")]
    pub context_id: Option<ContextId>,
    #[serde(default, alias = "reference_task_ids", deserialize_with = "or_default")]
    pub reference_task_ids: Vec<TaskId>,
    #[serde(default, deserialize_with = "or_default")]
    pub extensions: Vec<String>,
    #[serde(default, deserialize_with = "or_default")]
    pub metadata: Metadata,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
pub enum Role {
    #[serde(rename = "ROLE_USER", alias = "user")]
    User,
    #[serde(rename = "ROLE_AGENT", alias = "agent")]
    Agent,
}

impl Message {
    pub fn new(role: Role, parts: Vec<Part>) -> Self {
        Self {
            message_id: MessageId::random(),
            role,
            parts,
            task_id: None,
            context_id: None,
            reference_task_ids: Vec::new(),
            extensions: Vec::new(),
            metadata: Metadata::new(),
        }
    }

    pub fn user(text: impl Into<String>) -> Self {
        Self::new(Role::User, vec![Part::text(text)])
    }

    /// Makes this the next message of an existing task.
    pub fn in_task(mut self, task: &TaskId, context: &ContextId) -> Self {
        self.task_id = Some(task.clone());
        self.context_id = Some(context.clone());
        self
    }

    pub fn with_metadata(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.metadata.insert(key.to_owned(), value.into());
        self
    }

    /// The text parts, a line apart: callers put separate utterances in separate parts.
    pub fn text(&self) -> String {
        self.parts.iter().filter_map(Part::as_text).collect::<Vec<_>>().join("\n")
    }
}
