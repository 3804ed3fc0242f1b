//! A run as its user sees it, read from the events of the run's tasks.
//!
//! A step's text is the artifact named after it. Its start and end are notes with a data part.

mod note;
mod step;

use std::collections::HashMap;

use a2a_core::{ArtifactChunk, ArtifactId, Event, Part, TaskId, TaskState, TaskStatus, Usage, text_of};
use jiff::Timestamp;
use serde::{Deserialize, Serialize, Serializer};

pub(crate) use note::{Measures, Note};
pub use step::StepReport;
pub(crate) use step::merged_data;

/// The document that `--json` prints.
#[derive(Debug, Serialize)]
pub struct Report {
    /// `None` if it failed before it began.
    pub run: Option<TaskId>,
    #[serde(serialize_with = "by_name")]
    pub state: TaskState,
    pub prompt: String,
    pub question: Option<String>,
    /// The question's data and files, such as a form.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub question_attachments: Vec<Part>,
    pub error: Option<String>,
    /// Of all steps and their drafts.
    pub usage: Option<Usage>,
    /// The W3C trace of the latest work on the run.
    pub trace: Option<String>,
    /// In the workflow's order. The document has those that have started.
    #[serde(serialize_with = "started")]
    pub steps: Vec<StepReport>,
    #[serde(skip)]
    step_of_artifact: HashMap<ArtifactId, usize>,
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
    /// Steps were planned, skipped, released by a review or cut short.
    Steps,
}

impl Report {
    pub fn new(run: Option<TaskId>, prompt: impl Into<String>) -> Self {
        Self {
            run,
            state: TaskState::Submitted,
            prompt: prompt.into(),
            question: None,
            question_attachments: Vec::new(),
            error: None,
            usage: None,
            trace: None,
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
                self.question_attachments.clear();
                let note =
                    status.message?.parts.iter().find_map(|part| Note::deserialize(part.as_data()?).ok())?;
                Some(self.apply_note(note, status.timestamp))
            }
            Event::Task(_) | Event::Message(_) => None,
        }
    }

    /// Ends the run, and with it any step that was cut short or left waiting.
    pub fn settle(&mut self, status: &TaskStatus) -> Option<Change> {
        self.state = status.state;
        let asked = status.message.iter().filter(|_| status.state.is_waiting()).flat_map(|it| &it.parts);
        self.question_attachments = asked.filter(|part| part.as_text().is_none()).cloned().collect();
        self.question = status.state.is_waiting().then(|| status.text());
        self.error = (status.state == TaskState::Failed).then(|| status.text());
        status.state.is_final().then(|| {
            // A step that waits is not at fault when another fails.
            let is_cut_short = |step: &&mut StepReport| {
                step.state == TaskState::Working
                    || (step.state.is_waiting() && status.state == TaskState::Canceled)
            };
            for step in self.steps.iter_mut().filter(is_cut_short) {
                step.stopped_waiting = Some(step.state).filter(|state| state.is_waiting());
                step.end(status.state, self.error.clone(), status.timestamp);
            }
            Change::Steps
        })
    }

    /// Makes the steps that a resumed run is about to try again look as if they had not started.
    pub fn reopen(&mut self) {
        let unfinished = self.steps.iter_mut().filter(|step| !step.is_done() && !step.state.is_waiting());
        unfinished.for_each(|step| step.state = TaskState::Unknown);
    }

    fn index_of(&mut self, id: String) -> usize {
        self.steps.iter().position(|step| step.id == id).unwrap_or_else(|| {
            self.steps.push(StepReport { id, ..StepReport::default() });
            self.steps.len() - 1
        })
    }

    fn apply_note(&mut self, note: Note, at: Option<Timestamp>) -> Change {
        match note {
            // Each turn of a run says it again.
            Note::Planned { steps, trace } => {
                self.trace = trace;
                // A resumed run puts its saved questions again.
                for step in &mut self.steps {
                    step.state = step.stopped_waiting.take().unwrap_or(step.state);
                }
                for note::Outline { id, title, backend, reviews, picks } in steps {
                    if self.steps.iter().all(|step| step.id != id) {
                        self.steps.push(StepReport {
                            id,
                            title,
                            backend,
                            reviews,
                            picks,
                            ..StepReport::default()
                        });
                    }
                }
                Change::Steps
            }
            Note::Started { step, title, backend, prompt, pass, complaints } => {
                let index = self.index_of(step);
                let step = &mut self.steps[index];
                if let Some(prompt) = prompt {
                    step.begin(pass.unwrap_or(1), prompt, at);
                }
                (step.state, step.round_began, step.error) = (TaskState::Working, at, None);
                (step.title, step.backend, step.complaints) = (title, backend, complaints);
                Change::Started(index)
            }
            Note::Progress { step, note } => Change::Note(self.index_of(step), note),
            Note::Ended { step, state, error, left_out, measures } => {
                let index = self.index_of(step);
                let step = &mut self.steps[index];
                step.measure(measures);
                step.end(state, error, at);
                step.left_out = left_out;
                let answers = self.steps.iter().flat_map(|step| step.drafts.iter().chain([step]));
                self.usage = answers.filter_map(|answer| answer.usage).reduce(|sum, usage| sum + usage);
                Change::Ended(index)
            }
            Note::Skipped { step, pass } => {
                let index = self.index_of(step);
                let step = &mut self.steps[index];
                // A later turn goes through the earlier passes again.
                if pass as usize > step.drafts.len() {
                    step.begin(pass, String::new(), None);
                    step.is_skipped = true;
                }
                Change::Steps
            }
            Note::Reviewed { step: review } => {
                self.steps.iter_mut().for_each(|step| step.reviews.retain(|id| *id != review));
                Change::Steps
            }
        }
    }

    fn apply_chunk(&mut self, ArtifactChunk { artifact, append, .. }: ArtifactChunk) -> Option<Change> {
        if let Some(index) = artifact.name.and_then(|name| self.steps.iter().position(|step| step.id == name))
        {
            self.step_of_artifact.insert(artifact.artifact_id.clone(), index);
        }
        let index = *self.step_of_artifact.get(&artifact.artifact_id)?;
        let step = &mut self.steps[index];
        if !append {
            (step.text, step.data, step.data_parts, step.files) = Default::default();
        }
        if !step.has_started() {
            step.state = TaskState::Working;
        }
        let text = text_of(&artifact.parts);
        step.text.push_str(&text);
        step.data.extend(merged_data(&artifact.parts));
        step.data_parts.extend(artifact.parts.iter().filter_map(Part::as_data).cloned());
        step.files
            .extend(artifact.parts.into_iter().filter(|it| it.as_text().is_none() && it.as_data().is_none()));
        Some(Change::Text { step: index, text, replaces: !append })
    }
}

fn by_name<S: Serializer>(state: &TaskState, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(state)
}

fn started<S: Serializer>(steps: &[StepReport], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(steps.iter().filter(|step| step.has_started()))
}
