//! A caller's tasks, a page at a time.

use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use super::Engine;
use crate::error::{Error, ErrorKind};
use crate::model::{Caller, TaskPage, TaskQuery};
use crate::store::{Filter, Position, is_storable_id};

const USUAL_PAGE_SIZE: usize = 50;
const LARGEST_PAGE_SIZE: usize = 100;

impl Engine {
    pub async fn list(&self, caller: &Caller, query: TaskQuery) -> Result<TaskPage, Error> {
        let page_size = query.page_size.unwrap_or(USUAL_PAGE_SIZE);
        if !(1..=LARGEST_PAGE_SIZE).contains(&page_size) {
            return Err(
                ErrorKind::InvalidParams.because(format!("pageSize is from 1 to {LARGEST_PAGE_SIZE}"))
            );
        }
        let bad_token = || ErrorKind::InvalidParams.because("the pageToken is not one that this agent gave");
        let token = query.page_token.map(|token| read_token(&token).ok_or_else(bad_token));
        let (first_total, below) = token.transpose()?.unzip();
        if query.context_id.as_ref().is_some_and(|id| !is_storable_id(id.as_str())) {
            return Ok(TaskPage { page_size, ..TaskPage::default() });
        }
        // Status times are whole milliseconds, so a finer bound rounds up.
        let since = query
            .status_timestamp_after
            .map_or(i64::MIN, |at| at.as_millisecond() + i64::from(at.subsec_nanosecond() % 1_000_000 > 0));
        let filter = Filter {
            caller: caller.clone(),
            context: query.context_id,
            state: query.status,
            since,
            below,
            limit: page_size + 1,
            artifacts: query.include_artifacts,
        };

        let mut listed = self.0.options.store.list(&filter).await?;
        let has_more = listed.logs.len() > page_size;
        listed.logs.truncate(page_size);
        let total_size = listed.total.or(first_total).unwrap_or_default();
        let last = listed.logs.last().filter(|_| has_more);
        let next_page_token = last
            .map(|((time, id), _)| URL_SAFE_NO_PAD.encode(format!("{total_size} {time} {id}")))
            .unwrap_or_default();
        let tasks = listed.logs.into_iter().map(|(_, mut log)| {
            log.entries.retain(|entry| query.include_artifacts || entry.is_in_outline());
            log.task().with_history_length(query.history_length)
        });
        Ok(TaskPage { tasks: tasks.collect(), next_page_token, page_size, total_size })
    }
}

/// The total that the first page gave, and where the page before ended.
fn read_token(token: &str) -> Option<(usize, Position)> {
    let text = String::from_utf8(URL_SAFE_NO_PAD.decode(token).ok()?).ok()?;
    let (total, position) = text.split_once(' ')?;
    let (time, id) = position.split_once(' ').filter(|(_, id)| is_storable_id(id))?;
    // The total is an int32 on the wire.
    let total = usize::try_from(total.parse::<i32>().ok()?).ok()?;
    Some((total, (time.parse().ok()?, id.into())))
}
