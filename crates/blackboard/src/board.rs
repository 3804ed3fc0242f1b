//! The blackboard: each step's answer, and so which step is next. It does no I/O, so a run that is
//! resumed comes to the same decisions from the same saved answers.

use std::collections::BTreeSet;
use std::sync::Arc;

use a2a_core::{ContextId, Metadata, Part};
use serde_json::Value;

use crate::report::merged_data;
use crate::{Step, Workflow};

pub(crate) struct Board<'a> {
    workflow: &'a Workflow,
    upstream: Vec<BTreeSet<usize>>,
    slots: Vec<Slot>,
}

#[derive(Default)]
pub(crate) struct Slot {
    state: State,
    /// How often the step has been started. A review makes it more than once.
    pub pass: u32,
    /// `None` for a step that was skipped, or was optional and failed.
    pub answer: Option<Arc<Answer>>,
    /// What reviewers have held against it, oldest first.
    pub complaints: Vec<Value>,
    /// The user's replies to its questions.
    pub replies: Vec<String>,
    pub context: Option<ContextId>,
    /// It has a new complaint, or an answer that it needs has changed.
    is_stale: bool,
    /// For a review: this pass sends nothing back.
    pub is_last_review: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Pending,
    /// At work, waiting for the user, or failed.
    Started,
    Done,
}

#[derive(PartialEq)]
pub(crate) struct Answer {
    pub text: String,
    pub attachments: Vec<Part>,
}

impl Answer {
    pub(crate) fn data(&self) -> Metadata {
        merged_data(&self.attachments)
    }

    fn list(&self, key: &str) -> impl Iterator<Item = &Value> {
        self.attachments.iter().filter_map(move |part| part.as_data()?.get(key)?.as_array()).flatten()
    }
}

impl<'a> Board<'a> {
    pub(crate) fn new(workflow: &'a Workflow) -> Self {
        let slots = workflow.steps().iter().map(|_| Slot::default()).collect();
        Self { workflow, upstream: workflow.upstream(), slots }
    }

    pub(crate) fn slot(&mut self, index: usize) -> &mut Slot {
        &mut self.slots[index]
    }

    pub(crate) fn slots(&self) -> impl Iterator<Item = (&'a Step, &Slot)> {
        self.workflow.steps().iter().zip(&self.slots)
    }

    /// The steps that this one needs, in order.
    pub(crate) fn upstream(&self, index: usize) -> impl Iterator<Item = (&'a Step, &Slot)> {
        self.upstream[index].iter().map(|&need| (&self.workflow.steps()[need], &self.slots[need]))
    }

    /// The reviews that may send this step back, itself included.
    pub(crate) fn reviews_of(&self, index: usize) -> impl Iterator<Item = &'a Step> {
        let covers = move |review: usize| review == index || self.upstream[review].contains(&index);
        let steps = self.workflow.steps().iter().enumerate();
        steps.filter(move |(review, step)| step.is_review() && covers(*review)).map(|(_, step)| step)
    }

    /// Takes the first step whose needs are met. One that would only answer as before keeps its answer.
    pub(crate) fn start_next(&mut self) -> Option<usize> {
        for (index, step) in self.workflow.steps().iter().enumerate() {
            let is_ready = self.slots[index].state == State::Pending
                && self.upstream[index].iter().all(|&need| self.slots[need].state == State::Done);
            let slot = &mut self.slots[index];
            let is_unchanged = slot.pass > 0 && !slot.is_stale;
            if is_ready && is_unchanged && !step.is_review() {
                slot.state = State::Done;
            } else if is_ready {
                slot.is_last_review = is_unchanged || slot.pass >= step.review_rounds();
                (slot.state, slot.pass, slot.is_stale) = (State::Started, slot.pass + 1, false);
                return Some(index);
            }
        }
        None
    }

    /// Whether each step that may pick this one has done so.
    pub(crate) fn is_chosen(&self, index: usize) -> bool {
        let id = &self.workflow.steps()[index].id;
        let mut pickers = self.upstream(index).filter(|(step, _)| step.picks().contains(id));
        pickers.all(|(_, slot)| slot.answer.iter().flat_map(|it| it.list("picks")).any(|pick| pick == id))
    }

    /// What a step's answer picks or complains about, but has no say over.
    pub(crate) fn strangers_named_in<'b>(&self, index: usize, answer: &'b Answer) -> Vec<&'b Value> {
        let step = &self.workflow.steps()[index];
        let picked =
            answer.list("picks").filter(|it| step.is_picker() && step.picks().iter().all(|id| *it != id));
        let faulted = answer.list("complaints").map(|complaint| &complaint["step"]);
        let faulted =
            faulted.filter(|it| step.is_review() && self.upstream(index).all(|(step, _)| **it != step.id));
        picked.chain(faulted).collect()
    }

    /// Returns whether the step stays finished, which a review that sends work back does not.
    pub(crate) fn finish(&mut self, index: usize, answer: Option<Answer>) -> bool {
        if self.slots[index].answer.as_deref() != answer.as_ref() {
            let dependents = self.slots.iter_mut().zip(&self.upstream).filter(|(_, it)| it.contains(&index));
            dependents.for_each(|(slot, _)| slot.is_stale = true);
        }
        let slot = &mut self.slots[index];
        (slot.state, slot.answer) = (State::Done, answer.map(Arc::new));
        match slot.answer.clone() {
            Some(review) if !slot.is_last_review => !self.send_back(index, &review),
            _ => true,
        }
    }

    /// A complaint about a step that the review does not need, or that was skipped, changes nothing.
    fn send_back(&mut self, review: usize, verdict: &Answer) -> bool {
        let mut is_sent_back = false;
        for complaint in verdict.list("complaints") {
            let at_fault = complaint["step"].as_str().and_then(|id| self.workflow.index_of(id));
            let at_fault = at_fault.filter(|index| self.upstream[review].contains(index));
            if let Some(slot) = at_fault.map(|index| &mut self.slots[index]).filter(|it| it.answer.is_some())
            {
                slot.complaints.push(complaint.clone());
                (slot.is_stale, is_sent_back) = (true, true);
            }
        }
        if is_sent_back {
            for &index in self.upstream[review].iter().chain([&review]) {
                self.slots[index].state = State::Pending;
            }
        }
        is_sent_back
    }
}
