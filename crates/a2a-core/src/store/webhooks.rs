//! Webhooks as a store keeps them: each follows its task's log by a cursor.

use async_trait::async_trait;

use super::StoreError;
use crate::model::{TaskId, Webhook};
use crate::wire::Generation;

#[derive(Debug, Clone, PartialEq)]
pub struct Subscription {
    pub task: TaskId,
    pub webhook: Webhook,
    /// The generation that set it, which decides what is posted.
    pub generation: Generation,
    /// How much of the log has been delivered.
    pub cursor: usize,
    /// Failures in a row.
    pub failures: u32,
}

/// A task's webhooks go when it does. Times are milliseconds since 1970.
#[async_trait]
pub trait WebhookStore: Send + Sync {
    /// Adds one that is due at once. One with the same id is replaced, but keeps its cursor, and
    /// any claim on it unless it was failing.
    async fn put(&self, subscription: &Subscription) -> Result<(), StoreError>;

    /// In order of id.
    async fn of_task(&self, task: &TaskId) -> Result<Vec<Subscription>, StoreError>;

    async fn delete(&self, task: &TaskId, id: &str) -> Result<(), StoreError>;

    /// Takes up to `most` that are due `now` and behind their log, and makes them due again at
    /// `until`, in case the taker dies.
    async fn claim(&self, now: i64, until: i64, most: usize) -> Result<Vec<Subscription>, StoreError>;

    /// Saves the cursor and failures, and when it is next due; `None` is never. Returns whether it still exists.
    async fn advance(&self, subscription: &Subscription, due: Option<i64>) -> Result<bool, StoreError>;
}
