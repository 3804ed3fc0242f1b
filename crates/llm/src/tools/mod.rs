//! Tools that a model may call, and the one loop that runs them for every provider.

mod call;
mod catalogue;
mod rounds;

use std::sync::Arc;

use futures::{Stream, TryStreamExt, future::BoxFuture};
use serde_json::{Map, Value};

pub(crate) use self::call::{Call, CallPiece, Calls, Round};
use crate::{Answer, Error, Model, Prompt, answer::Piece};

/// A source of tools. Dropping one of its futures should stop the work.
pub trait Tools: Send + Sync {
    /// Tells this source's tools from another's of the same name.
    fn name(&self) -> &str;

    /// Asked once for each answer. An error ends the answer before the model is called.
    fn list(&self) -> BoxFuture<'_, Result<Vec<Tool>, String>>;

    /// The model reads the result, and an error too.
    fn call<'a>(
        &'a self,
        tool: &'a str,
        arguments: Map<String, Value>,
    ) -> BoxFuture<'a, Result<String, String>>;
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tool {
    pub name: String,
    pub description: String,
    /// The JSON Schema of its arguments, which are an object.
    pub parameters: Value,
}

/// Keeps one answer's finished rounds and tool results, so that asking again repeats none of them.
pub trait Journal: Send + Sync {
    fn recall(&self, key: &str) -> Option<Value>;

    fn record<'a>(&'a self, key: &'a str, entry: Value) -> BoxFuture<'a, ()>;

    /// What the loop is doing, for whoever waits.
    fn note(&self, text: &str);
}

struct NoJournal;

impl Journal for NoJournal {
    fn recall(&self, _: &str) -> Option<Value> {
        None
    }

    fn record<'a>(&'a self, _: &'a str, _: Value) -> BoxFuture<'a, ()> {
        Box::pin(async {})
    }

    fn note(&self, _: &str) {}
}

impl Model {
    /// This model, able to call these tools too in every answer.
    #[must_use]
    pub fn with_tools(mut self, tools: impl Tools + 'static) -> Self {
        self.1.push(Arc::new(tools));
        self
    }

    #[must_use]
    pub fn without_tools(&self) -> Self {
        Self(Arc::clone(&self.0), Vec::new())
    }

    /// Like [`stream`](Self::stream), but goes on from the rounds and results in the journal.
    /// The last round, which calls no tool, is the caller's to keep.
    pub fn stream_with_journal<'a>(
        &self,
        prompt: Prompt,
        journal: &'a dyn Journal,
    ) -> impl Stream<Item = Result<String, Error>> + Send + use<'a> {
        rounds::run(self.clone(), prompt, journal).try_filter_map(async |piece| match piece {
            Piece::Text(text) => Ok(Some(text)),
            _ => Ok(None),
        })
    }

    pub(crate) fn stream_with_tools(&self, prompt: Prompt) -> Answer {
        Answer::new(rounds::run(self.clone(), prompt, &NoJournal))
    }
}
