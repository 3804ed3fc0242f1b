//! What happened in a run and when: each round with an agent, with its exact prompt, and each change of state.

use a2a_core::store::{Entry, TaskLog};
use a2a_core::{Message, Part, TaskId, TaskState};
use axum::Json;
use axum::extract::Path;
use blackboard::{Change, Report, StepReport};
use jiff::Timestamp;
use serde::Serialize;

use super::markdown;
use super::visit::{Refusal, Visit};

#[derive(Default, Serialize)]
pub(super) struct Timeline {
    rounds: Vec<Round>,
    moments: Vec<Moment>,
    /// Seconds of work so far. Time spent waiting or stopped would dwarf the rest, so it does not count.
    seconds: f64,
    #[serde(skip)]
    now: Option<Timestamp>,
    #[serde(skip)]
    reply: String,
}

#[derive(Serialize)]
struct Round {
    step: String,
    title: String,
    backend: Option<String>,
    /// It counts up each time a review sends the step back.
    pass: usize,
    /// The round goes on after a question, so its prompt is the user's reply.
    is_reply: bool,
    prompt: String,
    complaints: Vec<String>,
    /// A state, `interrupted`, `sent-back` or `redone`.
    state: String,
    error: Option<String>,
    at: Option<Timestamp>,
    began: f64,
    ended: Option<f64>,
    /// The answer as HTML, if a later pass replaced it.
    draft: Option<String>,
}

#[derive(Serialize)]
struct Moment {
    /// A state, `resumed` or `recovered`.
    what: String,
    at: Option<Timestamp>,
    /// How many rounds had begun.
    after: usize,
    text: String,
}

pub(super) async fn serve(visit: Visit, Path(id): Path<TaskId>) -> Result<Json<Timeline>, Refusal> {
    let run = visit.run(&id).await?;
    let (mut timeline, mut report) = (Timeline::default(), run.report(&[]));
    for log in visit.archive().logs(&run).await? {
        timeline.read(&log, &mut report);
    }
    if run.is_running() {
        timeline.advance(Some(Timestamp::now()), true);
    }
    Ok(Json(timeline))
}

impl Timeline {
    fn read(&mut self, log: &TaskLog, report: &mut Report) {
        let mut events = log.events();
        for entry in &log.entries {
            match &**entry {
                Entry::Received(message) => self.reply = words_of(message),
                Entry::Recovered => {
                    self.now = None;
                    self.end_rounds(|_| true, "interrupted", None);
                    self.note("recovered", String::new());
                }
                Entry::Status(status) | Entry::Note(status) => {
                    self.advance(status.timestamp, !report.state.is_settled());
                    match (&**entry, status.state) {
                        (Entry::Note(_), _) => {}
                        (_, TaskState::Submitted) if report.state.is_final() => {
                            self.note("resumed", String::new())
                        }
                        (_, TaskState::Working) if report.state.is_waiting() => {
                            self.note("working", self.reply.clone())
                        }
                        (_, state) => self.note(&state.to_string(), status.text()),
                    }
                }
                _ => {}
            }
            if let Entry::Status(_) | Entry::Note(_) | Entry::Artifact(_) = &**entry {
                match events.next().and_then(|event| report.apply(event)) {
                    Some(Change::Started(index)) => self.begin_round(&report.steps[index]),
                    Some(Change::Ended(index)) => {
                        let step = &report.steps[index];
                        self.end_rounds(|id| id == step.id, &step.state.to_string(), step.error.clone());
                    }
                    _ if report.state.is_final() => {
                        self.end_rounds(|_| true, &report.state.to_string(), None)
                    }
                    _ => {}
                }
            }
        }
    }

    fn advance(&mut self, to: Option<Timestamp>, was_working: bool) {
        if let (Some(from), Some(to), true) = (self.now, to, was_working) {
            self.seconds += to.duration_since(from).as_secs_f64().max(0.0);
        }
        self.now = to.or(self.now);
    }

    fn note(&mut self, what: &str, text: String) {
        self.moments.push(Moment { what: what.into(), at: self.now, after: self.rounds.len(), text });
    }

    fn begin_round(&mut self, step: &StepReport) {
        let pass = step.drafts.len() + 1;
        let earlier = self.rounds.iter_mut().rfind(|round| round.step == step.id);
        if let Some(earlier) = earlier.filter(|earlier| earlier.pass < pass) {
            earlier.draft = step.drafts.get(earlier.pass - 1).map(|draft| markdown::render(&draft.text));
            // The steps that read a faulty answer are done again too, through no fault of theirs.
            let is_blamed = step.complaints.len() > earlier.complaints.len();
            earlier.state = if is_blamed { "sent-back" } else { "redone" }.into();
        }
        // A step's own start moves only when it gets a new prompt.
        let is_reply = step.started != self.now;
        self.rounds.push(Round {
            step: step.id.clone(),
            title: step.title.clone(),
            backend: step.backend.clone(),
            pass,
            is_reply,
            prompt: if is_reply { self.reply.clone() } else { step.prompt.clone() },
            complaints: step.complaints.clone(),
            state: step.state.to_string(),
            error: None,
            at: self.now,
            began: self.seconds,
            ended: None,
            draft: None,
        });
    }

    fn end_rounds(&mut self, of_step: impl Fn(&str) -> bool, state: &str, error: Option<String>) {
        for round in self.rounds.iter_mut().filter(|round| round.ended.is_none() && of_step(&round.step)) {
            (round.ended, round.state, round.error) = (Some(self.seconds), state.into(), error.clone());
        }
    }
}

fn words_of(message: &Message) -> String {
    let words = |part: &Part| part.as_text().map(Into::into).or_else(|| Some(part.as_data()?.to_string()));
    message.parts.iter().filter_map(words).collect::<Vec<String>>().join("\n")
}
