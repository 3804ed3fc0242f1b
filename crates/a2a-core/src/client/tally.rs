//! The tokens that an agent reports in its events' metadata.

use std::collections::HashMap;

use crate::model::{Event, Metadata, Usage};

/// An agent that reports more calls than this in one task is not counted further.
const MOST_CALLS: usize = 10_000;

#[derive(Debug, Clone, Default)]
pub(super) struct Tally {
    total: Option<Usage>,
    /// Google ADK reports each model call, and repeats it in snapshots. Its event ids tell them apart.
    adk_calls: HashMap<String, Usage>,
}

impl Tally {
    pub(super) fn usage(&self) -> Option<Usage> {
        self.total.or_else(|| self.adk_calls.values().copied().reduce(|sum, call| sum + call))
    }

    pub(super) fn take_in(&mut self, event: &Event) {
        if let Some(message) = event.status().and_then(|status| status.message.as_ref()) {
            self.read(&message.metadata);
        }
        match event {
            Event::Artifact { chunk, .. } => self.read(&chunk.artifact.metadata),
            Event::Status { status, .. } => self.read(&status.metadata),
            Event::Message(message) => self.read(&message.metadata),
            Event::Task(task) => {
                task.artifacts.iter().for_each(|artifact| self.read(&artifact.metadata));
                self.read(&task.metadata);
            }
        }
    }

    fn read(&mut self, metadata: &Metadata) {
        if metadata.is_empty() {
            return;
        }
        self.total = Usage::read(metadata).or(self.total);
        let call = metadata.get("adk_usage_metadata").and_then(|counts| {
            Usage::from_keys(counts, &["promptTokenCount"], &["candidatesTokenCount", "thoughtsTokenCount"])
        });
        if let Some(usage) = call.filter(|_| self.adk_calls.len() < MOST_CALLS) {
            let id = metadata.get("adk_event_id").and_then(|id| id.as_str()).unwrap_or_default();
            self.adk_calls.insert(format!("{id:.64}"), usage);
        }
    }
}
