//! Reading logs from their batches.

use a2a_core::store::{Fingerprint, TaskHead, TaskLog};
use a2a_core::{Caller, ContextId, TaskId};
use sqlx::AssertSqlSafe;

use crate::batch;
use crate::fault::{DAMAGED, Fault};
use crate::tasks::SqlStore;

/// A task's creation time, id, context, caller and fingerprint; then a batch's version, its
/// entries, and the number of entries that those leave out.
type Row = (i64, String, String, String, Option<String>, i64, String, i64);

const HEAD: &str = "SELECT t.created_at, t.id, t.context_id, t.caller, t.fingerprint, b.version,";
const WHOLE: &str = "b.entries, CAST(0 AS BIGINT) FROM a2a_tasks t JOIN a2a_batches b ON b.task_id = t.id";
const OUTLINED: &str = "COALESCE(o.entries, b.entries), COALESCE(o.omitted, 0) \
                        FROM a2a_tasks t JOIN a2a_batches b ON b.task_id = t.id \
                        LEFT JOIN a2a_outlines o ON o.task_id = b.task_id AND o.version = b.version";

impl SqlStore {
    pub(crate) async fn read_after(&self, id: &TaskId, version: usize) -> Result<Option<TaskLog>, Fault> {
        let query = format!(
            "{HEAD} {WHOLE} WHERE t.id = $1 AND t.agent || '' = $2 AND t.version > $3 AND b.version >= \
             (SELECT COALESCE(MAX(version), 0) FROM a2a_batches WHERE task_id = $1 AND version <= $3)"
        );
        let query = sqlx::query_as(AssertSqlSafe(query)).bind(id.as_str()).bind(&*self.agent);
        Ok(logs(query.bind(version as i64).fetch_all(&self.sql.pool).await?, version)?.pop())
    }

    pub(crate) async fn read_context(
        &self,
        caller: &Caller,
        context: &ContextId,
    ) -> Result<Vec<TaskLog>, Fault> {
        let query =
            format!("{HEAD} {WHOLE} WHERE t.context_id = $1 AND t.agent || '' = $2 AND t.caller = $3");
        let query = sqlx::query_as(AssertSqlSafe(query)).bind(context.as_str()).bind(&*self.agent);
        logs(query.bind(caller.as_str()).fetch_all(&self.sql.pool).await?, 0)
    }

    /// Without `artifacts`, a log may lack all but its outline.
    pub(crate) async fn read_each(&self, ids: &[&str], artifacts: bool) -> Result<Vec<TaskLog>, Fault> {
        let batches = if artifacts { WHOLE } else { OUTLINED };
        let query = format!("{HEAD} {batches} WHERE t.id IN {}", self.sql.strings_of_first_parameter());
        let query = sqlx::query_as(AssertSqlSafe(query)).bind(serde_json::json!(ids).to_string());
        logs(query.fetch_all(&self.sql.pool).await?, 0)
    }
}

/// Each log's entries from `start` on, oldest task first. A gap is damage, never a shorter answer.
fn logs(mut rows: Vec<Row>, start: usize) -> Result<Vec<TaskLog>, Fault> {
    // The database would copy every batch in order to sort them.
    rows.sort_by(|a, b| (a.0, &a.1, a.5).cmp(&(b.0, &b.1, b.5)));
    let log = |batches: &[Row]| {
        let (_, id, context, caller, fingerprint, first, ..) = &batches[0];
        let gap =
            |version| Fault { what: DAMAGED, detail: format!("task {id} lacks entries before {version}") };
        let (first, mut entries, mut omitted_so_far) = (start.min(*first as usize), Vec::new(), 0);
        for (.., version, json, omitted) in batches {
            if *version as usize != first + entries.len() + omitted_so_far {
                return Err(gap(*version as usize));
            }
            batch::decode(json, &mut entries)?;
            omitted_so_far += *omitted as usize;
        }
        if first + entries.len() < start {
            return Err(gap(start));
        }
        entries.drain(..start - first);
        let head = TaskHead {
            id: id.as_str().into(),
            context_id: context.as_str().into(),
            caller: caller.as_str().into(),
            fingerprint: fingerprint
                .as_ref()
                .and_then(|text| hex::FromHex::from_hex(text).ok())
                .map(Fingerprint),
        };
        Ok(TaskLog { head, entries })
    };
    rows.chunk_by(|a, b| a.1 == b.1).map(log).collect()
}
