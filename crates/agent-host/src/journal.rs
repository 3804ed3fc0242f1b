//! A task's saved steps as the journal of a model's tool calls.

use a2a_core::Turn;
use futures::future::BoxFuture;
use serde_json::Value;

/// For [`llm::Model::stream_with_journal`]: after a crash, no finished round or tool call is repeated.
pub struct TurnJournal<'a> {
    turn: &'a Turn,
    key: &'a str,
}

impl<'a> TurnJournal<'a> {
    /// `key` is unique to one answer in the task.
    pub fn new(turn: &'a Turn, key: &'a str) -> Self {
        Self { turn, key }
    }

    fn step(&self, entry: &str) -> String {
        format!("{}/{entry}", self.key)
    }
}

impl llm::Journal for TurnJournal<'_> {
    fn recall(&self, key: &str) -> Option<Value> {
        self.turn.saved(&self.step(key)).ok()?
    }

    fn record<'a>(&'a self, key: &'a str, entry: Value) -> BoxFuture<'a, ()> {
        // Saving fails only for what cannot be written as JSON.
        Box::pin(async move { drop(self.turn.save(&self.step(key), &entry).await) })
    }

    fn note(&self, text: &str) {
        self.turn.note(text);
    }
}
