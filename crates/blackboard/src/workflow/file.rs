//! Reading a workflow file. Every mistake is found before anything runs, and is given with its line.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::rehearsal::{Flaw, Spot};
use super::{Step, Workflow, WorkflowError};

const MOST_STEPS: usize = 200;
const MOST_REVIEW_ROUNDS: u32 = 10;

type Keys = HashMap<String, Spanned<IgnoredAny>>;

/// Where things are in the file.
#[derive(Deserialize)]
struct Spans {
    prompt: Option<Spanned<IgnoredAny>>,
    #[serde(default)]
    steps: Vec<Keys>,
}

struct Source<'a> {
    text: &'a str,
    prompt: Option<Range<usize>>,
    steps: HashMap<String, Keys>,
}

impl Workflow {
    pub fn parse(text: &str) -> Result<Self, WorkflowError> {
        let unreadable = |error: toml::de::Error| match error.span() {
            Some(span) => at_line(line_of(text, span.start), error.message()),
            None => WorkflowError(error.message().into()),
        };
        let mut workflow: Self = toml::from_str(text).map_err(unreadable)?;
        let spans: Spans = toml::from_str(text).map_err(unreadable)?;
        if !(1..=MOST_STEPS).contains(&workflow.steps.len()) {
            return Err(WorkflowError(format!("a workflow needs from 1 to {MOST_STEPS} [[steps]] entries")));
        }
        let mut source = Source { text, prompt: spans.prompt.map(|it| it.span()), steps: HashMap::new() };
        for (Step { id, .. }, keys) in workflow.steps.iter().zip(spans.steps) {
            let line = line_of(text, keys["id"].span().start);
            if id.is_empty() || !id.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)) {
                return Err(at_line(
                    line,
                    &format!("an id is made of letters, digits, - and _, unlike {id:?}"),
                ));
            }
            if source.steps.insert(id.clone(), keys).is_some() {
                return Err(at_line(line, &format!("another step has the id {id} already")));
            }
        }
        workflow.steps.iter().try_for_each(|step| source.check_keys(step, &workflow))?;
        workflow.sort().map_err(|cycle| source.cycle(&cycle, &workflow))?;
        let upstream = workflow.upstream();
        for (index, step) in workflow.steps.iter().enumerate() {
            source.check_place(index, &workflow, &upstream)?;
            let needed: Vec<_> = upstream[index].iter().map(|&need| &workflow.steps[need]).collect();
            workflow.try_template(step, &needed).map_err(|flaw| source.flaw(step, "prompt", flaw))?;
            step.try_condition(&needed).map_err(|flaw| source.flaw(step, "when", flaw))?;
        }
        Ok(workflow)
    }
}

impl Source<'_> {
    fn check_keys(&self, step: &Step, workflow: &Workflow) -> Result<(), WorkflowError> {
        if step.agent.is_some() && step.skill.is_some() {
            return Err(self.mistake(step, "skill", "give an agent or a skill, not both"));
        }
        if step.registered {
            return Err(self.mistake(step, "registered", "a file has no key `registered`"));
        }
        if step.task.contains("{{") {
            return Err(self.mistake(step, "task", "a task is plain text; variables go in `prompt`"));
        }
        if step.review_rounds() > MOST_REVIEW_ROUNDS {
            return Err(self.mistake(step, "review_rounds", &format!("the most is {MOST_REVIEW_ROUNDS}")));
        }
        for (key, ids) in [("needs", step.needs.as_deref().unwrap_or_default()), ("picks", &step.picks)] {
            if let Some(unknown) = ids.iter().find(|id| !self.steps.contains_key(*id)) {
                let known: Vec<_> = workflow.steps.iter().map(|step| &*step.id).collect();
                let message = format!("it {key} {unknown:?}, but the steps are {}", known.join(", "));
                return Err(self.flaw(step, key, Flaw { message, spot: Spot::Name(unknown.clone()) }));
            }
        }
        Ok(())
    }

    fn cycle(&self, cycle: &[usize], workflow: &Workflow) -> WorkflowError {
        let steps: Vec<_> = cycle.iter().map(|&index| &workflow.steps[index]).collect();
        let ids: Vec<_> = steps.iter().chain(&steps[..1]).map(|step| &*step.id).collect();
        let mut message = format!("the steps form a cycle: {}", ids.join(" needs "));
        if let Some(silent) = steps.iter().find(|step| step.needs.is_none()) {
            message += &format!(" ({} has no `needs`, so it needs every step before it)", silent.id);
        }
        self.mistake(steps.iter().find(|step| step.needs.is_some()).unwrap_or(&steps[0]), "needs", &message)
    }

    /// Picks and reviews work only on steps in the right place.
    fn check_place(
        &self,
        index: usize,
        workflow: &Workflow,
        upstream: &[BTreeSet<usize>],
    ) -> Result<(), WorkflowError> {
        let (step, reviewed) = (&workflow.steps[index], &upstream[index]);
        if step.is_review() && reviewed.is_empty() {
            return Err(self.mistake(step, "review_rounds", "it needs no step, so it has nothing to review"));
        }
        for (other_index, other) in workflow.steps.iter().enumerate() {
            let (id, comes_after) = (&other.id, upstream[other_index].contains(&index));
            if step.picks.contains(id) && !comes_after {
                return Err(self.mistake(step, "picks", &format!("it picks {id}, so {id} has to need it")));
            }
            let is_beside = other_index != index && !comes_after && !reviewed.contains(&other_index);
            if step.is_review() && is_beside && !upstream[other_index].is_disjoint(reviewed) {
                let message =
                    format!("{id} uses work that this review may send back, so one has to need the other");
                return Err(self.mistake(step, "review_rounds", &message));
            }
        }
        Ok(())
    }

    fn mistake(&self, step: &Step, key: &str, message: &str) -> WorkflowError {
        self.flaw(step, key, Flaw { message: message.into(), spot: Spot::Line(1) })
    }

    fn flaw(&self, step: &Step, key: &str, flaw: Flaw) -> WorkflowError {
        let keys = &self.steps[&step.id];
        let shared = || self.prompt.clone().filter(|_| key == "prompt");
        let span = keys.get(key).map(Spanned::span).or_else(shared).unwrap_or_else(|| keys["id"].span());
        let value = &self.text[span.clone()];
        let lines_down = match flaw.spot {
            Spot::Name(name) => line_of(value, first_use(value, &name)) - 1,
            Spot::Line(line) => {
                // TOML drops a line break that follows the opening quotes.
                let opens_with_break = matches!(value.lines().next(), Some("'''" | "\"\"\""));
                (line - 1 + usize::from(opens_with_break)).min(value.matches('\n').count())
            }
        };
        at_line(line_of(self.text, span.start) + lines_down, &format!("step {}: {}", step.id, flaw.message))
    }
}

/// In a template the name may also be a word of the prose, so a use inside braces is preferred.
fn first_use(value: &str, name: &str) -> usize {
    let uses = || value.match_indices(name).map(|(at, _)| at);
    uses().find(|&at| value[..at].rfind('{') > value[..at].rfind('}')).or(uses().next()).unwrap_or(0)
}

fn line_of(text: &str, offset: usize) -> usize {
    text[..offset].matches('\n').count() + 1
}

fn at_line(line: usize, message: &str) -> WorkflowError {
    WorkflowError(format!("line {line}: {message}"))
}
