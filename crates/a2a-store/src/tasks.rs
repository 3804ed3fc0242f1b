//! One agent's task logs, in SQL that both databases run.

use std::sync::Arc;

use a2a_core::store::*;
use a2a_core::{Caller, ContextId, TaskId};
use async_trait::async_trait;
use parking_lot::Mutex;

use crate::database::{Sql, attempt, microseconds, now};
use crate::fault::Fault;
use crate::retention::Tally;
use crate::sharing::Heard;
use crate::write::Write;

pub(crate) struct SqlStore {
    pub sql: Arc<Sql>,
    pub agent: Arc<str>,
    pub retention: Option<Retention>,
    pub tally: Mutex<Option<Tally>>,
    pub heard: Heard,
}

impl SqlStore {
    pub(crate) fn new(sql: Arc<Sql>, agent: &str, retention: Option<Retention>) -> Self {
        Self { heard: Heard::new(&sql), sql, agent: agent.into(), retention, tally: Mutex::default() }
    }

    /// The task with this fingerprint, unless that is too old or was lost. Then it gives the fingerprint up.
    async fn repeatable(&self, head: &TaskHead) -> Result<Option<TaskId>, Fault> {
        let fingerprint = head.fingerprint.map(|fingerprint| hex::encode(fingerprint.0)).unwrap_or_default();
        let free = "UPDATE a2a_tasks SET fingerprint = NULL WHERE agent = $1 AND fingerprint = $2 \
                    AND (state IN ('failed', 'canceled') OR created_at < $3)";
        let free = sqlx::query(free).bind(&*self.agent).bind(&fingerprint);
        free.bind(now() - microseconds(REPEAT_WINDOW)).execute(&self.sql.pool).await?;
        let find = sqlx::query_scalar("SELECT id FROM a2a_tasks WHERE agent = $1 AND fingerprint = $2");
        let id: Option<String> =
            find.bind(&*self.agent).bind(&fingerprint).fetch_optional(&self.sql.pool).await?;
        Ok(id.map(TaskId::from))
    }
}

#[async_trait]
impl TaskStore for SqlStore {
    async fn create(&self, head: &TaskHead, entries: &[Arc<Entry>]) -> Result<Created, StoreError> {
        while !attempt(self.sql.commit(Write::create(&self.agent, head, entries))).await? {
            if let Some(earlier) = attempt(self.repeatable(head)).await? {
                return Ok(Created::RepeatOf(earlier));
            }
        }
        Ok(Created::New)
    }

    async fn append(&self, id: &TaskId, version: usize, entries: &[Arc<Entry>]) -> Result<(), StoreError> {
        let is_current = attempt(self.sql.commit(Write::append(&self.agent, id, version, entries))).await?;
        is_current.then_some(()).ok_or(StoreError::Stale)
    }

    async fn load_after(&self, id: &TaskId, version: usize) -> Result<Option<TaskLog>, StoreError> {
        attempt(self.read_after(id, version)).await
    }

    fn webhooks(&self) -> &dyn WebhookStore {
        self
    }

    async fn conversation(&self, caller: &Caller, context: &ContextId) -> Result<Vec<TaskLog>, StoreError> {
        attempt(self.read_context(caller, context)).await
    }

    async fn list(&self, filter: &Filter) -> Result<Listed, StoreError> {
        attempt(self.page(filter)).await
    }

    fn shared(&self) -> Option<&dyn SharedStore> {
        Some(self)
    }
}
