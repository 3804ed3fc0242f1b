//! What a step's agent is told: the prompt, the earlier data, and the metadata.

use std::sync::Arc;

use a2a_core::{Content, ContextId, Failure, Message, Metadata, Part, Role};
use minijinja::value::Serde;
use serde_json::{Value, json};

use crate::board::{Answer, Board};
use crate::conversation::Opening;
use crate::workflow::{Earlier, Variables};
use crate::{Agent, Step, Wanted, Workflow, metadata};

/// All that one step may know. It holds only what came from the steps that it needs, so it is the
/// same however the steps beside it were timed.
pub(crate) struct Briefing<'a> {
    workflow: &'a Workflow,
    opening: &'a Opening,
    pub step: &'a Step,
    pub pass: u32,
    /// Its answer in the pass before.
    pub draft: Option<Arc<Answer>>,
    earlier: Vec<(&'a Step, Option<Arc<Answer>>)>,
    complaints: Vec<Value>,
    is_last_review: bool,
    /// For a step that picks: the agents to pick from.
    pub candidates: Vec<Value>,
    pub replies: Vec<String>,
    pub context: Option<ContextId>,
}

/// A briefing, rendered.
pub(crate) struct Letter {
    message: Message,
    /// For agents that take them.
    attachments: Vec<Part>,
}

impl<'a> Briefing<'a> {
    pub(crate) fn new(workflow: &'a Workflow, opening: &'a Opening, board: &Board<'a>, index: usize) -> Self {
        let (step, slot) = board.slots().nth(index).expect("a step of the workflow");
        let replies = board
            .upstream(index)
            .filter(|(step, _)| !step.is_registered())
            .map(|(_, slot)| slot)
            .chain([slot])
            .flat_map(|slot| &slot.replies);
        Self {
            workflow,
            opening,
            step,
            pass: slot.pass,
            draft: slot.answer.clone(),
            earlier: board.upstream(index).map(|(step, slot)| (step, slot.answer.clone())).collect(),
            complaints: slot.complaints.clone(),
            is_last_review: slot.is_last_review,
            candidates: Vec::new(),
            replies: replies.cloned().collect(),
            context: slot.context.as_ref().or(opening.conversation.contexts.get(&step.id)).cloned(),
        }
    }

    pub(crate) fn is_due(&self) -> Result<bool, Failure> {
        let request = self.opening.request(self.step.hears(), &self.replies);
        Ok(self.step.is_due(|| self.variables(&request))?)
    }

    pub(crate) fn complaints(&self) -> Vec<&str> {
        self.complaints.iter().filter_map(|complaint| complaint["text"].as_str()).collect()
    }

    /// The bytes of text and data that the step would be given.
    pub(crate) fn size(&self) -> usize {
        let data = self.data().map(|(_, data)| serde_json::to_vec(data).map_or(0, |json| json.len()));
        self.answers().map(|(_, answer)| answer.text.len()).chain(data).sum()
    }

    pub(crate) fn letter(&self) -> Result<Letter, Failure> {
        let prompt = self
            .workflow
            .render(self.step, &self.variables(&self.opening.request(self.step.hears(), &self.replies)))?;
        let mut message = Message::new(Role::User, vec![Part::text(prompt)]);
        message.metadata = self.metadata();
        message.context_id = self.context.clone().filter(|id| !id.as_str().is_empty());
        let part =
            |(step, data): (&Step, &Value)| Part::data(data.clone()).with_metadata(metadata::STEP, &*step.id);
        Ok(Letter {
            message,
            attachments: self.opening.attachments.iter().cloned().chain(self.data().map(part)).collect(),
        })
    }

    fn answers(&self) -> impl Iterator<Item = (&Step, &Answer)> {
        let answers = self.earlier.iter().filter_map(|(step, answer)| Some((*step, answer.as_deref()?)));
        answers.filter(|(step, _)| !step.is_picker())
    }

    fn data(&self) -> impl Iterator<Item = (&Step, &Value)> {
        self.answers().flat_map(|(step, answer)| {
            answer.attachments.iter().filter_map(move |part| match &part.content {
                Content::Data(data) => Some((step, data)),
                _ => None,
            })
        })
    }

    fn variables<'b>(&'b self, request: &'b str) -> Variables<'b> {
        let earlier = self.earlier.iter().map(|(step, answer)| Earlier {
            step,
            text: answer.as_ref().map(|answer| &*answer.text),
            data: Serde(answer.as_deref().map(Answer::data).unwrap_or_default()).into(),
        });
        Variables {
            request,
            message: self.opening.message(),
            lang: self.opening.lang(),
            lang_chosen: self.opening.lang_chosen,
            earlier: earlier.collect(),
            complaints: self.complaints(),
            candidates: &self.candidates,
        }
    }

    fn metadata(&self) -> Metadata {
        let mut all = self.opening.metadata(self.step.hears(), &self.replies);
        let mut add = |key: &str, value| all.insert(key.into(), value);
        if let Wanted::Skill(skill) = self.step.wanted() {
            add(metadata::SKILL, skill.into());
        }
        if !self.complaints.is_empty() {
            add(metadata::COMPLAINTS, self.complaints.clone().into());
        }
        if self.step.is_review() {
            add(metadata::REVIEW, json!({ "round": self.pass, "last": self.is_last_review }));
        }
        if self.step.is_picker() {
            add(metadata::CANDIDATES, self.candidates.clone().into());
        } else if self.workflow.workers().all(|worker| worker.id != self.step.id) {
            let lang = self.opening.lang();
            let answer = |(step, answer): (&Step, &Answer)| json!({ "step": step.id, "title": step.title(lang), "text": answer.text });
            add(metadata::ANSWERS, self.answers().map(answer).collect());
        }
        all
    }
}

impl Letter {
    pub(crate) fn prompt(&self) -> String {
        self.message.text()
    }

    pub(crate) fn to(&self, agent: &Agent) -> Message {
        let mut message = self.message.clone();
        message.parts.extend(self.attachments.iter().filter(|part| agent.takes(part)).cloned());
        message
    }
}
