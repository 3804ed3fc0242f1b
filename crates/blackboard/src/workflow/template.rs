//! Prompts and conditions, in MiniJinja.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior, Value, context};

use super::{Step, Workflow, WorkflowError};

const DEFAULT_PROMPT: &str = include_str!("prompt.j2");

pub(super) static JINJA: LazyLock<Environment> = LazyLock::new(|| {
    let mut jinja = Environment::new();
    jinja.set_undefined_behavior(UndefinedBehavior::Strict);
    let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build();
    jinja.set_syntax(syntax.expect("the delimiters are the defaults"));
    jinja
});

/// What a template can use.
pub(crate) struct Variables<'a> {
    pub request: &'a str,
    pub message: &'a str,
    pub lang: &'a str,
    pub lang_chosen: bool,
    pub earlier: Vec<Earlier<'a>>,
    pub complaints: Vec<&'a str>,
    pub candidates: &'a [serde_json::Value],
}

/// A step that this one needs.
pub(crate) struct Earlier<'a> {
    pub step: &'a Step,
    /// `None` if it was skipped, or was optional and failed.
    pub text: Option<&'a str>,
    pub data: Value,
}

impl Workflow {
    pub(crate) fn render(&self, step: &Step, variables: &Variables) -> Result<String, WorkflowError> {
        let template = self.template_of(step);
        let prompt = JINJA.render_named_str("the prompt", &template, variables.for_step(step));
        let prompt = prompt.map_err(|error| WorkflowError(error.to_string()))?;
        // Sending work back without saying why would get the same answer again.
        if variables.complaints.is_empty() || template.contains("complaints") {
            return Ok(prompt);
        }
        Ok(format!("A reviewer sent your answer back: {}\n\n{prompt}", variables.complaints.join(" ")))
    }

    pub(super) fn template_of(&self, step: &Step) -> String {
        step.prompt.as_deref().or(self.prompt.as_deref()).unwrap_or(DEFAULT_PROMPT).replace("\r\n", "\n")
    }
}

impl Step {
    pub(crate) fn is_due<'a>(
        &self,
        variables: impl FnOnce() -> Variables<'a>,
    ) -> Result<bool, WorkflowError> {
        let Some(condition) = &self.when else { return Ok(true) };
        let value = JINJA.compile_expression(condition).and_then(|it| it.eval(variables().for_step(self)));
        Ok(value.map_err(|error| WorkflowError(format!("when: {error}")))?.is_true())
    }
}

impl Variables<'_> {
    pub(super) fn for_step(&self, step: &Step) -> Value {
        let described = |it: &Earlier| {
            let (id, title) = (it.step.id.as_str(), it.step.title(self.lang));
            context! { id, title, text => it.text.unwrap_or_default(), data => it.data.clone() }
        };
        let answers = self.earlier.iter().filter(|it| it.text.is_some() && !it.step.is_picker());
        let steps: BTreeMap<_, _> =
            self.earlier.iter().map(|it| (it.step.id.clone(), described(it))).collect();
        context! {
            request => self.request,
            message => self.message,
            answers => answers.map(described).collect::<Vec<_>>(),
            steps,
            task => step.task.as_str(),
            lang => self.lang,
            lang_chosen => self.lang_chosen,
            complaints => Serde(&self.complaints),
            candidates => Serde(self.candidates),
        }
    }
}
