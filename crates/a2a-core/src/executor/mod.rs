//! What an agent's author implements.

mod turn;
mod writer;

use std::fmt;

use futures::future::BoxFuture;

pub use turn::Turn;
pub use writer::TextWriter;

use crate::error::Error;
use crate::model::{Message, Part, Profile};

/// An agent. How its work ends is the return value, so no task can be left working.
pub trait AgentExecutor: Send + Sync + 'static {
    fn profile(&self) -> Profile;

    /// Works on a task until it is done or needs the caller.
    ///
    /// After a question or a crash this runs again from the top; [`Turn::step`] keeps costly work from being
    /// repeated. An error, a panic or the deadline fails the task, and cancelling drops the future.
    fn execute(&self, turn: &Turn) -> impl Future<Output = Result<Outcome, Failure>> + Send;

    /// Refuses a new message before it becomes a task. By default none is refused.
    fn check(&self, _message: &Message) -> Result<(), Error> {
        Ok(())
    }

    /// Answers a new message at once, with a bare message and no task. By default nothing is.
    fn reply(&self, _message: &Message) -> impl Future<Output = Option<Vec<Part>>> + Send {
        async { None }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Outcome {
    Completed,
    /// Completed, with a closing remark in its status. Results belong in artifacts.
    CompletedWith(String),
    /// Waits for the caller, whose reply is then [`Turn::answer`] for `key`.
    Ask {
        key: String,
        question: Vec<Part>,
    },
    /// Like `Ask`, but what the agent needs is permission or a credential.
    NeedsAuthorization {
        key: String,
        request: String,
    },
    /// Declines the task, with a reason.
    Rejected(String),
}

impl Outcome {
    pub fn ask(key: impl Into<String>, question: impl Into<String>) -> Self {
        Self::Ask { key: key.into(), question: vec![Part::text(question)] }
    }
}

/// Why a task failed, in words that its caller reads. Any error converts into one with `?`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Failure(String);

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// [`AgentExecutor`] boxed once, so that the engine is not generic.
pub(crate) trait BoxedExecutor: Send + Sync {
    fn check(&self, message: &Message) -> Result<(), Error>;
    fn execute<'a>(&'a self, turn: &'a Turn) -> BoxFuture<'a, Result<Outcome, Failure>>;
    fn reply<'a>(&'a self, message: &'a Message) -> BoxFuture<'a, Option<Vec<Part>>>;
}

impl<T: AgentExecutor> BoxedExecutor for T {
    fn check(&self, message: &Message) -> Result<(), Error> {
        AgentExecutor::check(self, message)
    }

    fn execute<'a>(&'a self, turn: &'a Turn) -> BoxFuture<'a, Result<Outcome, Failure>> {
        Box::pin(async move { AgentExecutor::execute(self, turn).await })
    }

    fn reply<'a>(&'a self, message: &'a Message) -> BoxFuture<'a, Option<Vec<Part>>> {
        Box::pin(async move { AgentExecutor::reply(self, message).await })
    }
}
