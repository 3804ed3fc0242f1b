//! One agent's task logs, in SQL that both databases run.

use std::sync::Arc;

use a2a_core::store::*;
use a2a_core::{Caller, ContextId, TaskId, TaskState};
use async_trait::async_trait;
use parking_lot::Mutex;
use sqlx::AnyConnection;
use tokio::time::Instant;

use crate::database::{Presence, Sql, attempt, microseconds, now};
use crate::fault::{DAMAGED, Fault};
use crate::{batch, postgres};

pub(crate) struct SqlStore {
    pub sql: Arc<Sql>,
    pub agent: String,
    pub retention: Option<Retention>,
    pub tidied: Mutex<Option<Instant>>,
}

/// A task's id, context, caller and fingerprint, and a batch's version and entries.
type BatchRow = (String, String, String, Option<String>, i64, String);

macro_rules! select_batches {
    ($filter:literal) => {
        concat!(
            "SELECT t.id, t.context_id, t.caller, t.fingerprint, b.version, b.entries \
             FROM a2a_tasks t JOIN a2a_batches b ON b.task_id = t.id WHERE t.agent = $1 AND ",
            $filter,
            " ORDER BY t.created_at, t.id, b.version"
        )
    };
}

impl SqlStore {
    pub(crate) fn new(sql: Arc<Sql>, agent: &str, retention: Option<Retention>) -> Self {
        Self { sql, agent: agent.to_owned(), retention, tidied: Mutex::default() }
    }

    async fn try_create(&self, head: &TaskHead, entries: &[Arc<Entry>]) -> Result<Option<Created>, Fault> {
        let (json, state) = (batch::encode(entries), latest_state(entries).unwrap_or(TaskState::Submitted));
        let fingerprint = head.fingerprint.map(|fingerprint| hex::encode(fingerprint.0));
        let mut transaction = self.sql.pool.begin().await?;
        let insert = sqlx::query(
            "INSERT INTO a2a_tasks (id, agent, caller, context_id, fingerprint, state, settled, version, owner, bytes, \
             created_at, updated_at, status_at) VALUES ($1, $2, $3, $4, NULLIF($5, ''), $6, $7, $8, $9, $10, $11, $11, $12) \
             ON CONFLICT (agent, fingerprint) DO NOTHING",
        );
        let insert = (insert.bind(head.id.as_str()).bind(&self.agent).bind(head.caller.as_str()))
            .bind(head.context_id.as_str())
            .bind(fingerprint.as_deref().unwrap_or_default())
            .bind(state.to_string())
            .bind(i64::from(state.is_settled()))
            .bind(entries.len() as i64)
            .bind(&self.sql.owner)
            .bind(json.len() as i64)
            .bind(now())
            .bind(latest_status_time(entries).unwrap_or_default());
        let created = if insert.execute(&mut *transaction).await?.rows_affected() == 1 {
            insert_batch(&mut transaction, &head.id, 0, &json).await?;
            Some(Created::New)
        } else {
            self.repeatable(&mut transaction, fingerprint.as_deref().unwrap_or_default())
                .await?
                .map(Created::RepeatOf)
        };
        transaction.commit().await?;
        Ok(created)
    }

    /// The task with this fingerprint, unless that is too old or was lost. Then it gives the fingerprint up.
    async fn repeatable(
        &self,
        connection: &mut AnyConnection,
        fingerprint: &str,
    ) -> Result<Option<TaskId>, Fault> {
        let free = "UPDATE a2a_tasks SET fingerprint = NULL WHERE agent = $1 AND fingerprint = $2 \
                    AND (state IN ('failed', 'canceled') OR created_at < $3)";
        let free =
            sqlx::query(free).bind(&self.agent).bind(fingerprint).bind(now() - microseconds(REPEAT_WINDOW));
        free.execute(&mut *connection).await?;
        let find = sqlx::query_scalar("SELECT id FROM a2a_tasks WHERE agent = $1 AND fingerprint = $2");
        let id: Option<String> = find.bind(&self.agent).bind(fingerprint).fetch_optional(connection).await?;
        Ok(id.map(TaskId::from))
    }

    async fn try_append(&self, id: &TaskId, version: usize, entries: &[Arc<Entry>]) -> Result<bool, Fault> {
        let (json, state) = (batch::encode(entries), latest_state(entries));
        let mut transaction = self.sql.pool.begin().await?;
        let update = sqlx::query(
            "UPDATE a2a_tasks SET version = version + $4, bytes = bytes + $5, owner = $6, updated_at = $7, \
             status_at = COALESCE(NULLIF($10, 0), status_at), \
             state = CASE WHEN $8 = '' THEN state ELSE $8 END, settled = CASE WHEN $8 = '' THEN settled ELSE $9 END \
             WHERE id = $1 AND agent = $2 AND version = $3",
        );
        let update = (update.bind(id.as_str()).bind(&self.agent).bind(version as i64))
            .bind(entries.len() as i64)
            .bind(json.len() as i64)
            .bind(&self.sql.owner)
            .bind(now())
            .bind(state.map(|state| state.to_string()).unwrap_or_default())
            .bind(i64::from(state.is_some_and(TaskState::is_settled)))
            .bind(latest_status_time(entries).unwrap_or_default());
        let is_current = update.execute(&mut *transaction).await?.rows_affected() == 1;
        if is_current && !entries.is_empty() {
            insert_batch(&mut transaction, id, version, &json).await?;
            if let Presence::Lease(_) = self.sql.presence {
                sqlx::query(postgres::NOTIFY).bind(&self.sql.owner).execute(&mut *transaction).await?;
            }
        }
        transaction.commit().await?;
        Ok(is_current)
    }

    pub(crate) async fn read(&self, id: &TaskId, version: usize) -> Result<Option<TaskLog>, Fault> {
        let query = sqlx::query_as(select_batches!("t.id = $2 AND b.version >= $3"));
        let rows =
            query.bind(&self.agent).bind(id.as_str()).bind(version as i64).fetch_all(&self.sql.pool).await?;
        Ok(logs(rows, version)?.pop())
    }
}

async fn insert_batch(
    connection: &mut AnyConnection,
    id: &TaskId,
    version: usize,
    json: &str,
) -> Result<(), Fault> {
    let insert = sqlx::query("INSERT INTO a2a_batches (task_id, version, entries) VALUES ($1, $2, $3)");
    insert.bind(id.as_str()).bind(version as i64).bind(json).execute(connection).await?;
    Ok(())
}

/// Each log's entries from `start` on. A gap is damage, never a shorter answer.
fn logs(rows: Vec<BatchRow>, start: usize) -> Result<Vec<TaskLog>, Fault> {
    let mut logs: Vec<TaskLog> = Vec::new();
    for (id, context_id, caller, fingerprint, version, json) in rows {
        if logs.last().is_none_or(|log| log.head.id.as_str() != id) {
            let fingerprint = fingerprint.and_then(|text| hex::FromHex::from_hex(text).ok()).map(Fingerprint);
            let head =
                TaskHead { id: id.into(), context_id: context_id.into(), caller: caller.into(), fingerprint };
            logs.push(TaskLog { head, entries: Vec::new() });
        }
        let log = logs.last_mut().expect("one was just pushed");
        if version != (start + log.entries.len()) as i64 {
            return Err(Fault {
                what: DAMAGED,
                detail: format!("task {} lacks entries before {version}", log.head.id),
            });
        }
        batch::decode(&json, &mut log.entries)?;
    }
    Ok(logs)
}

#[async_trait]
impl TaskStore for SqlStore {
    async fn create(&self, head: &TaskHead, entries: &[Arc<Entry>]) -> Result<Created, StoreError> {
        loop {
            if let Some(created) = attempt(self.try_create(head, entries)).await? {
                return Ok(created);
            }
        }
    }

    async fn append(&self, id: &TaskId, version: usize, entries: &[Arc<Entry>]) -> Result<(), StoreError> {
        attempt(self.try_append(id, version, entries)).await?.then_some(()).ok_or(StoreError::Stale)
    }

    async fn load(&self, id: &TaskId) -> Result<Option<TaskLog>, StoreError> {
        attempt(self.read(id, 0)).await
    }

    async fn entries_after(&self, id: &TaskId, version: usize) -> Result<Vec<Arc<Entry>>, StoreError> {
        Ok(attempt(self.read(id, version)).await?.map(|log| log.entries).unwrap_or_default())
    }

    fn webhooks(&self) -> &dyn WebhookStore {
        self
    }

    async fn conversation(&self, caller: &Caller, context: &ContextId) -> Result<Vec<TaskLog>, StoreError> {
        let query = sqlx::query_as(select_batches!("t.context_id = $2 AND t.caller = $3"));
        let query = query.bind(&self.agent).bind(context.as_str()).bind(caller.as_str());
        attempt(async { logs(query.fetch_all(&self.sql.pool).await?, 0) }).await
    }

    async fn list(&self, filter: &Filter) -> Result<Listed, StoreError> {
        attempt(self.page(filter)).await
    }

    fn shared(&self) -> Option<&dyn SharedStore> {
        Some(self)
    }
}
