//! The notes by which a run tells of its steps. Runs store them, so they only ever gain optional keys.

use a2a_core::{Part, TaskState, Turn};
use serde::{Deserialize, Serialize};

use super::by_name;
use crate::board::Board;
use crate::briefing::Briefing;
use crate::tokens::Tokens;
use crate::{Seat, Step};

#[derive(Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub(crate) enum Note {
    /// Every step that may run, in the order in which they are read.
    Planned {
        steps: Vec<Outline>,
        trace: Option<String>,
    },
    Started {
        step: String,
        title: String,
        backend: Option<String>,
        /// With none, the step goes on after a question.
        prompt: Option<String>,
        pass: Option<u32>,
        #[serde(default)]
        complaints: Vec<String>,
    },
    Progress {
        step: String,
        note: String,
    },
    Ended {
        step: String,
        #[serde(serialize_with = "by_name")]
        state: TaskState,
        error: Option<String>,
        #[serde(default)]
        left_out: bool,
        #[serde(default)]
        measures: Measures,
    },
    Skipped {
        step: String,
        pass: u32,
    },
    /// This review sends nothing more back.
    Reviewed {
        step: String,
    },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Outline {
    pub id: String,
    pub title: String,
    pub backend: Option<String>,
    pub reviews: Vec<String>,
    pub picks: bool,
}

/// Of one round.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Measures {
    pub agent: Option<String>,
    pub backend: Option<String>,
    /// In seconds.
    pub first_text: Option<f64>,
    pub retries: u32,
    #[serde(skip_serializing_if = "Tokens::is_empty")]
    pub tokens: Tokens,
}

impl Note {
    pub(crate) fn planned(board: &Board, seats: &[Seat], lang: &str, trace: Option<String>) -> Self {
        let outline = |(index, (step, _)): (usize, (&Step, _))| Outline {
            id: step.id.clone(),
            title: step.title(lang).into(),
            backend: backend_of(&seats[index]),
            reviews: board.reviews_of(index).map(|review| review.id.clone()).collect(),
            picks: step.is_picker(),
        };
        Self::Planned { steps: board.slots().enumerate().map(outline).collect(), trace }
    }

    pub(crate) fn started(briefing: &Briefing, seat: &Seat, lang: &str, prompt: Option<String>) -> Self {
        Self::Started {
            step: briefing.step.id.clone(),
            title: briefing.step.title(lang).into(),
            backend: backend_of(seat),
            prompt,
            pass: Some(briefing.pass),
            complaints: briefing.complaints().into_iter().map(Into::into).collect(),
        }
    }

    pub(crate) fn progress(step: &Step, note: String) -> Self {
        Self::Progress { step: step.id.clone(), note }
    }

    pub(crate) fn ended(
        step: &Step,
        state: TaskState,
        error: Option<String>,
        left_out: bool,
        measures: Measures,
    ) -> Self {
        Self::Ended { step: step.id.clone(), state, error, left_out, measures }
    }

    pub(crate) fn send(self, turn: &Turn) {
        turn.note_parts(vec![Part::data(serde_json::to_value(self).expect("a note is plain data"))]);
    }
}

fn backend_of(seat: &Seat) -> Option<String> {
    seat.as_ref().ok()?.first()?.backend.clone()
}
