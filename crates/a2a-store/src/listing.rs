//! A page of one caller's tasks.

use a2a_core::TaskId;
use a2a_core::store::{Filter, Listed};

use crate::fault::Fault;
use crate::tasks::SqlStore;

/// An empty context or state matches all.
macro_rules! matching {
    ($columns:literal, $rest:literal) => {
        concat!(
            "SELECT ",
            $columns,
            " FROM a2a_tasks WHERE agent = $1 AND caller = $2 AND status_at >= $3 \
             AND ($4 = '' OR context_id = $4) AND ($5 = '' OR state = $5) ",
            $rest
        )
    };
}

impl SqlStore {
    pub(crate) async fn page(&self, filter: &Filter) -> Result<Listed, Fault> {
        let (caller, context) =
            (filter.caller.as_str(), filter.context.as_ref().map_or("", |id| id.as_str()));
        let state = filter.state.map(|state| state.to_string()).unwrap_or_default();
        let count = sqlx::query_scalar(matching!("COUNT(*)", ""));
        let count = count.bind(&self.agent).bind(caller).bind(filter.since).bind(context).bind(&state);
        let total: i64 = count.fetch_one(&self.sql.pool).await?;

        let (time, id) = filter.below.as_ref().map_or((i64::MAX, ""), |(time, id)| (*time, id.as_str()));
        let page = sqlx::query_as(matching!(
            "status_at, id",
            "AND (status_at, id) < ($6, $7) ORDER BY status_at DESC, id DESC LIMIT $8"
        ));
        let page = page.bind(&self.agent).bind(caller).bind(filter.since).bind(context).bind(&state);
        let rows: Vec<(i64, String)> =
            page.bind(time).bind(id).bind(filter.limit as i64).fetch_all(&self.sql.pool).await?;
        let mut logs = Vec::new();
        for (time, id) in rows {
            let id = TaskId::from(id);
            logs.extend(self.read(&id, 0).await?.map(|log| ((time, id), log)));
        }
        Ok(Listed { logs, total: total as usize })
    }
}
