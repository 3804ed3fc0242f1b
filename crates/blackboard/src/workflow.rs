//! Workflow files: the steps, and the templates for their prompts.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::time::Duration;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use serde::{Deserialize, Serialize};

const DEFAULT_RETRIES: u32 = 2;
const DEFAULT_DEADLINE: Duration = Duration::from_secs(900);

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Workflow {
    #[serde(default)]
    pub description: String,
    /// The template of every step that has none of its own.
    pub prompt: Option<String>,
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub id: String,
    /// An agent's name or address. The default is the step's id.
    agent: Option<String>,
    title: Option<Title>,
    /// What this agent is to do, for the template to use.
    #[serde(default)]
    task: String,
    prompt: Option<String>,
    deadline_seconds: Option<NonZeroU32>,
    retries: Option<u32>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged, expecting = "a title, or a table of titles by language")]
enum Title {
    One(String),
    ByLanguage(BTreeMap<String, String>),
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WorkflowError(String);

/// What a template can use.
#[derive(Serialize)]
pub(crate) struct Variables<'a> {
    pub request: &'a str,
    pub lang: &'a str,
    pub lang_chosen: bool,
    pub answers: Vec<EarlierAnswer<'a>>,
}

#[derive(Serialize)]
pub(crate) struct EarlierAnswer<'a> {
    pub id: &'a str,
    pub title: &'a str,
    pub text: &'a str,
}

impl Workflow {
    /// Reads a workflow file, and tries every template, so that a mistake costs no agent's work.
    pub fn parse(text: &str) -> Result<Self, WorkflowError> {
        let workflow: Self = toml::from_str(text).map_err(|error| {
            let line =
                error.span().map(|span| format!("line {}: ", text[..span.start].matches('\n').count() + 1));
            WorkflowError(format!("{}{}", line.unwrap_or_default(), error.message()))
        })?;
        if workflow.steps.is_empty() {
            return Err(WorkflowError("a workflow needs at least one [[steps]] entry".into()));
        }
        for (index, step) in workflow.steps.iter().enumerate() {
            let earlier = &workflow.steps[..index];
            if step.id.is_empty() || earlier.iter().any(|other| other.id == step.id) {
                return Err(WorkflowError(format!(
                    "step {} needs an id of its own, not {:?}",
                    index + 1,
                    step.id
                )));
            }
            let answers =
                earlier.iter().map(|it| EarlierAnswer { id: &it.id, title: &it.id, text: "text" }).collect();
            workflow
                .render(step, &Variables { request: "request", lang: "en", lang_chosen: true, answers })?;
        }
        Ok(workflow)
    }

    /// A workflow with no template: each step gets the request as it is.
    pub fn bare() -> Self {
        Self { description: String::new(), prompt: None, steps: Vec::new() }
    }

    pub(crate) fn render(&self, step: &Step, variables: &Variables) -> Result<String, WorkflowError> {
        let Some(template) = step.prompt.as_ref().or(self.prompt.as_ref()) else {
            return Ok(variables.request.to_owned());
        };
        let mut templates = Environment::new();
        templates.set_undefined_behavior(UndefinedBehavior::Strict);
        let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build();
        templates.set_syntax(syntax.expect("the delimiters are the defaults"));
        let context =
            minijinja::context! { task => step.task.as_str(), ..minijinja::Value::from(Serde(variables)) };
        (templates.render_named_str("the prompt", &template.replace("\r\n", "\n"), context))
            .map_err(|error| WorkflowError(format!("step {}: {error}", step.id)))
    }
}

impl Step {
    /// A step that is in no file.
    pub fn new(id: impl Into<String>, title: impl Into<String>) -> Self {
        let task = "Add what you can to the answer.".into();
        Self { id: id.into(), title: Some(Title::One(title.into())), task, ..Self::default() }
    }

    pub fn with_agent(self, agent: impl Into<String>) -> Self {
        Self { agent: Some(agent.into()), ..self }
    }

    pub fn agent(&self) -> &str {
        self.agent.as_ref().unwrap_or(&self.id)
    }

    pub fn title(&self, lang: &str) -> &str {
        match &self.title {
            Some(Title::One(title)) => title,
            Some(Title::ByLanguage(titles)) => {
                titles.get(lang).or(titles.values().next()).unwrap_or(&self.id)
            }
            None => &self.id,
        }
    }

    pub(crate) fn retries(&self) -> u32 {
        self.retries.unwrap_or(DEFAULT_RETRIES)
    }

    pub(crate) fn deadline(&self) -> Duration {
        self.deadline_seconds.map_or(DEFAULT_DEADLINE, |seconds| Duration::from_secs(seconds.get().into()))
    }
}
