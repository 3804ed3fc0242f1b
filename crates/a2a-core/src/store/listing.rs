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
    /// Where the page before ended. It does not affect the total.
    pub below: Option<Position>,
    pub limit: usize,
}

pub struct Listed {
    /// The greatest position first.
    pub logs: Vec<(Position, TaskLog)>,
    pub total: usize,
}

/// The time of the latest status or note in a stretch of a log, in milliseconds.
pub fn latest_status_time(entries: &[std::sync::Arc<Entry>]) -> Option<i64> {
    entries.iter().rev().find_map(|entry| match &**entry {
        Entry::Status(status) | Entry::Note(status) => Some(status.timestamp?.as_millisecond()),
        _ => None,
    })
}
