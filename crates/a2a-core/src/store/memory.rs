//! Tasks kept in memory, within bounds of age and size.

mod listing;
mod webhooks;

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use foldhash::HashMap;
use parking_lot::Mutex;
use tokio::time::Instant;

use self::listing::ByStatus;
use self::webhooks::Webhooks;
use super::*;
use crate::limits::MIB;
use crate::model::TaskState;

/// When tasks that are finished or waiting are forgotten, oldest first. A working task never is.
#[derive(Debug, Clone, Copy)]
pub struct Retention {
    pub max_age: Duration,
    pub max_bytes: usize,
}

impl Default for Retention {
    fn default() -> Self {
        Self { max_age: Duration::from_secs(24 * 3600), max_bytes: 256 * MIB }
    }
}

#[derive(Default)]
pub struct MemoryStore {
    retention: Retention,
    tasks: Mutex<Tasks>,
}

#[derive(Default)]
struct Tasks {
    by_id: HashMap<TaskId, Kept>,
    by_fingerprint: HashMap<Fingerprint, TaskId>,
    /// Oldest first, which is also the first to go.
    by_context: HashMap<ContextId, VecDeque<TaskId>>,
    settled: BTreeSet<(Instant, TaskId)>,
    bytes: usize,
    by_status: ByStatus,
    webhooks: Webhooks,
}

struct Kept {
    log: TaskLog,
    state: TaskState,
    /// The time of the latest status, in milliseconds. A task is listed once it has one.
    status_at: Option<i64>,
    created: Instant,
    settled: Option<Instant>,
    bytes: usize,
}

impl MemoryStore {
    pub fn new(retention: Retention) -> Self {
        Self { retention, tasks: Mutex::default() }
    }

    /// What `pick` makes of each task, in no order.
    pub fn pick<T>(&self, pick: impl FnMut(&TaskLog) -> Option<T>) -> Vec<T> {
        self.unexpired().by_id.values().map(|kept| &kept.log).filter_map(pick).collect()
    }

    pub fn forget(&self, ids: &[TaskId]) {
        let mut tasks = self.tasks.lock();
        ids.iter().for_each(|id| tasks.forget(id));
    }

    fn unexpired(&self) -> parking_lot::MutexGuard<'_, Tasks> {
        let mut tasks = self.tasks.lock();
        while let Some((since, id)) = tasks.settled.first()
            && (tasks.bytes > self.retention.max_bytes || since.elapsed() > self.retention.max_age)
        {
            let id = id.clone();
            tasks.forget(&id);
        }
        tasks
    }
}

impl Tasks {
    fn extend(&mut self, id: &TaskId, version: usize, entries: &[Arc<Entry>]) -> Result<(), StoreError> {
        let kept = self.by_id.get_mut(id).filter(|kept| kept.log.entries.len() == version);
        let kept = kept.ok_or(StoreError::Stale)?;
        kept.log.entries.extend_from_slice(entries);
        let bytes: usize = entries.iter().map(|entry| entry.weight()).sum();
        kept.bytes += bytes;
        self.bytes += bytes;
        let (state, status_at) = (latest_state(entries), latest_status_time(entries));
        if state.is_some() || status_at.is_some() {
            self.by_status.remove(kept);
            kept.state = state.unwrap_or(kept.state);
            kept.status_at = status_at.or(kept.status_at).or(Some(0));
            self.by_status.insert(kept);
        }
        if let Some(state) = state {
            if let Some(since) = kept.settled {
                self.settled.remove(&(since, id.clone()));
            }
            kept.settled = state.is_settled().then(Instant::now);
            self.settled.extend(kept.settled.map(|since| (since, id.clone())));
        }
        Ok(())
    }

    fn forget(&mut self, id: &TaskId) {
        let Some(kept) = self.by_id.remove(id) else { return };
        if let Some(since) = kept.settled {
            self.settled.remove(&(since, id.clone()));
        }
        self.by_status.remove(&kept);
        let head = kept.log.head;
        self.bytes -= kept.bytes;
        self.webhooks.forget(&head.id);
        if let Some(fingerprint) = head.fingerprint
            && self.by_fingerprint.get(&fingerprint) == Some(&head.id)
        {
            self.by_fingerprint.remove(&fingerprint);
        }
        if let Some(conversation) = self.by_context.get_mut(&head.context_id) {
            conversation.iter().position(|id| *id == head.id).map(|place| conversation.remove(place));
            if conversation.is_empty() {
                self.by_context.remove(&head.context_id);
            }
        }
    }

    fn repeatable(&self, fingerprint: &Fingerprint) -> Option<&TaskId> {
        let kept = &self.by_id[self.by_fingerprint.get(fingerprint)?];
        let lost = matches!(kept.state, TaskState::Failed | TaskState::Canceled);
        (!lost && kept.created.elapsed() < REPEAT_WINDOW).then_some(&kept.log.head.id)
    }
}

#[async_trait]
impl TaskStore for MemoryStore {
    async fn create(&self, head: &TaskHead, entries: &[Arc<Entry>]) -> Result<Created, StoreError> {
        let mut tasks = self.unexpired();
        if let Some(fingerprint) = head.fingerprint {
            if let Some(earlier) = tasks.repeatable(&fingerprint) {
                return Ok(Created::RepeatOf(earlier.clone()));
            }
            tasks.by_fingerprint.insert(fingerprint, head.id.clone());
        }
        let created = Instant::now();
        let log = TaskLog { head: head.clone(), entries: Vec::new() };
        let kept =
            Kept { log, state: TaskState::Submitted, status_at: None, created, settled: None, bytes: 0 };
        tasks.by_id.insert(head.id.clone(), kept);
        tasks.by_context.entry(head.context_id.clone()).or_default().push_back(head.id.clone());
        tasks.extend(&head.id, 0, entries)?;
        Ok(Created::New)
    }

    async fn append(&self, id: &TaskId, version: usize, entries: &[Arc<Entry>]) -> Result<(), StoreError> {
        self.tasks.lock().extend(id, version, entries)
    }

    async fn load_after(&self, id: &TaskId, version: usize) -> Result<Option<TaskLog>, StoreError> {
        let tasks = self.unexpired();
        let log = tasks.by_id.get(id).map(|kept| &kept.log).filter(|log| version < log.entries.len());
        Ok(log.map(|log| TaskLog { head: log.head.clone(), entries: log.entries[version..].to_vec() }))
    }

    async fn list(&self, filter: &Filter) -> Result<Listed, StoreError> {
        Ok(self.unexpired().page(filter))
    }

    fn webhooks(&self) -> &dyn WebhookStore {
        self
    }

    async fn conversation(&self, caller: &Caller, context: &ContextId) -> Result<Vec<TaskLog>, StoreError> {
        let tasks = self.unexpired();
        let logs = tasks.by_context.get(context).into_iter().flatten().map(|id| &tasks.by_id[id].log);
        Ok(logs.filter(|log| log.head.caller == *caller).cloned().collect())
    }
}
