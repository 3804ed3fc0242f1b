//! What a stream carries.

use indexmap::IndexMap;

use super::{Artifact, ArtifactId, ContextId, Message, Task, TaskId, TaskStatus};

/// In the order in which they began.
pub(crate) type Artifacts = IndexMap<ArtifactId, Artifact, foldhash::fast::RandomState>;

#[derive(Debug, Clone, PartialEq)]
pub enum Event {
    /// The task as it stands.
    Task(Task),
    /// A reply that needs no task.
    Message(Message),
    Status {
        task_id: TaskId,
        context_id: ContextId,
        status: TaskStatus,
    },
    Artifact {
        task_id: TaskId,
        context_id: ContextId,
        chunk: ArtifactChunk,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub struct ArtifactChunk {
    pub artifact: Artifact,
    /// Adds to the artifact with this id. Otherwise the chunk creates or replaces it.
    pub append: bool,
    pub last_chunk: bool,
}

impl Event {
    /// The task that this event is about, and its conversation.
    pub fn task(&self) -> Option<(&TaskId, &ContextId)> {
        match self {
            Self::Task(task) => Some((&task.id, &task.context_id)),
            Self::Message(_) => None,
            Self::Status { task_id, context_id, .. } | Self::Artifact { task_id, context_id, .. } => {
                Some((task_id, context_id))
            }
        }
    }

    pub fn status(&self) -> Option<&TaskStatus> {
        match self {
            Self::Task(Task { status, .. }) | Self::Status { status, .. } => Some(status),
            Self::Message(_) | Self::Artifact { .. } => None,
        }
    }
}

impl ArtifactChunk {
    pub(crate) fn apply_to(&self, artifacts: &mut Artifacts) {
        match artifacts.get_mut(&self.artifact.artifact_id) {
            Some(artifact) if self.append => artifact.append(&self.artifact.parts),
            _ => drop(artifacts.insert(self.artifact.artifact_id.clone(), self.artifact.clone())),
        }
    }
}
