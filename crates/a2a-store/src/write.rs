//! Writes to task logs, and the statements that make any number of them at once.

use std::collections::HashSet;
use std::sync::Arc;

use a2a_core::store::{Entry, TaskHead, latest_state, latest_status_time};
use a2a_core::{TaskId, TaskState};
use serde::Serialize;
use sqlx::{AnyConnection, AssertSqlSafe};

use crate::database::{Sql, now};
use crate::fault::Fault;
use crate::{batch, postgres};

/// A smaller batch is read as fast as its outline would be.
const OUTLINED_BYTES: usize = 2048;

/// Each statement reads its rows from the JSON array `$1`. The columns are those of [`Write::row`].
const CREATE: [&str; 2] = [
    "INSERT INTO a2a_tasks (id, agent, version, bytes, updated_at, created_at, status_at, state, settled, \
     caller, context_id, fingerprint, owner) \
     SELECT value ->> 0, value ->> 1, CAST(value ->> 3 AS BIGINT), CAST(value ->> 4 AS BIGINT), \
     CAST(value ->> 5 AS BIGINT), CAST(value ->> 5 AS BIGINT), COALESCE(CAST(value ->> 6 AS BIGINT), 0), \
     COALESCE(value ->> 7, 'submitted'), COALESCE(CAST(value ->> 8 AS BIGINT), 0), \
     value ->> 9, value ->> 10, value ->> 11, $2 FROM ",
    " WHERE true ON CONFLICT (agent, fingerprint) DO NOTHING RETURNING id",
];
/// Joining the agent to nothing leaves the planner only the index of ids.
const APPEND: [&str; 2] = [
    "UPDATE a2a_tasks SET version = CAST(value ->> 3 AS BIGINT), bytes = bytes + CAST(value ->> 4 AS BIGINT), \
     updated_at = CAST(value ->> 5 AS BIGINT), status_at = COALESCE(CAST(value ->> 6 AS BIGINT), status_at), \
     state = COALESCE(value ->> 7, state), settled = COALESCE(CAST(value ->> 8 AS BIGINT), settled), owner = $2 FROM ",
    " WHERE a2a_tasks.id = (value ->> 0) AND agent || '' = (value ->> 1) AND version = CAST(value ->> 2 AS BIGINT) \
     RETURNING a2a_tasks.id",
];

pub(crate) struct Write {
    pub id: TaskId,
    agent: Arc<str>,
    /// Set when the write creates the task.
    head: Option<TaskHead>,
    /// The length of the log that it follows.
    version: usize,
    length: usize,
    at: i64,
    status_at: Option<i64>,
    state: Option<TaskState>,
    pub batch: String,
    /// With the number of entries that it leaves out.
    outline: Option<(String, usize)>,
}

impl Write {
    pub(crate) fn create(agent: &Arc<str>, head: &TaskHead, entries: &[Arc<Entry>]) -> Self {
        Self { head: Some(head.clone()), ..Self::append(agent, &head.id, 0, entries) }
    }

    pub(crate) fn append(agent: &Arc<str>, id: &TaskId, version: usize, entries: &[Arc<Entry>]) -> Self {
        let batch = batch::encode(entries);
        let has_outline = batch.len() > OUTLINED_BYTES && !entries.iter().all(|entry| entry.is_in_outline());
        let outline = has_outline.then(|| {
            let kept: Vec<_> = entries.iter().filter(|entry| entry.is_in_outline()).cloned().collect();
            (batch::encode(&kept), entries.len() - kept.len())
        });
        Self {
            id: id.clone(),
            agent: agent.clone(),
            head: None,
            version,
            length: entries.len(),
            at: now(),
            status_at: latest_status_time(entries),
            state: latest_state(entries),
            outline: outline.filter(|(outline, _)| outline.len() < batch.len() / 4),
            batch,
        }
    }

    fn row(&self) -> impl Serialize {
        let head = self.head.as_ref();
        (
            &self.id,
            &*self.agent,
            self.version,
            self.version + self.length,
            self.batch.len() + self.outline.as_ref().map_or(0, |(outline, _)| outline.len()),
            self.at,
            self.status_at,
            self.state.map(|state| state.to_string()),
            self.state.map(|state| u8::from(state.is_settled())),
            head.map(|head| &head.caller),
            head.map(|head| &head.context_id),
            head.and_then(|head| head.fingerprint).map(|fingerprint| hex::encode(fingerprint.0)),
        )
    }
}

/// Makes writes to different tasks, inside a transaction, and returns the tasks that took theirs.
/// A write is refused when its version is stale or its fingerprint is taken.
pub(crate) async fn apply(
    sql: &Sql,
    connection: &mut AnyConnection,
    writes: &[&Write],
) -> Result<HashSet<String>, Fault> {
    let (mut creates, mut appends): (Vec<&Write>, Vec<&Write>) =
        writes.iter().partition(|write| write.head.is_some());
    // Transactions that lock in the same order cannot wait for each other in a ring.
    creates.sort_by_key(|write| write.head.as_ref().and_then(|head| head.fingerprint).map(|it| it.0));
    appends.sort_by_key(|write| &write.id);
    let mut taken = HashSet::new();
    for ([start, end], writes) in [(CREATE, &creates), (APPEND, &appends)] {
        if !writes.is_empty() {
            let statement = [start, sql.arrays_of_first_parameter(), end].concat();
            let rows: Vec<_> = writes.iter().map(|write| write.row()).collect();
            let rows = serde_json::to_string(&rows).expect("rows always serialize");
            let query = sqlx::query_scalar(AssertSqlSafe(statement)).bind(rows).bind(&sql.owner);
            let ids: Vec<String> = query.fetch_all(&mut *connection).await?;
            taken.extend(ids);
        }
    }

    let grows = |write: &&Write| write.length > 0 && taken.contains(write.id.as_str());
    let grown: Vec<&Write> = writes.iter().copied().filter(grows).collect();
    insert_batches(connection, &grown).await?;
    let news: Vec<_> = appends.into_iter().filter(grows).map(|write| &write.id).collect();
    if sql.is_postgres() && !news.is_empty() {
        postgres::announce(connection, &sql.owner, &news).await?;
    }
    Ok(taken)
}

/// These rows are bound one by one, since quoting a large batch as JSON would cost more than storing it.
async fn insert_batches(connection: &mut AnyConnection, writes: &[&Write]) -> Result<(), Fault> {
    if !writes.is_empty() {
        let start = "INSERT INTO a2a_batches (task_id, version, entries) VALUES ";
        let mut insert = sqlx::query(with_values(start, writes.len(), 3));
        for write in writes {
            insert = insert.bind(write.id.as_str()).bind(write.version as i64).bind(&write.batch);
        }
        insert.execute(&mut *connection).await?;
    }
    let outlined: Vec<_> = writes.iter().filter_map(|write| Some((write, write.outline.as_ref()?))).collect();
    if !outlined.is_empty() {
        let start = "INSERT INTO a2a_outlines (task_id, version, entries, omitted) VALUES ";
        let mut insert = sqlx::query(with_values(start, outlined.len(), 4));
        for (write, (outline, omitted)) in outlined {
            insert =
                insert.bind(write.id.as_str()).bind(write.version as i64).bind(outline).bind(*omitted as i64);
        }
        insert.execute(connection).await?;
    }
    Ok(())
}

fn with_values(start: &str, rows: usize, columns: usize) -> AssertSqlSafe<String> {
    let mut statement = start.to_owned();
    for index in 0..rows * columns {
        let before = match (index, index % columns) {
            (0, _) => "($",
            (_, 0) => "), ($",
            _ => ", $",
        };
        statement.extend([before, &(index + 1).to_string()]);
    }
    AssertSqlSafe(statement + ")")
}
