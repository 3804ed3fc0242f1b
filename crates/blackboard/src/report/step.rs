//! One step of a report.

use std::collections::HashMap;

use a2a_core::{Metadata, Part, TaskState, Usage};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;

use super::by_name;
use super::note::Measures;
use crate::tokens::Tokens;

#[derive(Debug, Clone, Default, Serialize)]
pub struct StepReport {
    pub id: String,
    pub title: String,
    /// `unknown` until it starts.
    #[serde(serialize_with = "by_name")]
    pub state: TaskState,
    /// Exactly what was sent.
    pub prompt: String,
    pub text: String,
    /// The answer's data parts, merged. One that is not an object goes under `value`.
    pub data: Metadata,
    /// The same, unmerged. The document has them if merging loses something.
    #[serde(skip_serializing_if = "merge_whole")]
    pub data_parts: Vec<Value>,
    pub files: Vec<Part>,
    pub error: Option<String>,
    pub agent: Option<String>,
    pub backend: Option<String>,
    pub started: Option<Timestamp>,
    pub first_text_seconds: Option<f64>,
    /// Without the time that it waited for the user.
    pub seconds: f64,
    pub retries: u32,
    /// With the tries that failed, but not the drafts. `None` if the agent reported no tokens.
    pub usage: Option<Usage>,
    /// It is optional, and the run went on without it.
    pub left_out: bool,
    /// What reviews held against its drafts.
    pub complaints: Vec<String>,
    /// Its earlier answers, which a review had done again.
    #[serde(serialize_with = "super::started")]
    pub drafts: Vec<StepReport>,
    #[serde(skip)]
    pub is_skipped: bool,
    /// It hands work out, so its data is not an answer.
    #[serde(skip)]
    pub picks: bool,
    /// The reviews that may still have it done again.
    #[serde(skip)]
    pub(super) reviews: Vec<String>,
    #[serde(skip)]
    pub(super) round_began: Option<Timestamp>,
    /// The state in which it waited for the user when the run was stopped.
    #[serde(skip)]
    pub(super) stopped_waiting: Option<TaskState>,
    #[serde(skip)]
    pub(super) tokens: Tokens,
}

impl StepReport {
    pub fn has_started(&self) -> bool {
        self.state != TaskState::Unknown
    }

    /// Whether the run has no more to do for it, short of a review.
    pub fn is_done(&self) -> bool {
        self.state == TaskState::Completed || self.left_out || self.is_skipped
    }

    pub fn is_under_review(&self) -> bool {
        !self.reviews.is_empty()
    }

    /// Whether `data` lacks something that `data_parts` has.
    pub fn loses_data(&self) -> bool {
        !merge_whole(&self.data_parts)
    }

    /// Clears what an earlier try left, keeping it as a draft if it belongs to an earlier pass.
    pub(super) fn begin(&mut self, pass: u32, prompt: String, at: Option<Timestamp>) {
        let (mut drafts, reviews) = (std::mem::take(&mut self.drafts), std::mem::take(&mut self.reviews));
        let fresh =
            Self { id: self.id.clone(), picks: self.picks, prompt, started: at, reviews, ..Self::default() };
        let earlier = std::mem::replace(self, fresh);
        if earlier.is_done() && drafts.len() + 1 < pass as usize {
            drafts.push(earlier);
        } else {
            (self.tokens, self.usage) = (earlier.tokens, earlier.usage);
        }
        self.drafts = drafts;
    }

    pub(super) fn measure(&mut self, measures: Measures) {
        self.agent = measures.agent;
        self.backend = measures.backend.or(self.backend.take());
        self.first_text_seconds =
            self.first_text_seconds.or(measures.first_text.map(|it| rounded(self.seconds + it)));
        self.retries += measures.retries;
        self.tokens.merge(measures.tokens);
        self.usage = self.tokens.total();
    }

    pub(super) fn end(&mut self, state: TaskState, error: Option<String>, at: Option<Timestamp>) {
        (self.state, self.error) = (state, error);
        if let Some((began, ended)) = self.round_began.take().zip(at) {
            self.seconds = rounded(self.seconds + ended.duration_since(began).as_secs_f64().max(0.0));
        }
        // The two come from different clocks.
        self.first_text_seconds = self.first_text_seconds.map(|first| first.min(self.seconds));
    }
}

pub(crate) fn merged_data(parts: &[Part]) -> Metadata {
    let fields = parts.iter().filter_map(Part::as_data).flat_map(fields_of);
    fields.map(|(name, value)| (name.into(), value.clone())).collect()
}

fn merge_whole(parts: &[Value]) -> bool {
    let mut seen = HashMap::new();
    parts
        .iter()
        .flat_map(fields_of)
        .all(|(name, value)| seen.insert(name, value).is_none_or(|it| it == value))
}

fn fields_of(data: &Value) -> Vec<(&str, &Value)> {
    match data {
        Value::Object(fields) => fields.iter().map(|(name, value)| (name.as_str(), value)).collect(),
        other => vec![("value", other)],
    }
}

fn rounded(seconds: f64) -> f64 {
    (seconds * 1000.0).round() / 1000.0
}
