//! Sharing a store with other processes: hearing of their writes, and taking over from dead ones.

use std::collections::HashSet;
use std::sync::{Arc, Weak};
use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::{LiveTask, Recovery, Shared, run};
use crate::error::{Error, ErrorKind};
use crate::model::{Part, TaskId, TaskState};
use crate::store::{Entry, SharedStore, TaskStore};

const POLL_TIME: Duration = Duration::from_millis(250);
const CHORE_TIME: Duration = Duration::from_secs(1);
/// The watcher rests this many times as long as it worked, up to a limit, however many tasks there are.
const REST_FACTOR: u32 = 10;
/// A task that has outlived this many processes probably kills them.
const MOST_RECOVERIES: usize = 5;

/// Runs until the engine is shut down or dropped.
pub(super) async fn watch(engine: Weak<Shared>, store: Arc<dyn TaskStore>) {
    let Some(store) = store.shared() else { return };
    let (mut chores_done, mut is_failing) = (None::<Instant>, false);
    let mut refused = HashSet::new();
    while let Some(shared) = engine.upgrade().filter(|shared| !shared.runners.is_closed()) {
        let began = Instant::now();
        let has_chores = chores_done.is_none_or(|at| at.elapsed() >= CHORE_TIME);
        let round = async {
            let has_mirrors = notice_writes(&shared, store).await?;
            if (has_chores && shared.options.recovery == Recovery::Automatic) || has_mirrors {
                recover(&shared, store, &mut refused).await?;
            }
            if has_chores {
                chores_done = Some(began);
                store.tidy().await?;
            }
            Ok::<_, RoundError>(())
        };
        let result = round.await;
        if let (Err(RoundError(error)), false) = (&result, is_failing) {
            tracing::warn!("cannot watch the task store: {error}");
        }
        is_failing = result.is_err();
        let nudge = shared.nudge.clone();
        drop(shared);
        sleep((began.elapsed() * REST_FACTOR).min(CHORE_TIME)).await;
        tokio::select! {
            () = sleep(POLL_TIME) => {}
            () = store.changed() => {}
            () = nudge.notified() => {}
        }
    }
}

/// Any error, kept as words: it is logged once for each outage, not for each round.
struct RoundError(String);

impl<E: std::error::Error> From<E> for RoundError {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

/// Returns whether someone here follows a task that is at work elsewhere, or nowhere.
async fn notice_writes(shared: &Shared, store: &dyn SharedStore) -> Result<bool, RoundError> {
    let mut tasks = shared.registry.all();
    tasks.retain(|task| task.look(|log| !log.state.is_final()));
    if tasks.is_empty() {
        return Ok(false);
    }
    // A task with a runner may not be in the store yet.
    let were_mirrors: Vec<_> = tasks.iter().map(|task| !task.has_runner()).collect();
    let ids: Vec<TaskId> = tasks.iter().map(|task| task.head().id.clone()).collect();
    let versions = store.versions(&ids).await?;
    for (task, was_mirror) in tasks.iter().zip(were_mirrors) {
        match versions.get(&task.head().id) {
            Some(&version) if task.has_runner() => task.change(|log| log.seen_in_store = version),
            Some(&version) if version > task.announced() => shared.registry.refresh(task).await?,
            None if was_mirror => {
                task.change(|log| {
                    log.trouble = Some(ErrorKind::TaskNotFound.because("the task has been deleted"))
                });
                task.forget();
            }
            _ => {}
        }
    }
    Ok(tasks.iter().any(|task| task.look(|log| log.runner.is_none() && !log.state.is_settled())))
}

/// `refused` holds the orphans that have been read and left alone, so that they are read once.
async fn recover(
    shared: &Arc<Shared>,
    store: &dyn SharedStore,
    refused: &mut HashSet<TaskId>,
) -> Result<(), RoundError> {
    for (id, version) in store.orphans().await? {
        let task = match (shared.registry.in_use(&id), shared.options.recovery) {
            (Some(task), _) => Ok(task),
            (None, Recovery::Automatic) if !refused.contains(&id) => {
                let task = shared.registry.open_for_anyone(&id).await;
                if task.as_ref().is_ok_and(|task| is_refused(shared, task)) {
                    refused.insert(id);
                    continue;
                }
                task
            }
            (None, _) => continue,
        };
        // One task that cannot be read must not keep the others waiting.
        let Ok::<_, Error>(task) = task else { continue };
        let reason =
            format!("the agent was interrupted {} times while it worked on this", MOST_RECOVERIES + 1);
        let give_up = || task.status(TaskState::Failed, vec![Part::text(reason)]);
        if !shared.runners.is_closed() {
            run::start(shared, &task, task.change(|log| log.recover(version, MOST_RECOVERIES, give_up)));
        }
    }
    Ok(())
}

fn is_refused(shared: &Shared, task: &LiveTask) -> bool {
    let opening = task.entries_before(1);
    matches!(opening.first().map(|entry| &**entry), Some(Entry::Received(message)) if shared.executor.check(message).is_err())
}
