//! Forgetting the tasks that settled longest ago, at a cost that follows what has changed.

use std::time::Duration;

use a2a_core::store::{Retention, StoreError};
use tokio::time::Instant;

use crate::database::{attempt, microseconds, now};
use crate::fault::Fault;
use crate::tasks::SqlStore;

const TIDY_EVERY: Duration = Duration::from_secs(30);
/// A tally misses a task that was committed late, or by a replica whose clock is behind.
const RECOUNT_EVERY: Duration = Duration::from_secs(3600);
/// Tasks are deleted in lots, so that others can write in between.
const LOT: u64 = 500;

const BYTES_SINCE: &str = "SELECT CAST(COALESCE(SUM(bytes), 0) AS BIGINT) FROM a2a_tasks \
                           WHERE agent = $1 AND settled = 1 AND updated_at >= $2";
/// The size of all settled tasks, and the time up to which they must go for the rest to fit in `$2`.
/// It is one statement, so replicas that tidy at once do not each delete the excess.
const RECOUNT: &str = "SELECT total, CASE WHEN total > $2 THEN (SELECT updated_at FROM ( \
        SELECT updated_at, SUM(bytes) OVER (ORDER BY updated_at ROWS UNBOUNDED PRECEDING) AS so_far \
        FROM a2a_tasks WHERE agent = $1 AND settled = 1 \
    ) AS oldest_first WHERE so_far >= total - $2 LIMIT 1) ELSE 0 END \
    FROM (SELECT CAST(COALESCE(SUM(bytes), 0) AS BIGINT) AS total FROM a2a_tasks WHERE agent = $1 AND settled = 1) AS size";
/// The conditions are repeated for a task that another replica resumes meanwhile.
const DELETE: &str = "DELETE FROM a2a_tasks WHERE settled + 0 = 1 AND updated_at <= $2 AND id IN ( \
    SELECT id FROM a2a_tasks WHERE agent = $1 AND settled = 1 AND updated_at <= $2 ORDER BY updated_at LIMIT $3)";

/// The most that the settled tasks took up when they were last tidied.
#[derive(Clone, Copy)]
pub(crate) struct Tally {
    bytes: i64,
    /// It covers those that settled before this, in microseconds.
    up_to: i64,
    tidied: Instant,
    recounted: Instant,
}

impl SqlStore {
    pub(crate) async fn enforce(
        &self,
        Retention { max_age, max_bytes }: Retention,
    ) -> Result<(), StoreError> {
        let (at, last) = (now(), *self.tally.lock());
        if last.is_some_and(|last| last.tidied.elapsed() < TIDY_EVERY.min(max_age / 2)) {
            return Ok(());
        }
        let (tally, too_many) =
            attempt(self.count(last, at, max_bytes.try_into().unwrap_or(i64::MAX))).await?;
        let up_to = too_many.max(at - microseconds(max_age));
        while attempt(self.delete_a_lot(up_to)).await? == LOT {}
        *self.tally.lock() = Some(tally);
        Ok(())
    }

    /// Also returns the time up to which tasks have to go for their size.
    async fn count(&self, last: Option<Tally>, at: i64, max_bytes: i64) -> Result<(Tally, i64), Fault> {
        let tidied = Instant::now();
        if let Some(last) = last.filter(|last| last.recounted.elapsed() < RECOUNT_EVERY) {
            let since = sqlx::query_scalar(BYTES_SINCE).bind(&*self.agent).bind(last.up_to);
            let added: i64 = since.fetch_one(&self.sql.pool).await?;
            if last.bytes + added <= max_bytes {
                return Ok((Tally { bytes: last.bytes + added, up_to: at, tidied, ..last }, 0));
            }
        }
        let recount = sqlx::query_as(RECOUNT).bind(&*self.agent).bind(max_bytes);
        let (bytes, too_many): (i64, i64) = recount.fetch_one(&self.sql.pool).await?;
        Ok((Tally { bytes: bytes.min(max_bytes), up_to: at, tidied, recounted: tidied }, too_many))
    }

    async fn delete_a_lot(&self, up_to: i64) -> Result<u64, Fault> {
        let delete = sqlx::query(DELETE).bind(&*self.agent).bind(up_to).bind(LOT as i64);
        Ok(delete.execute(&self.sql.pool).await?.rows_affected())
    }
}
