//! Listing and deleting tasks, for whoever owns the database.

use a2a_core::store::{Entry, StoreError};
use a2a_core::{Caller, Message, TaskId, TaskState};
use jiff::Timestamp;
use sqlx::AssertSqlSafe;

use crate::database::attempt;
use crate::{Database, batch};

/// The id, caller, state, `settled`, owner, creation time and first batch.
type Row = (String, String, String, i64, String, i64, String);

/// A task without its log.
#[derive(Debug, Clone)]
pub struct Summary {
    pub id: TaskId,
    pub caller: Caller,
    pub state: TaskState,
    pub created: Timestamp,
    /// The message that started it.
    pub message: Message,
    /// It is working, in another process that is alive.
    pub is_running_elsewhere: bool,
}

impl Database {
    /// An agent's tasks, oldest first. A store in memory lists none.
    pub async fn list(&self, agent: &str) -> Result<Vec<Summary>, StoreError> {
        let Some(sql) = &self.0 else { return Ok(Vec::new()) };
        let query = sqlx::query_as(
            "SELECT t.id, t.caller, t.state, t.settled, t.owner, t.created_at, b.entries FROM a2a_tasks t \
             JOIN a2a_batches b ON b.task_id = t.id AND b.version = 0 WHERE t.agent = $1 ORDER BY t.created_at, t.id",
        );
        attempt(async {
            let rows: Vec<Row> = query.bind(agent).fetch_all(&sql.pool).await?;
            let living = sql.living(rows.iter().filter(|row| row.3 == 0).map(|row| &*row.4)).await?;
            let summary = |(id, caller, state, settled, owner, created, json): Row| Summary {
                id: id.into(),
                caller: caller.into(),
                state: serde_json::from_value(state.into()).unwrap_or_default(),
                created: Timestamp::from_microsecond(created).unwrap_or_default(),
                // One damaged task must not hide the others, and has to be found in order to be deleted.
                message: first_message(&json).unwrap_or_else(|| Message::user("(damaged)")),
                is_running_elsewhere: settled == 0 && living.contains(&owner),
            };
            Ok(rows.into_iter().map(summary).collect())
        })
        .await
    }

    /// Deletes these tasks, whichever agent's they are, all or none.
    pub async fn delete(&self, ids: &[TaskId]) -> Result<(), StoreError> {
        let Some(sql) = &self.0 else { return Ok(()) };
        let delete = format!("DELETE FROM a2a_tasks WHERE id IN {}", sql.strings_of_first_parameter());
        let query = sqlx::query(AssertSqlSafe(delete)).bind(serde_json::json!(ids).to_string());
        attempt(async { Ok(query.execute(&sql.pool).await.map(drop)?) }).await
    }
}

fn first_message(batch: &str) -> Option<Message> {
    let mut entries = Vec::new();
    batch::decode(batch, &mut entries).ok()?;
    match &**entries.first()? {
        Entry::Received(message) => Some(message.clone()),
        _ => None,
    }
}
