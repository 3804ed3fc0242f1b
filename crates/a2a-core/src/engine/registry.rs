//! Finds a task, in use or in the store, for the caller who owns it.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::LiveTask;
use crate::error::{Error, ErrorKind};
use crate::model::{Caller, Task, TaskId};
use crate::store::{TaskHead, TaskLog, TaskStore};

/// Weak, so that a task leaves when its runner and its last reader have.
pub(super) type InUse = Mutex<HashMap<TaskId, Weak<LiveTask>>>;

pub(super) struct Registry {
    store: Arc<dyn TaskStore>,
    in_use: Arc<InUse>,
    /// Held while loading, so that no task is ever in memory twice.
    loading: tokio::sync::Mutex<()>,
}

impl Registry {
    pub(super) fn new(store: Arc<dyn TaskStore>) -> Self {
        Self { store, in_use: Arc::default(), loading: tokio::sync::Mutex::default() }
    }

    pub(super) fn add(&self, log: TaskLog) -> Arc<LiveTask> {
        let task = Arc::new(LiveTask::new(log, self.in_use.clone()));
        self.in_use.lock().insert(task.head().id.clone(), Arc::downgrade(&task));
        task
    }

    pub(super) async fn open(&self, caller: &Caller, id: &TaskId) -> Result<Arc<LiveTask>, Error> {
        if let Some(task) = self.find(caller, id)? {
            return Ok(task);
        }
        let _loading = self.loading.lock().await;
        match self.find(caller, id)? {
            Some(task) => Ok(task),
            None => Ok(self.add(self.load(caller, id).await?)),
        }
    }

    pub(super) async fn snapshot(&self, caller: &Caller, id: &TaskId) -> Result<Task, Error> {
        match self.find(caller, id)? {
            Some(task) => task.snapshot(),
            None => Ok(self.load(caller, id).await?.task()),
        }
    }

    pub(super) fn all(&self) -> Vec<Arc<LiveTask>> {
        self.in_use.lock().values().filter_map(Weak::upgrade).collect()
    }

    fn find(&self, caller: &Caller, id: &TaskId) -> Result<Option<Arc<LiveTask>>, Error> {
        let task = self.in_use.lock().get(id).and_then(Weak::upgrade);
        task.map(|task| owned_by(caller, task.head()).map(|()| task)).transpose()
    }

    async fn load(&self, caller: &Caller, id: &TaskId) -> Result<TaskLog, Error> {
        let log = self.store.load(id).await?.ok_or_else(not_found)?;
        owned_by(caller, &log.head).map(|()| log)
    }
}

/// Another caller's task looks like one that does not exist.
fn owned_by(caller: &Caller, head: &TaskHead) -> Result<(), Error> {
    if head.caller == *caller { Ok(()) } else { Err(not_found()) }
}

fn not_found() -> Error {
    ErrorKind::TaskNotFound.because("there is no such task")
}
