//! A page of one caller's tasks.

use std::collections::HashMap;

use a2a_core::store::{Filter, Listed};
use sqlx::AssertSqlSafe;

use crate::fault::Fault;
use crate::tasks::SqlStore;

const MOST_TRIES: u32 = 3;

impl SqlStore {
    /// A page is read again if a task is deleted meanwhile, since a short one would pass for the last.
    pub(crate) async fn page(&self, filter: &Filter) -> Result<Listed, Fault> {
        let mut tries = 1;
        loop {
            match self.try_page(filter).await? {
                (listed, is_whole) if is_whole || tries == MOST_TRIES => return Ok(listed),
                _ => tries += 1,
            }
        }
    }

    async fn try_page(&self, filter: &Filter) -> Result<(Listed, bool), Fault> {
        // Only the conditions that apply are written, so that each kind of listing gets its index.
        // Joining the agent to nothing leaves the planner only that of contexts.
        let matching = format!(
            "FROM a2a_tasks WHERE {} AND caller = $2 AND status_at >= $5 {}",
            if filter.context.is_some() { "context_id = $3 AND agent || '' = $1" } else { "agent = $1" },
            if filter.state.is_some() { "AND state = $4" } else { "" },
        );
        let state = filter.state.map(|state| state.to_string()).unwrap_or_default();
        let select = |statement: String| {
            (sqlx::query_as(AssertSqlSafe(statement)).bind(&*self.agent).bind(filter.caller.as_str()))
                .bind(filter.context.as_ref().map_or("", |id| id.as_str()))
                .bind(&state)
                .bind(filter.since)
        };

        let (time, id) = filter.below.as_ref().map_or((i64::MAX, ""), |(time, id)| (*time, id.as_str()));
        let page = select(format!(
            "SELECT status_at, id {matching} AND (status_at, id) < ($6, $7) ORDER BY status_at DESC, id DESC LIMIT $8"
        ));
        let rows: Vec<(i64, String)> =
            page.bind(time).bind(id).bind(filter.limit as i64).fetch_all(&self.sql.pool).await?;
        let total = match filter.below {
            Some(_) => None,
            None if rows.len() < filter.limit => Some(rows.len()),
            None => {
                let count = select(format!("SELECT COUNT(*), '' {matching}"));
                Some(count.fetch_one(&self.sql.pool).await?.0 as usize)
            }
        };

        let ids: Vec<&str> = rows.iter().map(|(_, id)| id.as_str()).collect();
        let logs = self.read_each(&ids, filter.artifacts).await?;
        let is_whole = logs.len() == ids.len();
        let mut logs: HashMap<_, _> = logs.into_iter().map(|log| (log.head.id.clone(), log)).collect();
        let placed = rows.into_iter().filter_map(|(time, id)| {
            let (id, log) = logs.remove_entry(&id.into())?;
            Some(((time, id), log))
        });
        Ok((Listed { logs: placed.collect(), total }, is_whole))
    }
}
