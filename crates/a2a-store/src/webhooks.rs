//! Webhooks, and how far each has been delivered.

use a2a_core::TaskId;
use a2a_core::store::{StoreError, Subscription, WebhookStore};
use async_trait::async_trait;
use sqlx::Any;
use sqlx::any::AnyArguments;
use sqlx::query::Query;

use crate::database::attempt;
use crate::fault::{DAMAGED, Fault};
use crate::tasks::SqlStore;

/// The task, the config, how much has been delivered, and the failures.
type Row = (String, String, i64, i64);

fn subscription((task, config, delivered, failures): Row) -> Result<Subscription, Fault> {
    // The parser's message could quote a token.
    let unreadable = |_| Fault { what: DAMAGED, detail: format!("a webhook of task {task}") };
    let (generation, webhook) = serde_json::from_str(&config).map_err(unreadable)?;
    Ok(Subscription {
        task: task.into(),
        webhook,
        generation,
        cursor: delivered as usize,
        failures: failures as u32,
    })
}

impl SqlStore {
    /// Whether the statement changed a row.
    async fn changes(&self, statement: Query<'_, Any, AnyArguments>) -> Result<bool, StoreError> {
        attempt(async { Ok(statement.execute(&self.sql.pool).await?.rows_affected() > 0) }).await
    }
}

#[async_trait]
impl WebhookStore for SqlStore {
    async fn put(&self, it: &Subscription) -> Result<(), StoreError> {
        let put = sqlx::query(
            "INSERT INTO a2a_webhooks (task_id, id, config, delivered, failures, due_at) VALUES ($1, $2, $3, $4, 0, 0) \
             ON CONFLICT (task_id, id) DO UPDATE SET config = excluded.config, failures = 0, \
             due_at = CASE WHEN a2a_webhooks.failures = 0 THEN COALESCE(a2a_webhooks.due_at, 0) ELSE 0 END",
        );
        let config = serde_json::json!([it.generation, it.webhook]).to_string();
        self.changes(put.bind(it.task.as_str()).bind(&it.webhook.id).bind(config).bind(it.cursor as i64))
            .await
            .map(drop)
    }

    async fn of_task(&self, task: &TaskId) -> Result<Vec<Subscription>, StoreError> {
        let query = sqlx::query_as(
            "SELECT task_id, config, delivered, failures FROM a2a_webhooks WHERE task_id = $1 ORDER BY id",
        );
        attempt(async {
            query.bind(task.as_str()).fetch_all(&self.sql.pool).await?.into_iter().map(subscription).collect()
        })
        .await
    }

    async fn delete(&self, task: &TaskId, id: &str) -> Result<(), StoreError> {
        self.changes(
            sqlx::query("DELETE FROM a2a_webhooks WHERE task_id = $1 AND id = $2")
                .bind(task.as_str())
                .bind(id),
        )
        .await
        .map(drop)
    }

    async fn claim(&self, now: i64, until: i64, most: usize) -> Result<Vec<Subscription>, StoreError> {
        let query = sqlx::query_as(
            "SELECT w.task_id, w.config, w.delivered, w.failures FROM a2a_webhooks w CROSS JOIN a2a_tasks t \
             WHERE w.due_at <= $2 AND t.id = w.task_id AND t.agent = $1 AND w.delivered < t.version ORDER BY w.due_at LIMIT $3",
        );
        let query = query.bind(&*self.agent).bind(now).bind(most as i64);
        let mut claimed = Vec::new();
        for row in attempt(async { Ok(query.fetch_all(&self.sql.pool).await?) }).await? {
            let it = subscription(row)?;
            // Of replicas that found the same row, only one changes it.
            let claim = sqlx::query(
                "UPDATE a2a_webhooks SET due_at = $3 WHERE task_id = $1 AND id = $2 AND due_at <= $4 AND delivered = $5",
            );
            if self
                .changes(
                    claim
                        .bind(it.task.as_str())
                        .bind(&it.webhook.id)
                        .bind(until)
                        .bind(now)
                        .bind(it.cursor as i64),
                )
                .await?
            {
                claimed.push(it);
            }
        }
        Ok(claimed)
    }

    async fn advance(&self, it: &Subscription, due: Option<i64>) -> Result<bool, StoreError> {
        let update = sqlx::query(
            "UPDATE a2a_webhooks SET delivered = $3, failures = $4, due_at = NULLIF($5, -1) WHERE task_id = $1 AND id = $2",
        );
        let update = update
            .bind(it.task.as_str())
            .bind(&it.webhook.id)
            .bind(it.cursor as i64)
            .bind(i64::from(it.failures));
        self.changes(update.bind(due.unwrap_or(-1))).await
    }
}
