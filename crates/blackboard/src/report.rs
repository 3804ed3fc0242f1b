//! A run as its user sees it, read from the events of the run's task.
//!
//! A step's text is the artifact named after it. Its start and end are notes with a data part.

use std::collections::HashMap;

use a2a_core::{
    ArtifactChunk, ArtifactId, Event, Metadata, Part, TaskId, TaskState, TaskStatus, Turn, text_of,
};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use crate::{Seat, Step};

/// The document that `--json` prints.
#[derive(Debug, Serialize)]
pub struct Report {
    /// `None` if it failed before it began.
    pub run: Option<TaskId>,
    #[serde(serialize_with = "by_name")]
    pub state: TaskState,
    pub prompt: String,
    pub question: Option<String>,
    pub error: Option<String>,
    /// The steps that have started.
    pub steps: Vec<StepReport>,
    #[serde(skip)]
    step_of_artifact: HashMap<ArtifactId, usize>,
}

#[derive(Debug, Default, Serialize)]
pub struct StepReport {
    pub id: String,
    pub title: String,
    #[serde(serialize_with = "by_name")]
    pub state: TaskState,
    /// Exactly what was sent.
    pub prompt: String,
    pub text: String,
    /// The answer's data parts, merged. One that is not an object goes under `value`.
    pub data: Metadata,
    pub files: Vec<Part>,
    pub error: Option<String>,
    pub backend: Option<String>,
    pub seconds: f64,
    #[serde(skip)]
    started: Option<jiff::Timestamp>,
}

/// What an event did to the step at an index of [`Report::steps`].
#[derive(Debug, PartialEq)]
pub enum Change {
    Started(usize),
    /// The step's text grew by this, or was replaced by it.
    Text {
        step: usize,
        text: String,
        replaces: bool,
    },
    Note(usize, String),
    Ended(usize),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StepNote {
    step: String,
    #[serde(flatten)]
    news: News,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
enum News {
    /// With no prompt, the step goes on after a question.
    Started {
        title: String,
        backend: Option<String>,
        prompt: Option<String>,
    },
    Progress {
        note: String,
    },
    Ended {
        #[serde(serialize_with = "by_name")]
        state: TaskState,
        error: Option<String>,
    },
}

impl StepNote {
    pub(crate) fn started(seat: &Seat, lang: &str, prompt: Option<String>) -> Self {
        let news =
            News::Started { title: seat.step.title(lang).into(), backend: seat.backend.clone(), prompt };
        Self { step: seat.step.id.clone(), news }
    }

    pub(crate) fn progress(step: &Step, note: String) -> Self {
        Self { step: step.id.clone(), news: News::Progress { note } }
    }

    pub(crate) fn ended(step: &Step, state: TaskState, error: Option<String>) -> Self {
        Self { step: step.id.clone(), news: News::Ended { state, error } }
    }

    pub(crate) fn send(self, turn: &Turn) {
        turn.note_parts(vec![Part::data(serde_json::to_value(self).expect("a note is plain data"))]);
    }
}

impl Report {
    pub fn new(run: Option<TaskId>, prompt: impl Into<String>) -> Self {
        Self {
            run,
            state: TaskState::Submitted,
            prompt: prompt.into(),
            question: None,
            error: None,
            steps: Vec::new(),
            step_of_artifact: HashMap::new(),
        }
    }

    pub fn apply(&mut self, event: Event) -> Option<Change> {
        match event {
            Event::Artifact { chunk, .. } => self.apply_chunk(chunk),
            Event::Status { status, .. } if status.state.is_settled() => self.settle(&status),
            Event::Status { status, .. } => {
                (self.state, self.question, self.error) = (status.state, None, None);
                let note = status
                    .message?
                    .parts
                    .iter()
                    .find_map(|part| StepNote::deserialize(part.as_data()?).ok())?;
                self.apply_note(note, status.timestamp)
            }
            Event::Task(_) | Event::Message(_) => None,
        }
    }

    /// Ends the run, and with it any step that was cut short or left waiting.
    pub fn settle(&mut self, status: &TaskStatus) -> Option<Change> {
        self.state = status.state;
        self.question = status.state.is_waiting().then(|| status.text());
        self.error = (status.state == TaskState::Failed).then(|| status.text());
        let index =
            self.steps.iter().position(|step| !step.state.is_final()).filter(|_| status.state.is_final())?;
        self.steps[index].end(status.state, self.error.clone(), status.timestamp);
        Some(Change::Ended(index))
    }

    fn index_of(&self, id: &str) -> Option<usize> {
        self.steps.iter().position(|step| step.id == id)
    }

    fn apply_note(
        &mut self,
        StepNote { step, news }: StepNote,
        at: Option<jiff::Timestamp>,
    ) -> Option<Change> {
        let index = self.index_of(&step).unwrap_or_else(|| {
            self.steps.push(StepReport { id: step, ..StepReport::default() });
            self.steps.len() - 1
        });
        let step = &mut self.steps[index];
        match news {
            News::Started { title, backend, prompt } => {
                if let Some(prompt) = prompt {
                    *step = StepReport { id: std::mem::take(&mut step.id), prompt, ..StepReport::default() };
                }
                (step.state, step.started, step.title, step.backend, step.error) =
                    (TaskState::Working, at, title, backend, None);
                Some(Change::Started(index))
            }
            News::Progress { note } => Some(Change::Note(index, note)),
            News::Ended { state, error } => {
                step.end(state, error, at);
                Some(Change::Ended(index))
            }
        }
    }

    fn apply_chunk(&mut self, ArtifactChunk { artifact, append, .. }: ArtifactChunk) -> Option<Change> {
        if let Some(index) = artifact.name.and_then(|name| self.index_of(&name)) {
            self.step_of_artifact.insert(artifact.artifact_id.clone(), index);
        }
        let index = *self.step_of_artifact.get(&artifact.artifact_id)?;
        let step = &mut self.steps[index];
        if !append {
            (step.text, step.data, step.files) = Default::default();
        }
        let text = text_of(&artifact.parts);
        step.text.push_str(&text);
        for part in artifact.parts.into_iter().filter(|part| part.as_text().is_none()) {
            match part.as_data() {
                Some(Value::Object(fields)) => step.data.extend(fields.clone()),
                Some(other) => drop(step.data.insert("value".into(), other.clone())),
                None => step.files.push(part),
            }
        }
        Some(Change::Text { step: index, text, replaces: !append })
    }
}

impl StepReport {
    fn end(&mut self, state: TaskState, error: Option<String>, at: Option<jiff::Timestamp>) {
        (self.state, self.error) = (state, error);
        if let Some((started, ended)) = self.started.take().zip(at) {
            let total = self.seconds + ended.duration_since(started).as_secs_f64().max(0.0);
            self.seconds = (total * 1000.0).round() / 1000.0;
        }
    }
}

fn by_name<S: Serializer>(state: &TaskState, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(state)
}
