//! A task's log while it is in use, and every rule about what may be added to it.

use std::pin::pin;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::Notify;

use super::registry::InUse;
use crate::error::{Error, ErrorKind};
use crate::limits::{MIB, TASK_OUTPUT};
use crate::model::*;
use crate::store::{Entry, TaskHead, TaskLog, fold, latest_state};

pub(crate) struct LiveTask {
    head: TaskHead,
    /// Never held across an await.
    log: Mutex<Log>,
    /// Wakes followers, for every chunk.
    on_announce: Notify,
    /// Wakes those who only wait for the store.
    on_store: Notify,
    /// Wakes the runner's two halves.
    on_backlog: Notify,
    on_stop: Notify,
    in_use: Arc<InUse>,
}

struct Log {
    entries: Vec<Arc<Entry>>,
    /// The state at the end of `entries`, which readers may not have heard of yet.
    state: TaskState,
    /// How many entries readers may see, and how many the store has.
    announced: usize,
    stored: usize,
    /// Entries up to here have to be stored before they are announced.
    gate: usize,
    output_bytes: usize,
    has_runner: bool,
    stop: Option<Stop>,
    /// Set when readers should get this error instead of waiting.
    closed: Option<Error>,
}

/// Why work has to stop.
#[derive(Clone)]
pub(super) enum Stop {
    Cancel,
    Fail(String),
}

#[derive(PartialEq, Eq, Clone, Copy)]
pub(super) enum Cancel {
    TooLate,
    Signalled,
    /// The task had no runner, so whoever cancelled it has to store it.
    ToBeStored,
}

#[derive(PartialEq, Eq, PartialOrd, Clone, Copy)]
pub(super) enum Backlog {
    Empty,
    /// Only chunks and notes, which can wait for a batch.
    Chunks,
    Urgent,
}

impl Log {
    fn push(&mut self, entry: Entry) {
        let gated = !matches!(entry, Entry::Artifact(_) | Entry::Note(_));
        self.entries.push(Arc::new(entry));
        if gated {
            self.gate = self.entries.len();
        } else if self.stored >= self.gate {
            self.announced = self.entries.len();
        }
    }

    /// The only place where a task's state changes.
    fn transition(&mut self, status: TaskStatus) {
        if !self.state.is_final() {
            self.state = status.state;
            self.push(Entry::Status(status));
        }
    }

    fn backlog(&self) -> Backlog {
        match self.stored {
            stored if stored < self.gate => Backlog::Urgent,
            stored if stored < self.entries.len() => Backlog::Chunks,
            _ => Backlog::Empty,
        }
    }

    fn check_open(&self) -> Result<(), Error> {
        self.closed.clone().map_or(Ok(()), Err)
    }
}

impl LiveTask {
    /// Takes a log that the store has, or is about to be given whole.
    pub(super) fn new(TaskLog { head, entries }: TaskLog, in_use: Arc<InUse>) -> Self {
        let log = Log {
            state: latest_state(&entries).unwrap_or_default(),
            announced: entries.len(),
            stored: entries.len(),
            gate: 0,
            entries,
            output_bytes: 0,
            has_runner: false,
            stop: None,
            closed: None,
        };
        let [on_announce, on_store, on_backlog, on_stop] = std::array::from_fn(|_| Notify::new());
        Self { head, log: Mutex::new(log), on_announce, on_store, on_backlog, on_stop, in_use }
    }

    pub(crate) fn head(&self) -> &TaskHead {
        &self.head
    }

    /// A status for this task, with a message from the agent if there are parts.
    pub(crate) fn status(&self, state: TaskState, parts: Vec<Part>) -> TaskStatus {
        let message =
            || Message::new(Role::Agent, parts.clone()).in_task(&self.head.id, &self.head.context_id);
        TaskStatus::now(state, (!parts.is_empty()).then(message))
    }

    // Reading.

    /// Everything so far, announced or not.
    pub(crate) fn entries(&self) -> Vec<Arc<Entry>> {
        self.log.lock().entries.clone()
    }

    pub(super) fn announced(&self) -> usize {
        self.log.lock().announced
    }

    pub(super) fn snapshot(&self) -> Result<Task, Error> {
        self.log.lock().check_open()?;
        Ok(self.snapshot_at(self.announced()))
    }

    pub(super) fn snapshot_at(&self, cursor: usize) -> Task {
        let entries = self.log.lock().entries[..cursor].to_vec();
        fold(&self.head, &entries)
    }

    pub(super) fn state_at(&self, cursor: usize) -> TaskState {
        latest_state(&self.log.lock().entries[..cursor]).unwrap_or_default()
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
        self.wait(&self.on_store, |log| (log.state.is_settled() && !log.has_runner).then_some(())).await
    }

    /// Waits until the store has all but the chunks and notes.
    pub(crate) async fn stored(&self) -> Result<(), Error> {
        self.wait(&self.on_store, |log| (log.stored >= log.gate).then_some(())).await
    }

    async fn wait<T>(&self, signal: &Notify, ready: impl Fn(&Log) -> Option<T>) -> Result<T, Error> {
        loop {
            let mut woken = pin!(signal.notified());
            {
                let log = self.log.lock();
                if let Some(result) = ready(&log) {
                    return Ok(result);
                }
                log.check_open()?;
                woken.as_mut().enable();
            }
            woken.await;
        }
    }

    // Writing.

    /// Changes the log, and wakes whoever that concerns.
    fn change<T>(&self, edit: impl FnOnce(&mut Log) -> T) -> T {
        let mut log = self.log.lock();
        let (announced, backlog, stopping) = (log.announced, log.backlog(), log.stop.is_some());
        let result = edit(&mut log);
        let wake = (log.announced > announced, log.backlog() > backlog, log.stop.is_some() && !stopping);
        drop(log);
        if wake.0 {
            self.on_announce.notify_waiters();
        }
        if wake.1 {
            self.on_backlog.notify_one();
        }
        if wake.2 {
            self.on_stop.notify_one();
        }
        result
    }

    /// Adds something that the executor produced.
    pub(crate) fn record(&self, entry: Entry) {
        self.change(|log| {
            log.output_bytes += entry.weight();
            if log.output_bytes > TASK_OUTPUT {
                let reason = format!("the answer is over the limit of {} MiB for a task", TASK_OUTPUT / MIB);
                log.stop.get_or_insert(Stop::Fail(reason));
            } else if log.state == TaskState::Working {
                log.push(entry);
            }
        });
    }

    /// Ends the runner's work. A stop that came first decides the ending, not `status`.
    pub(super) fn end(&self, asked: Option<String>, status: TaskStatus) {
        self.change(|log| match log.stop.clone() {
            Some(Stop::Cancel) => log.transition(self.status(TaskState::Canceled, Vec::new())),
            Some(Stop::Fail(reason)) => {
                log.transition(self.status(TaskState::Failed, vec![Part::text(reason)]))
            }
            None => {
                if let Some(key) = asked {
                    log.push(Entry::Asked(key));
                }
                log.transition(status);
            }
        });
    }

    pub(super) fn claim_new(&self) {
        self.log.lock().has_runner = true;
    }

    /// Takes the caller's reply to a question. Returns the cursor to follow from, and whether the
    /// task now needs a runner, which it does not when the reply is a repeat.
    pub(super) fn resume(&self, reply: Message, recognise_repeats: bool) -> Result<(usize, bool), Error> {
        self.change(|log| {
            log.check_open()?;
            let is_repeat = |entry: &Arc<Entry>| matches!(&**entry, Entry::Received(seen) if *seen == reply);
            if recognise_repeats && log.entries.iter().any(is_repeat) {
                return Ok((log.announced.max(log.gate), false));
            }
            if !log.state.is_waiting() || log.has_runner {
                let reason =
                    format!("the task is {} and takes no message; send one without a taskId", log.state);
                return Err(ErrorKind::UnsupportedOperation.because(reason));
            }
            (log.has_runner, log.stop) = (true, None);
            log.push(Entry::Received(reply));
            log.transition(TaskStatus::now(TaskState::Working, None));
            Ok((log.entries.len(), true))
        })
    }

    pub(super) fn cancel(&self) -> Result<Cancel, Error> {
        self.change(|log| {
            log.check_open()?;
            Ok(if log.state.is_final() {
                Cancel::TooLate
            } else if log.has_runner {
                log.stop.get_or_insert(Stop::Cancel);
                Cancel::Signalled
            } else {
                log.has_runner = true;
                log.transition(TaskStatus::now(TaskState::Canceled, None));
                Cancel::ToBeStored
            })
        })
    }

    pub(super) fn stop(&self, stop: Stop) {
        self.change(|log| log.stop = log.stop.take().or(Some(stop)));
    }

    pub(super) async fn stopped(&self) {
        while self.log.lock().stop.is_none() {
            self.on_stop.notified().await;
        }
    }

    pub(super) fn close(&self, error: Error) {
        self.log.lock().closed = Some(error);
        self.on_announce.notify_waiters();
        self.on_store.notify_waiters();
    }

    // Storing.

    pub(super) async fn backlog_reaches(&self, level: Backlog) {
        while self.log.lock().backlog() < level {
            self.on_backlog.notified().await;
        }
    }

    /// The stored version, and what comes after it.
    pub(super) fn unstored(&self) -> (usize, Vec<Arc<Entry>>) {
        let log = self.log.lock();
        (log.stored, log.entries[log.stored..].to_vec())
    }

    /// Announces what waited for the store. Returns whether that was the runner's last write.
    pub(super) fn mark_stored(&self, version: usize) -> bool {
        let done = self.change(|log| {
            log.stored = version;
            log.announced = if version >= log.gate { log.entries.len() } else { log.announced.max(version) };
            log.has_runner = !(log.state.is_settled() && version == log.entries.len());
            log.closed = log.closed.take().filter(|_| log.has_runner);
            !log.has_runner
        });
        self.on_store.notify_waiters();
        done
    }

    /// Gives up on what the store would not take: what nobody has heard of is replaced by a failure.
    pub(super) fn fail_unstored(&self, error: Error) {
        self.change(|log| {
            log.entries.truncate(log.announced);
            log.state = latest_state(&log.entries).unwrap_or_default();
            log.transition(self.status(TaskState::Failed, vec![Part::text(&error.message)]));
            log.stop.get_or_insert(Stop::Fail(error.message.clone()));
        });
        self.close(error);
    }
}

impl Drop for LiveTask {
    fn drop(&mut self) {
        let mut in_use = self.in_use.lock();
        // The task may have been loaded again since its last user left.
        if in_use.get(&self.head.id).is_some_and(|task| task.strong_count() == 0) {
            in_use.remove(&self.head.id);
        }
    }
}
