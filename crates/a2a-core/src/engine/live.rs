//! A task's log while it is in use: its lock, and who is woken when it changes.

use std::pin::pin;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::Notify;

use super::log_state::{Backlog, LogState, Stop};
use super::registry::InUse;
use crate::error::Error;
use crate::model::*;
use crate::store::{Entry, TaskHead, TaskLog, fold, latest_state};

pub(crate) struct LiveTask {
    head: TaskHead,
    /// Never held across an await.
    log: Mutex<LogState>,
    /// Wakes followers, for every chunk.
    on_announce: Notify,
    /// Wakes those who only wait for the store.
    on_store: Notify,
    /// These wake the runner's two halves.
    on_backlog: Notify,
    on_stop: Notify,
    in_use: Arc<InUse>,
}

impl LiveTask {
    /// Takes a log that the store has, or is about to be given whole.
    pub(super) fn new(TaskLog { head, entries }: TaskLog, in_use: Arc<InUse>) -> Self {
        let [on_announce, on_store, on_backlog, on_stop] = std::array::from_fn(|_| Notify::new());
        Self {
            head,
            log: Mutex::new(LogState::stored(entries)),
            on_announce,
            on_store,
            on_backlog,
            on_stop,
            in_use,
        }
    }

    pub(crate) fn head(&self) -> &TaskHead {
        &self.head
    }

    /// A status for this task, with a message from the agent if there are parts.
    pub(crate) fn status(&self, state: TaskState, parts: Vec<Part>) -> TaskStatus {
        let message = (!parts.is_empty()).then(|| Message::new(Role::Agent, parts));
        TaskStatus::now(state, message.map(|message| message.in_task(&self.head.id, &self.head.context_id)))
    }

    pub(super) fn look<T>(&self, read: impl FnOnce(&LogState) -> T) -> T {
        read(&self.log.lock())
    }

    /// Changes the log, and wakes whoever that concerns.
    pub(super) fn change<T>(&self, edit: impl FnOnce(&mut LogState) -> T) -> T {
        let watched = |log: &LogState| {
            let storing = (log.stored, log.runner.is_some(), log.trouble.is_some());
            (log.announced, storing, log.backlog(), log.stop().is_some())
        };
        let mut log = self.log.lock();
        let before = watched(&log);
        let result = edit(&mut log);
        let (announced, storing, backlog, stopping) = watched(&log);
        drop(log);
        if announced != before.0 || storing.2 {
            self.on_announce.notify_waiters();
        }
        if storing != before.1 {
            self.on_store.notify_waiters();
        }
        if backlog > before.2 {
            self.on_backlog.notify_one();
        }
        if stopping && !before.3 {
            self.on_stop.notify_one();
        }
        result
    }

    pub(crate) fn record(&self, entry: Entry) {
        self.change(|log| log.record(entry));
    }

    /// Everything so far, announced or not.
    pub(crate) fn entries(&self) -> Vec<Arc<Entry>> {
        self.look(|log| log.entries.clone())
    }

    pub(super) fn entries_before(&self, cursor: usize) -> Vec<Arc<Entry>> {
        self.look(|log| log.entries[..cursor].to_vec())
    }

    pub(super) fn announced(&self) -> usize {
        self.look(|log| log.announced)
    }

    pub(super) fn has_runner(&self) -> bool {
        self.look(|log| log.runner.is_some())
    }

    pub(super) fn snapshot(&self) -> Result<Task, Error> {
        self.look(LogState::check)?;
        Ok(fold(&self.head, &self.entries_before(self.announced())))
    }

    pub(super) fn state_at(&self, cursor: usize) -> TaskState {
        self.look(|log| latest_state(&log.entries[..cursor]).unwrap_or_default())
    }

    /// Waits for announced entries past `cursor`, and takes at most `most`.
    pub(super) async fn read(&self, cursor: usize, most: usize) -> Result<Vec<Arc<Entry>>, Error> {
        self.wait(&self.on_announce, |log| {
            (cursor < log.announced).then(|| log.entries[cursor..log.announced.min(cursor + most)].to_vec())
        })
        .await
    }

    /// Waits until the task is finished or waiting, and the store knows.
    pub(super) async fn settled(&self) -> Result<(), Error> {
        self.wait(&self.on_store, |log| (log.state.is_settled() && log.runner.is_none()).then_some(())).await
    }

    /// Waits until no runner in this process has the task.
    pub(super) async fn released(&self) -> Result<(), Error> {
        self.wait(&self.on_store, |log| log.runner.is_none().then_some(())).await
    }

    /// Waits until the store has all but the chunks and notes.
    pub(super) async fn stored(&self) -> Result<(), Error> {
        self.wait(&self.on_store, |log| (log.stored >= log.gate).then_some(())).await
    }

    /// [`stored`](Self::stored) for the executor, which outwaits the store's troubles.
    pub(crate) async fn stored_at_last(&self) {
        loop {
            let mut woken = pin!(self.on_store.notified());
            woken.as_mut().enable();
            if self.look(|log| log.stored >= log.gate && log.stop().is_none()) {
                return;
            }
            woken.await;
        }
    }

    pub(super) async fn stopped(&self) -> Stop {
        loop {
            match self.look(|log| log.stop().cloned()) {
                Some(stop) => return stop,
                None => self.on_stop.notified().await,
            }
        }
    }

    pub(super) async fn backlog_reaches(&self, level: Backlog) {
        while self.look(LogState::backlog) < level {
            self.on_backlog.notified().await;
        }
    }

    async fn wait<T>(&self, signal: &Notify, ready: impl Fn(&LogState) -> Option<T>) -> Result<T, Error> {
        loop {
            let mut woken = pin!(signal.notified());
            {
                let log = self.log.lock();
                if let Some(result) = ready(&log) {
                    return Ok(result);
                }
                log.check()?;
                woken.as_mut().enable();
            }
            woken.await;
        }
    }

    /// Makes the next user of this task load it from the store.
    pub(super) fn forget(&self) {
        let mut in_use = self.in_use.lock();
        if in_use.get(&self.head.id).is_some_and(|task| std::ptr::eq(task.as_ptr(), self)) {
            in_use.remove(&self.head.id);
        }
    }
}

impl Drop for LiveTask {
    fn drop(&mut self) {
        self.forget();
    }
}
