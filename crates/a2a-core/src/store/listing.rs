//! Listing one caller's tasks.

use super::{Entry, TaskLog};
use crate::model::{Caller, ContextId, TaskId, TaskState};

/// A task's place in a listing: its latest status time, in milliseconds, and its id.
pub type Position = (i64, TaskId);

pub struct Filter {
    pub caller: Caller,
    pub context: Option<ContextId>,
    pub state: Option<TaskState>,
    /// The earliest status time to include.
    pub since: i64,
    /// Where the page before ended.
    pub below: Option<Position>,
    pub limit: usize,
    /// If not, a log may lack the entries that are not [in its outline](Entry::is_in_outline).
    pub artifacts: bool,
}

pub struct Listed {
    /// The greatest position first.
    pub logs: Vec<(Position, TaskLog)>,
    /// Counted for the first page only, so that reading every page costs no more than the tasks do.
    pub total: Option<usize>,
}

/// The time of the latest status or note in a stretch of a log, in milliseconds.
pub fn latest_status_time(entries: &[std::sync::Arc<Entry>]) -> Option<i64> {
    entries.iter().rev().find_map(|entry| match &**entry {
        Entry::Status(status) | Entry::Note(status) => Some(status.timestamp?.as_millisecond()),
        _ => None,
    })
}
