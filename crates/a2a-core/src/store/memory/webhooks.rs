//! Webhooks in memory, and when each is due.

use std::collections::{BTreeMap, HashMap};

use async_trait::async_trait;

use super::{MemoryStore, Tasks};
use crate::model::TaskId;
use crate::store::{StoreError, Subscription, WebhookStore};

#[derive(Default)]
pub(super) struct Webhooks {
    by_task: HashMap<TaskId, BTreeMap<String, Subscription>>,
    /// Those with nothing more to deliver are left out, so that they cost a search nothing.
    due: BTreeMap<(TaskId, String), i64>,
}

impl Webhooks {
    pub(super) fn forget(&mut self, task: &TaskId) {
        for id in self.by_task.remove(task).into_iter().flat_map(BTreeMap::into_keys) {
            self.due.remove(&(task.clone(), id));
        }
    }
}

fn key(subscription: &Subscription) -> (TaskId, String) {
    (subscription.task.clone(), subscription.webhook.id.clone())
}

#[async_trait]
impl WebhookStore for MemoryStore {
    async fn put(&self, subscription: &Subscription) -> Result<(), StoreError> {
        let Tasks { by_id, webhooks, .. } = &mut *self.tasks.lock();
        if by_id.contains_key(&subscription.task) {
            let of_task = webhooks.by_task.entry(subscription.task.clone()).or_default();
            let earlier = of_task.get(&subscription.webhook.id);
            let due = webhooks.due.entry(key(subscription)).or_default();
            if earlier.is_some_and(|earlier| earlier.failures > 0) {
                *due = 0;
            }
            let cursor = earlier.unwrap_or(subscription).cursor;
            of_task.insert(subscription.webhook.id.clone(), Subscription { cursor, ..subscription.clone() });
        }
        Ok(())
    }

    async fn of_task(&self, task: &TaskId) -> Result<Vec<Subscription>, StoreError> {
        let tasks = self.tasks.lock();
        Ok(tasks.webhooks.by_task.get(task).into_iter().flat_map(BTreeMap::values).cloned().collect())
    }

    async fn delete(&self, task: &TaskId, id: &str) -> Result<(), StoreError> {
        let webhooks = &mut self.tasks.lock().webhooks;
        if let Some(deleted) = webhooks.by_task.get_mut(task).and_then(|of_task| of_task.remove(id)) {
            webhooks.due.remove(&key(&deleted));
        }
        Ok(())
    }

    async fn claim(&self, now: i64, until: i64, most: usize) -> Result<Vec<Subscription>, StoreError> {
        let Tasks { by_id, webhooks: Webhooks { by_task, due }, .. } = &mut *self.tasks.lock();
        let claimed = due.iter_mut().filter(|(_, due)| **due <= now).filter_map(|((task, id), due)| {
            let subscription = &by_task[task][id];
            (subscription.cursor < by_id[task].log.entries.len()).then(|| {
                *due = until;
                subscription.clone()
            })
        });
        Ok(claimed.take(most).collect())
    }

    async fn advance(&self, subscription: &Subscription, due: Option<i64>) -> Result<bool, StoreError> {
        let webhooks = &mut self.tasks.lock().webhooks;
        let of_task = webhooks.by_task.get_mut(&subscription.task);
        let Some(kept) = of_task.and_then(|it| it.get_mut(&subscription.webhook.id)) else {
            return Ok(false);
        };
        (kept.cursor, kept.failures) = (subscription.cursor, subscription.failures);
        match due {
            Some(due) => webhooks.due.insert(key(subscription), due),
            None => webhooks.due.remove(&key(subscription)),
        };
        Ok(true)
    }
}
