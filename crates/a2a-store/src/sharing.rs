//! What the engine asks in order to work beside other processes.

use std::collections::HashMap;
use std::sync::atomic::{AtomicI64, Ordering};

use a2a_core::TaskId;
use a2a_core::store::{News, SharedStore, StoreError};
use async_trait::async_trait;
use parking_lot::Mutex;
use sqlx::AssertSqlSafe;
use tokio::sync::broadcast::{self, error::TryRecvError};

use crate::database::{Presence, Sql, attempt};
use crate::tasks::SqlStore;

/// The processes that have working tasks. It hops from one to the next, however many tasks each has.
const OWNERS: &str = "WITH RECURSIVE owners (name) AS ( \
        SELECT MIN(owner) FROM a2a_tasks WHERE agent = $1 AND settled = 0 UNION ALL \
        SELECT (SELECT MIN(owner) FROM a2a_tasks WHERE agent = $1 AND settled = 0 AND owner > name) \
        FROM owners WHERE name IS NOT NULL \
    ) SELECT name FROM owners WHERE name IS NOT NULL";

/// How far a store has followed the writes of other processes.
pub(crate) enum Heard {
    /// SQLite changes this number when another connection commits.
    DataVersion(AtomicI64),
    Notifications(Mutex<broadcast::Receiver<News>>),
}

impl Heard {
    pub(crate) fn new(sql: &Sql) -> Self {
        match &sql.presence {
            Presence::Lock(_) => Self::DataVersion(AtomicI64::new(-1)),
            Presence::Lease(lease) => Self::Notifications(Mutex::new(lease.news.subscribe())),
        }
    }
}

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

    async fn orphans(&self, with_own: bool) -> Result<Vec<(TaskId, usize)>, StoreError> {
        attempt(async {
            let mut owners: Vec<String> =
                sqlx::query_scalar(OWNERS).bind(&*self.agent).fetch_all(&self.sql.pool).await?;
            let living = self.sql.living(owners.iter().map(String::as_str)).await?;
            owners.retain(|owner| !living.contains(owner) && (with_own || *owner != self.sql.owner));
            if owners.is_empty() {
                return Ok(Vec::new());
            }
            let select = format!(
                "SELECT id, version FROM a2a_tasks WHERE agent = $2 AND settled = 0 AND owner IN {}",
                self.sql.strings_of_first_parameter()
            );
            let query = sqlx::query_as(AssertSqlSafe(select)).bind(serde_json::json!(owners).to_string());
            let rows: Vec<(String, i64)> = query.bind(&*self.agent).fetch_all(&self.sql.pool).await?;
            Ok(rows.into_iter().map(|(id, version)| (id.into(), version as usize)).collect())
        })
        .await
    }

    async fn tidy(&self) -> Result<(), StoreError> {
        match self.retention {
            Some(retention) => self.enforce(retention).await,
            None => Ok(()),
        }
    }

    async fn news(&self) -> Result<News, StoreError> {
        match &self.heard {
            Heard::DataVersion(heard) => {
                let query = sqlx::query_scalar("PRAGMA data_version");
                let version = attempt(async { Ok(query.fetch_one(&self.sql.pool).await?) }).await?;
                let is_quiet = heard.swap(version, Ordering::Relaxed) == version;
                Ok(if is_quiet { News::Of(Vec::new()) } else { News::Unspecified })
            }
            Heard::Notifications(unread) => {
                let (mut unread, mut ids) = (unread.lock(), Vec::new());
                loop {
                    match unread.try_recv() {
                        Ok(News::Of(more)) => ids.extend(more),
                        Err(TryRecvError::Empty | TryRecvError::Closed) => return Ok(News::Of(ids)),
                        Ok(News::Unspecified) | Err(TryRecvError::Lagged(_)) => {
                            *unread = unread.resubscribe();
                            return Ok(News::Unspecified);
                        }
                    }
                }
            }
        }
    }

    async fn changed(&self) {
        match &self.sql.presence {
            Presence::Lease(lease) => drop(lease.news.subscribe().recv().await),
            Presence::Lock(_) => std::future::pending().await,
        }
    }
}
