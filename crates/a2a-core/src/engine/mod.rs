//! The one handler behind every generation and binding.
//!
//! `admit` turns a message into a task, `run` works on it and stores it, `live` holds its log while
//! anyone uses it, and `follow` reads that log by cursor.

mod admit;
mod follow;
mod live;
mod registry;
mod run;

use std::sync::Arc;
use std::time::Duration;

use tokio_util::task::TaskTracker;

pub use follow::Follower;
pub(crate) use live::LiveTask;
use live::{Cancel, Stop};
use registry::Registry;

use crate::error::{Error, ErrorKind};
use crate::executor::{AgentExecutor, BoxedExecutor};
use crate::model::*;
use crate::store::{MemoryStore, TaskStore};

/// Runs one agent's tasks. Clones share them.
#[derive(Clone)]
pub struct Engine(Arc<Shared>);

struct Shared {
    executor: Box<dyn BoxedExecutor>,
    profile: Profile,
    options: EngineOptions,
    registry: Registry,
    runners: TaskTracker,
}

#[derive(Clone)]
pub struct EngineOptions {
    pub store: Arc<dyn TaskStore>,
    /// How long one run of the executor may take.
    pub deadline: Duration,
    /// Whether a caller who sends the same message again gets the same task.
    pub recognise_repeats: bool,
    /// Added to the executor's profile.
    pub extensions: Vec<Extension>,
}

/// What came of a message.
pub enum Sent {
    Reply(Box<Message>),
    Task(Follower),
}

impl Default for EngineOptions {
    fn default() -> Self {
        Self {
            store: Arc::new(MemoryStore::default()),
            deadline: Duration::from_secs(600),
            recognise_repeats: true,
            extensions: Vec::new(),
        }
    }
}

impl Engine {
    pub fn new(executor: impl AgentExecutor) -> Self {
        Self::with_options(executor, EngineOptions::default())
    }

    pub fn with_options(executor: impl AgentExecutor, mut options: EngineOptions) -> Self {
        let mut profile = executor.profile();
        profile.extensions.append(&mut options.extensions);
        if profile.skills.is_empty() {
            // A card has to list a skill.
            profile.skills.push(Skill::new(&profile.name, &profile.name, &profile.description));
        }
        Self(Arc::new(Shared {
            executor: Box::new(executor),
            profile,
            registry: Registry::new(options.store.clone()),
            options,
            runners: TaskTracker::new(),
        }))
    }

    pub fn profile(&self) -> &Profile {
        &self.0.profile
    }

    /// Starts a task, or continues the one that the message names. The work goes on whatever
    /// becomes of the caller.
    pub async fn send(&self, caller: &Caller, message: Message) -> Result<Sent, Error> {
        admit::admit(&self.0, caller, message).await
    }

    pub async fn get(&self, caller: &Caller, id: &TaskId) -> Result<Task, Error> {
        self.0.registry.snapshot(caller, id).await
    }

    /// Follows a task from now until it is over.
    pub async fn subscribe(&self, caller: &Caller, id: &TaskId) -> Result<Follower, Error> {
        Ok(Follower::until_final(self.0.registry.open(caller, id).await?))
    }

    /// Returns once the work has stopped.
    pub async fn cancel(&self, caller: &Caller, id: &TaskId) -> Result<Task, Error> {
        let task = self.0.registry.open(caller, id).await?;
        loop {
            let cancel = task.cancel()?;
            if cancel == Cancel::ToBeStored {
                self.0.runners.spawn(run::keep(self.0.clone(), task.clone()));
            }
            task.settled().await?;
            let snapshot = task.snapshot()?;
            match snapshot.status.state {
                TaskState::Canceled if cancel != Cancel::TooLate => return Ok(snapshot),
                state if state.is_final() => {
                    return Err(ErrorKind::TaskNotCancelable.because(format!("the task is already {state}")));
                }
                // The executor asked a question just as the cancel came.
                _ => {}
            }
        }
    }

    /// Gives working tasks `grace` to finish, fails the rest, and ends every stream.
    pub async fn shut_down(&self, grace: Duration) {
        let Shared { runners, registry, .. } = &*self.0;
        runners.close();
        if tokio::time::timeout(grace, runners.wait()).await.is_err() {
            let reason = "the agent was shut down before it finished; send the message again";
            registry.all().iter().for_each(|task| task.stop(Stop::Fail(reason.into())));
            let _ = tokio::time::timeout(run::ABORT_TIME * 2, runners.wait()).await;
        }
        registry.all().iter().for_each(|task| task.close(shutting_down()));
    }
}

fn shutting_down() -> Error {
    ErrorKind::Internal.because("the agent is shutting down; try again")
}
