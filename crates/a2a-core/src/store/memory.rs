//! Tasks kept in memory, within bounds of age and size.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;
use tokio::time::Instant;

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
    by_context: HashMap<ContextId, BTreeSet<(Instant, TaskId)>>,
    settled: BTreeSet<(Instant, TaskId)>,
    bytes: usize,
    /// Each with the time that it is next due.
    webhooks: HashMap<TaskId, BTreeMap<String, (Subscription, Option<i64>)>>,
}

struct Kept {
    log: TaskLog,
    state: TaskState,
    created: Instant,
    settled: Option<Instant>,
    bytes: usize,
}

impl MemoryStore {
    pub fn new(retention: Retention) -> Self {
        Self { retention, tasks: Mutex::default() }
    }

    fn unexpired(&self) -> parking_lot::MutexGuard<'_, Tasks> {
        let mut tasks = self.tasks.lock();
        while let Some((since, _)) = tasks.settled.first()
            && (tasks.bytes > self.retention.max_bytes || since.elapsed() > self.retention.max_age)
        {
            tasks.forget_oldest();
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
        if let Some(state) = latest_state(entries) {
            kept.state = state;
            if let Some(since) = kept.settled {
                self.settled.remove(&(since, id.clone()));
            }
            kept.settled = state.is_settled().then(Instant::now);
            self.settled.extend(kept.settled.map(|since| (since, id.clone())));
        }
        Ok(())
    }

    fn forget_oldest(&mut self) {
        let Some(kept) = self.settled.pop_first().and_then(|(_, id)| self.by_id.remove(&id)) else { return };
        let head = kept.log.head;
        self.bytes -= kept.bytes;
        self.webhooks.remove(&head.id);
        if let Some(fingerprint) = head.fingerprint
            && self.by_fingerprint.get(&fingerprint) == Some(&head.id)
        {
            self.by_fingerprint.remove(&fingerprint);
        }
        if let Some(conversation) = self.by_context.get_mut(&head.context_id) {
            conversation.remove(&(kept.created, head.id));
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
        let kept = Kept { log, state: TaskState::Submitted, created, settled: None, bytes: 0 };
        tasks.by_id.insert(head.id.clone(), kept);
        tasks.by_context.entry(head.context_id.clone()).or_default().insert((created, head.id.clone()));
        tasks.extend(&head.id, 0, entries)?;
        Ok(Created::New)
    }

    async fn append(&self, id: &TaskId, version: usize, entries: &[Arc<Entry>]) -> Result<(), StoreError> {
        self.tasks.lock().extend(id, version, entries)
    }

    async fn load(&self, id: &TaskId) -> Result<Option<TaskLog>, StoreError> {
        Ok(self.unexpired().by_id.get(id).map(|kept| kept.log.clone()))
    }

    async fn entries_after(&self, id: &TaskId, version: usize) -> Result<Vec<Arc<Entry>>, StoreError> {
        let tasks = self.tasks.lock();
        Ok(tasks.by_id.get(id).and_then(|kept| kept.log.entries.get(version..)).unwrap_or_default().to_vec())
    }

    async fn list(&self, filter: &Filter) -> Result<Listed, StoreError> {
        let tasks = self.unexpired();
        let wanted = tasks.by_id.values().filter(|Kept { log: TaskLog { head, .. }, state, .. }| {
            head.caller == filter.caller
                && filter.context.as_ref().is_none_or(|context| *context == head.context_id)
                && filter.state.is_none_or(|wanted| wanted == *state)
        });
        let placed = wanted.map(|Kept { log, .. }| {
            ((latest_status_time(&log.entries).unwrap_or_default(), &log.head.id), log)
        });
        let mut matches: Vec<_> = placed.filter(|((time, _), _)| *time >= filter.since).collect();
        let total = matches.len();
        matches
            .retain(|(position, _)| filter.below.as_ref().is_none_or(|(time, id)| *position < (*time, id)));
        matches.sort_unstable_by_key(|(position, _)| std::cmp::Reverse(*position));
        let page = matches.into_iter().take(filter.limit);
        Ok(Listed { logs: page.map(|((time, id), log)| ((time, id.clone()), log.clone())).collect(), total })
    }

    fn webhooks(&self) -> &dyn WebhookStore {
        self
    }

    async fn conversation(&self, caller: &Caller, context: &ContextId) -> Result<Vec<TaskLog>, StoreError> {
        let tasks = self.unexpired();
        let logs = tasks.by_context.get(context).into_iter().flatten().map(|(_, id)| &tasks.by_id[id].log);
        Ok(logs.filter(|log| log.head.caller == *caller).cloned().collect())
    }
}

#[async_trait]
impl WebhookStore for MemoryStore {
    async fn put(&self, subscription: &Subscription) -> Result<(), StoreError> {
        let mut tasks = self.tasks.lock();
        if tasks.by_id.contains_key(&subscription.task) {
            let of_task = tasks.webhooks.entry(subscription.task.clone()).or_default();
            let id = subscription.webhook.id.clone();
            let earlier = of_task.get(&id);
            let cursor = earlier.map_or(subscription.cursor, |(earlier, _)| earlier.cursor);
            let claimed = earlier.filter(|(earlier, _)| earlier.failures == 0).and_then(|(_, due)| *due);
            of_task.insert(id, (Subscription { cursor, ..subscription.clone() }, claimed.or(Some(0))));
        }
        Ok(())
    }

    async fn of_task(&self, task: &TaskId) -> Result<Vec<Subscription>, StoreError> {
        Ok(self
            .tasks
            .lock()
            .webhooks
            .get(task)
            .into_iter()
            .flat_map(BTreeMap::values)
            .map(|(it, _)| it.clone())
            .collect())
    }

    async fn delete(&self, task: &TaskId, id: &str) -> Result<(), StoreError> {
        self.tasks.lock().webhooks.get_mut(task).map(|of_task| of_task.remove(id));
        Ok(())
    }

    async fn claim(&self, now: i64, until: i64, most: usize) -> Result<Vec<Subscription>, StoreError> {
        let Tasks { by_id, webhooks, .. } = &mut *self.tasks.lock();
        let all = webhooks.values_mut().flat_map(BTreeMap::values_mut);
        let due = all.filter(|(it, due)| {
            due.is_some_and(|due| due <= now) && it.cursor < by_id[&it.task].log.entries.len()
        });
        let claim = |(subscription, due): &mut (Subscription, Option<i64>)| {
            *due = Some(until);
            subscription.clone()
        };
        Ok(due.take(most).map(claim).collect())
    }

    async fn advance(&self, subscription: &Subscription, due: Option<i64>) -> Result<bool, StoreError> {
        let mut tasks = self.tasks.lock();
        let kept = tasks
            .webhooks
            .get_mut(&subscription.task)
            .and_then(|of_task| of_task.get_mut(&subscription.webhook.id));
        Ok(kept
            .map(|(kept, next)| {
                (kept.cursor, kept.failures, *next) = (subscription.cursor, subscription.failures, due)
            })
            .is_some())
    }
}
