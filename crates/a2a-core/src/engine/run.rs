//! A task's runner: one half executes, the other is the only writer to the store.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use telemetry::{Held, SpanKind, Trace};
use tokio::time::{Instant, sleep, timeout};

use super::log_state::{Backlog, Needs, Stop};
use super::{LiveTask, Shared};
use crate::error::{Error, ErrorKind};
use crate::executor::{Outcome, Turn};
use crate::model::{Part, TaskState};
use crate::spans;
use crate::store::{Entry, StoreError, latest_state};

/// How long chunks gather before they are stored.
const BATCH_TIME: Duration = Duration::from_millis(250);
/// How long a turn's clean-up may take.
pub(super) const ABORT_TIME: Duration = Duration::from_secs(3);
/// When the store fails, callers hear of it soon, but the work waits for it much longer.
const STORE_RETRY_PAUSE: Duration = Duration::from_millis(250);
const CALLERS_PATIENCE: Duration = Duration::from_secs(1);
const WORKS_PATIENCE: Duration = Duration::from_secs(120);

pub(super) const PANICKED: &str = "the agent stopped on an internal error; its log has the details";

/// What the store holds past our last write, when it took no more from us.
type Lost = Result<Vec<Arc<Entry>>, Error>;

pub(super) fn start(shared: &Arc<Shared>, task: &Arc<LiveTask>, needs: Needs) {
    if needs != Needs::Nothing {
        shared.runners.spawn(run(shared.clone(), task.clone(), needs, Trace::current()));
    }
}

pub(super) async fn run(shared: Arc<Shared>, task: Arc<LiveTask>, needs: Needs, trace: Trace) {
    let working = async {
        if needs == Needs::Work {
            work(&shared, &task, trace).await;
        }
    };
    if let ((), Some(lost)) = tokio::join!(biased; working, keep(&shared, &task)) {
        hand_over(&task, lost);
    }
}

async fn work(shared: &Shared, task: &Arc<LiveTask>, trace: Trace) {
    let span = spans::start(trace, SpanKind::Server, &shared.profile.name);
    let (_working, began) = (Held::new(&shared.measures.working), Instant::now());
    let turn = Turn::begin(task.clone(), shared.options.store.clone());
    let deadline = shared.options.deadline;
    let execute = async {
        // Nothing is spent until the store agrees that the task is ours.
        task.stored_at_last().await;
        span.trace().carry(shared.executor.execute(&turn)).await
    };
    let returned = tokio::select! {
        biased;
        stop = task.stopped() => Err(stop),
        returned = AssertUnwindSafe(execute).catch_unwind() => returned.map_err(|_| Stop::Fail(PANICKED.into())),
        () = sleep(deadline) => Err(Stop::Fail(format!("the agent did not finish within its deadline of {deadline:?}"))),
    };
    let outcome = match returned {
        Ok(Ok(Outcome::Completed | Outcome::CompletedWith(_))) if turn.left_an_artifact_open() => {
            Err(Stop::Fail("the agent stopped in the middle of its answer".into()))
        }
        Ok(returned) => returned.map_err(|failure| Stop::Fail(failure.to_string())),
        Err(Stop::Leave) => Err(Stop::Leave),
        Err(stop) => {
            // Boxed, since every task's future would otherwise have room for this rare case.
            let _ = Box::pin(timeout(ABORT_TIME, AssertUnwindSafe(turn.abort()).catch_unwind())).await;
            Err(stop)
        }
    };
    if let Err(Stop::Fail(reason)) = &outcome {
        tracing::warn!(task = %task.head().id, trace = span.trace().id(), "task failed: {reason:?}");
    }
    let state = task.change(|log| {
        // Entries are dropped once a stop is asked for, so then the stop decides the ending.
        let ending = match log.stop().cloned().map_or(outcome, Err) {
            Ok(Outcome::Completed) => Some((TaskState::Completed, Vec::new())),
            Ok(Outcome::CompletedWith(remark)) => Some((TaskState::Completed, vec![Part::text(remark)])),
            Ok(Outcome::NeedsAuthorization { key, request }) => {
                log.push(Entry::Asked(key));
                Some((TaskState::AuthRequired, vec![Part::text(request)]))
            }
            Ok(Outcome::Rejected(reason)) => Some((TaskState::Rejected, vec![Part::text(reason)])),
            Ok(Outcome::Ask { key, question }) => {
                log.push(Entry::Asked(key));
                Some((TaskState::InputRequired, question))
            }
            Err(Stop::Cancel) => Some((TaskState::Canceled, Vec::new())),
            Err(Stop::Fail(reason)) => Some((TaskState::Failed, vec![Part::text(reason)])),
            Err(Stop::Leave) => None,
        };
        log.end(ending.map(|(state, parts)| turn.status(state, parts)));
        log.state
    });
    shared.measures.duration.record(began.elapsed());
    spans::describe(&span, Some((&task.head().id, &task.head().context_id)), state);
}

/// Stores the log as it grows, until the runner is done or the task is lost to it.
async fn keep(shared: &Shared, task: &LiveTask) -> Option<Lost> {
    let lost = loop {
        task.backlog_reaches(Backlog::Chunks).await;
        let _ = timeout(BATCH_TIME, task.backlog_reaches(Backlog::Urgent)).await;
        match store(shared, task).await {
            Ok(true) => return None,
            Ok(false) => {}
            Err(StoreError::Stale) => {
                let version = task.look(|log| log.stored);
                break shared
                    .options
                    .store
                    .entries_after(&task.head().id, version)
                    .await
                    .map_err(Error::from);
            }
            Err(error) => break Err(error.into()),
        }
    };
    let stop = if was_canceled(&lost) { Stop::Cancel } else { Stop::Leave };
    task.change(|log| log.request_stop(stop));
    Some(lost)
}

async fn store(shared: &Shared, task: &LiveTask) -> Result<bool, StoreError> {
    let (version, entries) = task.look(|log| (log.stored, log.entries[log.stored..].to_vec()));
    let began = Instant::now();
    let mut is_in_doubt = false;
    loop {
        let appended = match shared.options.store.append(&task.head().id, version, &entries).await {
            Err(StoreError::Stale) if is_in_doubt => {
                Box::pin(find_own_write(shared, task, version, &entries)).await
            }
            appended => appended,
        };
        match appended {
            Ok(()) => {
                // Nothing follows a settled state in the same write.
                if let Some(Entry::Status(status)) = entries.last().map(Arc::as_ref) {
                    shared.measures.task_became(status.state);
                }
                shared.written.notify_one();
                return Ok(task.change(|log| log.mark_stored(version + entries.len())));
            }
            Err(error @ StoreError::Unavailable { .. }) if began.elapsed() < WORKS_PATIENCE => {
                if began.elapsed() >= CALLERS_PATIENCE && task.look(|log| log.trouble.is_none()) {
                    let error = error.into();
                    task.change(|log| log.trouble = Some(error));
                }
                is_in_doubt = true;
                Box::pin(sleep(STORE_RETRY_PAUSE)).await;
            }
            Err(error) => return Err(error),
        }
    }
}

/// A commit may succeed though its reply is lost, and then makes its own retry stale. A takeover
/// cannot be told from another process's, but no work has been done on it yet.
async fn find_own_write(
    shared: &Shared,
    task: &LiveTask,
    version: usize,
    entries: &[Arc<Entry>],
) -> Result<(), StoreError> {
    let stored = shared.options.store.entries_after(&task.head().id, version).await?;
    let is_telling = entries.iter().any(|entry| !matches!(**entry, Entry::Recovered));
    if is_telling && stored.starts_with(entries) { Ok(()) } else { Err(StoreError::Stale) }
}

fn was_canceled(lost: &Lost) -> bool {
    lost.as_ref().is_ok_and(|newer| latest_state(newer) == Some(TaskState::Canceled))
}

/// Lets readers go on with what the store has. If they have seen chunks that it never got, only a
/// cancel can follow those; otherwise they have to read the task afresh.
fn hand_over(task: &LiveTask, lost: Lost) {
    let canceled = was_canceled(&lost);
    let is_a_mirror = task.change(|log| {
        let agrees = log.give_up_unannounced();
        match lost {
            Ok(newer) if agrees && !newer.is_empty() => {
                log.mirror(log.announced, newer);
                return true;
            }
            Ok(mut newer) if canceled => log.mirror(log.announced, newer.split_off(newer.len() - 1)),
            Ok(_) => {
                log.trouble =
                    Some(ErrorKind::Unavailable.because("another process has the task now; read it again"))
            }
            Err(error) => log.trouble = Some(error),
        }
        false
    });
    if !is_a_mirror {
        task.forget();
    }
}
