//! Where tasks are kept: each is a [`TaskHead`] and an append-only log of [`Entry`] values.

mod log;
mod memory;

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;

pub use log::{Entry, Fingerprint, TaskHead, TaskLog};
pub(crate) use log::{fold, latest_state};
pub use memory::{MemoryStore, Retention};

use crate::error::{Error, ErrorKind};
use crate::model::{Caller, ContextId, TaskId};

/// How long a repeated message still leads to the task that it started.
pub const REPEAT_WINDOW: Duration = Duration::from_secs(3600);

#[async_trait]
pub trait TaskStore: Send + Sync + 'static {
    /// Adds a task, unless its fingerprint belongs to one created within [`REPEAT_WINDOW`] that has
    /// neither failed nor been canceled. The check and the write are one atomic step.
    async fn create(&self, head: &TaskHead, entries: &[Arc<Entry>]) -> Result<Created, StoreError>;

    /// Adds entries to a log that is exactly `version` entries long.
    async fn append(&self, id: &TaskId, version: usize, entries: &[Arc<Entry>]) -> Result<(), StoreError>;

    async fn load(&self, id: &TaskId) -> Result<Option<TaskLog>, StoreError>;

    /// One caller's tasks in a conversation, oldest first.
    async fn conversation(&self, caller: &Caller, context: &ContextId) -> Result<Vec<TaskLog>, StoreError>;
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Created {
    New,
    RepeatOf(TaskId),
}

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("the task changed since it was read")]
    Stale,
    #[error("the task store is unavailable: {0}")]
    Unavailable(Box<dyn std::error::Error + Send + Sync>),
}

/// The cause goes to the log, since it may name paths or hosts that callers should not see.
impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        tracing::error!("{error}");
        ErrorKind::Internal.because("the agent could not use its task store; try again")
    }
}
