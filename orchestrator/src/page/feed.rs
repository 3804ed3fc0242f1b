//! A run's report as updates for the page, each holding only what the page has not been told.

use a2a_core::store::{Entry, TaskLog};
use a2a_core::{Event, Message, Part, TaskId, TaskStatus};
use blackboard::{Change, Report, StepReport};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::downloads;
use super::markdown::{self, Growing};
use crate::archive::StoredRun;

pub(super) struct Feed {
    report: Report,
    task: TaskId,
    /// The questions that have been answered.
    exchanges: Vec<Value>,
    told_head: Value,
    /// In the order of the report's steps.
    told: Vec<Told>,
}

#[derive(Default)]
struct Told {
    outline: Value,
    text: Growing,
    /// A note that the page has yet to get.
    note: Option<String>,
    round_began: Option<Timestamp>,
}

impl Feed {
    pub(super) fn new(run: &StoredRun, logs: &[TaskLog]) -> Self {
        let mut feed = Self {
            report: run.report(&[]),
            task: run.latest().id.clone(),
            exchanges: logs.iter().flat_map(exchanges).collect(),
            told_head: Value::Null,
            told: Vec::new(),
        };
        feed.apply(logs.iter().flat_map(TaskLog::events));
        feed
    }

    pub(super) fn is_settled(&self) -> bool {
        self.report.state.is_settled()
    }

    pub(super) fn apply(&mut self, events: impl IntoIterator<Item = Event>) {
        for event in events {
            let at = event.status().and_then(|status| status.timestamp);
            let change = self.report.apply(event);
            self.told.resize_with(self.report.steps.len(), Told::default);
            match change {
                Some(Change::Started(step)) => self.told[step] = Told { round_began: at, ..Told::default() },
                Some(Change::Text { step, replaces: true, .. }) => self.told[step].outline = Value::Null,
                Some(Change::Note(step, note)) => self.told[step].note = Some(note),
                _ => {}
            }
        }
    }

    /// `null` if nothing has changed.
    pub(super) fn update(&mut self, is_interrupted: bool) -> Value {
        let steps = self.report.steps.iter().zip(&mut self.told);
        let steps: Vec<_> = steps.filter_map(|(step, told)| told.update(step)).collect();
        let head = self.head(is_interrupted);
        let new_head = (head != self.told_head).then(|| head.clone());
        self.told_head = head;
        if new_head.is_none() && steps.is_empty() {
            return Value::Null;
        }
        json!({ "head": new_head, "steps": steps })
    }

    fn head(&self, is_interrupted: bool) -> Value {
        let Report { state, prompt, question, question_attachments: attached, error, .. } = &self.report;
        let question = question.as_deref().map(|text| {
            let data: Vec<_> = attached.iter().filter_map(Part::as_data).collect();
            json!({ "html": markdown::render(text), "data": data, "files": downloads::describe(attached) })
        });
        let state = match () {
            () if state.is_settled() => state.to_string(),
            () if is_interrupted => "interrupted".into(),
            () => "working".into(),
        };
        json!({
            "task": self.task,
            "state": state,
            "prompt": prompt,
            "question": question,
            "exchanges": self.exchanges,
            "error": error,
        })
    }
}

impl Told {
    fn update(&mut self, step: &StepReport) -> Option<Value> {
        let outline = outline(step);
        let whole = (outline != self.outline).then(|| {
            (self.outline, self.text) = (outline.clone(), Growing::default());
            let mut whole = outline;
            whole["data"] = json!(step.data);
            whole["data_parts"] = json!((step.data_parts.len() > 1).then_some(&step.data_parts));
            whole["files"] = downloads::describe(&step.files);
            // The browser's clock may differ from ours.
            let round = self.round_began.map(|began| Timestamp::now().duration_since(began).as_secs_f64());
            whole["round_seconds"] = json!(round.filter(|_| !step.state.is_settled()));
            whole
        });
        let is_whole = whole.is_some() && step.state.is_settled();
        let (text, note) = (self.text.grow(&step.text, is_whole), self.note.take());
        (whole.is_some() || text.is_some() || note.is_some())
            .then(|| json!({ "id": step.id, "whole": whole, "text": text, "note": note }))
    }
}

/// All of a step that is small.
fn outline(step: &StepReport) -> Value {
    json!({
        "id": step.id,
        "title": step.title,
        "state": step.state.to_string(),
        "backend": step.backend,
        "seconds": step.seconds,
        "usage": step.usage,
        "retries": step.retries,
        "error": step.error,
        "left_out": step.left_out,
        "skipped": step.is_skipped,
        "picks": step.picks,
        "drafts": step.drafts.len(),
    })
}

fn exchanges(log: &TaskLog) -> impl Iterator<Item = Value> {
    let mut asked: Option<&TaskStatus> = None;
    log.entries.iter().filter_map(move |entry| match &**entry {
        Entry::Status(status) if status.state.is_waiting() => {
            asked = Some(status);
            None
        }
        Entry::Received(reply) => Some(exchange(asked.take()?, reply)),
        _ => None,
    })
}

fn exchange(asked: &TaskStatus, reply: &Message) -> Value {
    let data: Vec<_> = reply.parts.iter().filter_map(Part::as_data).collect();
    json!({ "html": markdown::render(&asked.text()), "reply": reply.text(), "data": data })
}
