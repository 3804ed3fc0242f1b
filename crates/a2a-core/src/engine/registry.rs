//! Finds a task, in use or in the store, for the caller who owns it.

use std::sync::{Arc, Weak};

use foldhash::HashMap;
use parking_lot::Mutex;

use super::LiveTask;
use super::log_state::Runner;
use crate::error::{Error, ErrorKind};
use crate::model::{Caller, Task, TaskId};
use crate::store::{StoreError, TaskHead, TaskLog, TaskStore, is_storable_id};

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

    /// A new task needs its runner before anyone can find it, or it would pass for a deleted one.
    pub(super) fn add(&self, log: TaskLog, runner: Option<Runner>) -> Arc<LiveTask> {
        let task = Arc::new(LiveTask::new(log, self.in_use.clone()));
        task.change(|log| log.runner = runner);
        self.in_use.lock().insert(task.head().id.clone(), Arc::downgrade(&task));
        task
    }

    pub(super) async fn open(&self, caller: &Caller, id: &TaskId) -> Result<Arc<LiveTask>, Error> {
        let task = self.open_for_anyone(id).await?;
        owned_by(caller, task.head()).map(|()| task)
    }

    pub(super) async fn open_for_anyone(&self, id: &TaskId) -> Result<Arc<LiveTask>, Error> {
        if let Some(task) = self.in_use(id) {
            self.refresh(&task).await?;
            return Ok(task);
        }
        let _loading = self.loading.lock().await;
        match self.in_use(id) {
            Some(task) => Ok(task),
            None => Ok(self.add(self.load(id).await?, None)),
        }
    }

    pub(super) async fn snapshot(&self, caller: &Caller, id: &TaskId) -> Result<Task, Error> {
        match self.in_use(id).filter(|task| task.has_runner()) {
            Some(task) => owned_by(caller, task.head()).and_then(|()| task.snapshot()),
            None => {
                let log = self.load(id).await?;
                owned_by(caller, &log.head).map(|()| log.task())
            }
        }
    }

    /// Brings a task that has no runner here up to date with the store.
    pub(super) async fn refresh(&self, task: &LiveTask) -> Result<(), StoreError> {
        if let Some(version) = task.look(|log| log.runner.is_none().then_some(log.stored)) {
            let newer = self.store.entries_after(&task.head().id, version).await?;
            task.change(|log| log.mirror(version, newer));
        }
        Ok(())
    }

    pub(super) fn in_use(&self, id: &TaskId) -> Option<Arc<LiveTask>> {
        self.in_use.lock().get(id).and_then(Weak::upgrade)
    }

    pub(super) fn all(&self) -> Vec<Arc<LiveTask>> {
        self.in_use.lock().values().filter_map(Weak::upgrade).collect()
    }

    async fn load(&self, id: &TaskId) -> Result<TaskLog, Error> {
        if !is_storable_id(id.as_str()) {
            return Err(not_found());
        }
        self.store.load(id).await?.ok_or_else(not_found)
    }
}

/// Another caller's task looks like one that does not exist.
fn owned_by(caller: &Caller, head: &TaskHead) -> Result<(), Error> {
    if head.caller == *caller { Ok(()) } else { Err(not_found()) }
}

fn not_found() -> Error {
    ErrorKind::TaskNotFound.because("task not found")
}
