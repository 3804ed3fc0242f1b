//! A task's runner: one half executes, the other is the only writer to the store.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use tokio::time::{sleep, timeout};

use super::live::{Backlog, Stop};
use super::{LiveTask, Shared};
use crate::executor::{Outcome, Turn};
use crate::model::{Part, TaskState};
use crate::store::StoreError;

/// How long chunks gather before they are stored.
const BATCH_TIME: Duration = Duration::from_millis(250);
/// How long a turn's clean-up may take.
pub(super) const ABORT_TIME: Duration = Duration::from_secs(3);
/// A store that fails gets a few quick tries before the work is given up, then more to record that.
const STORE_RETRY_PAUSE: Duration = Duration::from_millis(250);
const TRIES_TO_SAVE_WORK: u32 = 3;
const TRIES_TO_SAVE_FAILURE: u32 = 120;

pub(super) const PANICKED: &str = "the agent stopped on an internal error; its log has the details";

pub(super) async fn run(shared: Arc<Shared>, task: Arc<LiveTask>) {
    tokio::join!(biased; work(&shared, &task), keep(shared.clone(), task.clone()));
}

async fn work(shared: &Shared, task: &Arc<LiveTask>) {
    let turn = Turn::begin(task.clone(), shared.options.store.clone());
    let deadline = shared.options.deadline;
    let execute = async {
        // A reply is stored before anything is spent on it.
        task.stored().await?;
        shared.executor.execute(&turn).await
    };
    let returned = tokio::select! {
        biased;
        () = task.stopped() => None,
        returned = AssertUnwindSafe(execute).catch_unwind() => Some(returned),
        () = sleep(deadline) => {
            task.stop(Stop::Fail(format!("the agent did not finish within its deadline of {deadline:?}")));
            None
        }
    };

    let fail = |reason: &str| (None, TaskState::Failed, vec![Part::text(reason)]);
    let (asked, state, parts) = match returned {
        Some(Ok(Ok(Outcome::Completed))) if turn.left_an_artifact_open() => {
            fail("the agent stopped in the middle of its answer")
        }
        Some(Ok(Ok(Outcome::Completed))) => (None, TaskState::Completed, Vec::new()),
        Some(Ok(Ok(Outcome::Ask { key, question }))) => (Some(key), TaskState::InputRequired, question),
        Some(Ok(Ok(Outcome::Rejected(reason)))) => (None, TaskState::Rejected, vec![Part::text(reason)]),
        Some(Ok(Err(failure))) => {
            tracing::warn!(task = %task.head().id, "task failed: {:?}", failure.to_string());
            fail(&failure.to_string())
        }
        // After a stop, the stop decides the ending.
        Some(Err(_)) | None => {
            let _ = timeout(ABORT_TIME, AssertUnwindSafe(turn.abort()).catch_unwind()).await;
            fail(PANICKED)
        }
    };
    task.end(asked, task.status(state, parts));
}

/// Stores the log as it grows, until the task is finished or waiting.
pub(super) async fn keep(shared: Arc<Shared>, task: Arc<LiveTask>) {
    loop {
        task.backlog_reaches(Backlog::Chunks).await;
        let _ = timeout(BATCH_TIME, task.backlog_reaches(Backlog::Urgent)).await;
        match store(&shared, &task, TRIES_TO_SAVE_WORK).await {
            Ok(true) => return,
            Ok(false) => {}
            Err(error) => {
                task.fail_unstored(error.into());
                let _ = store(&shared, &task, TRIES_TO_SAVE_FAILURE).await;
                return;
            }
        }
    }
}

async fn store(shared: &Shared, task: &LiveTask, mut tries: u32) -> Result<bool, StoreError> {
    let (version, entries) = task.unstored();
    loop {
        tries -= 1;
        match shared.options.store.append(&task.head().id, version, &entries).await {
            Ok(()) => return Ok(task.mark_stored(version + entries.len())),
            Err(StoreError::Unavailable(_)) if tries > 0 => sleep(STORE_RETRY_PAUSE).await,
            Err(error) => return Err(error),
        }
    }
}
