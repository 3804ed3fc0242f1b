//! What the engine asks in order to work beside other processes, and retention.

use std::collections::HashMap;
use std::time::Duration;

use a2a_core::TaskId;
use a2a_core::store::{Retention, SharedStore, StoreError};
use async_trait::async_trait;
use sqlx::AssertSqlSafe;
use tokio::time::Instant;

use crate::database::{Presence, attempt, microseconds, now};
use crate::fault::Fault;
use crate::tasks::SqlStore;

const TIDY_EVERY: Duration = Duration::from_secs(30);
/// Tasks are deleted in lots, so that others can write in between.
const LOT: u64 = 2000;

#[async_trait]
impl SharedStore for SqlStore {
    async fn versions(&self, ids: &[TaskId]) -> Result<HashMap<TaskId, usize>, StoreError> {
        let select = format!(
            "SELECT id, version FROM a2a_tasks WHERE id IN {}",
            self.sql.strings_of_first_parameter()
        );
        let query = sqlx::query_as(AssertSqlSafe(select)).bind(serde_json::json!(ids).to_string());
        let rows: Vec<(String, i64)> = attempt(async { Ok(query.fetch_all(&self.sql.pool).await?) }).await?;
        Ok(rows.into_iter().map(|(id, version)| (id.into(), version as usize)).collect())
    }

    async fn orphans(&self) -> Result<Vec<(TaskId, usize)>, StoreError> {
        attempt(async {
            let query =
                sqlx::query_as("SELECT id, version, owner FROM a2a_tasks WHERE agent = $1 AND settled = 0");
            let working: Vec<(String, i64, String)> =
                query.bind(&self.agent).fetch_all(&self.sql.pool).await?;
            let living = self.sql.living(working.iter().map(|row| &*row.2)).await?;
            let orphans = working.into_iter().filter(|(.., owner)| !living.contains(owner));
            Ok(orphans.map(|(id, version, _)| (id.into(), version as usize)).collect())
        })
        .await
    }

    async fn tidy(&self) -> Result<(), StoreError> {
        let Some(retention) = self.retention else { return Ok(()) };
        let is_due =
            self.tidied.lock().is_none_or(|at| at.elapsed() >= TIDY_EVERY.min(retention.max_age / 2));
        if is_due {
            while attempt(self.delete_a_lot(retention)).await? == LOT {}
            *self.tidied.lock() = Some(Instant::now());
        }
        Ok(())
    }

    async fn changed(&self) {
        match &self.sql.presence {
            Presence::Lease(lease) => lease.written.notified().await,
            Presence::Lock(_) => std::future::pending().await,
        }
    }
}

impl SqlStore {
    async fn delete_a_lot(&self, Retention { max_age, max_bytes }: Retention) -> Result<u64, Fault> {
        let delete = sqlx::query(
            "DELETE FROM a2a_tasks WHERE settled = 1 AND id IN (SELECT id FROM ( \
                 SELECT id, updated_at, SUM(bytes) OVER (ORDER BY updated_at DESC, id) AS bytes_up_to_here \
                 FROM a2a_tasks WHERE agent = $1 AND settled = 1 \
             ) AS newest_first WHERE updated_at < $2 OR bytes_up_to_here > $3 LIMIT $4)",
        );
        let delete = delete.bind(&self.agent).bind(now() - microseconds(max_age));
        let delete = delete.bind(i64::try_from(max_bytes).unwrap_or(i64::MAX)).bind(LOT as i64);
        Ok(delete.execute(&self.sql.pool).await?.rows_affected())
    }
}
