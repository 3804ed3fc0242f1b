//! Prompts and conditions, in MiniJinja.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, LazyLock};

use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Object, Serde};
use minijinja::{Environment, ErrorKind, UndefinedBehavior, Value, context};

use super::{Step, Workflow, WorkflowError};

const DEFAULT_PROMPT: &str = include_str!("prompt.j2");
const VARIABLES: [&str; 9] =
    ["request", "message", "answers", "steps", "task", "lang", "lang_chosen", "complaints", "candidates"];
const ANSWER_FIELDS: [&str; 4] = ["id", "title", "text", "data"];

static JINJA: LazyLock<Environment> = LazyLock::new(|| {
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

/// What is wrong with a template or a condition, and where in it.
pub(super) struct Flaw {
    pub message: String,
    pub spot: Spot,
}

pub(super) enum Spot {
    Line(usize),
    /// Where this is first written.
    Name(String),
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

    /// Finds what would fail in this step's template, given the steps that it needs.
    pub(super) fn try_template(&self, step: &Step, needed: &[&Step]) -> Result<(), Flaw> {
        let source = self.template_of(step);
        let template = JINJA.template_from_str(&source)?;
        check_names(template.undeclared_variables(true), needed)?;
        certain(template.render(rehearsal(step, needed)))
    }

    fn template_of(&self, step: &Step) -> String {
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

    pub(super) fn try_condition(&self, needed: &[&Step]) -> Result<(), Flaw> {
        let Some(condition) = &self.when else { return Ok(()) };
        let expression = JINJA.compile_expression(condition)?;
        check_names(expression.undeclared_variables(true), needed)?;
        certain(expression.eval(rehearsal(self, needed)))
    }
}

impl Variables<'_> {
    fn for_step(&self, step: &Step) -> Value {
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

/// Reading the names also covers the branches that a rehearsal does not take.
fn check_names(used: HashSet<String>, needed: &[&Step]) -> Result<(), Flaw> {
    let flaw = |path: &String| {
        let message = match path.split('.').collect::<Vec<_>>()[..] {
            ["steps", id, ..] if needed.iter().all(|step| step.id != id) => {
                format!("steps.{id} is undefined, since {id} is not among the steps that this one needs")
            }
            ["steps", _, field, ..] if !ANSWER_FIELDS.contains(&field) => {
                format!("{path} is undefined; a step has {}", ANSWER_FIELDS.join(", "))
            }
            [name, ..] if !VARIABLES.contains(&name) && JINJA.globals().all(|(global, _)| global != name) => {
                format!("{name} is undefined; the variables are {}", VARIABLES.join(", "))
            }
            _ => return None,
        };
        Some(Flaw { message, spot: Spot::Name(path.clone()) })
    };
    let mut used: Vec<_> = used.into_iter().collect();
    used.sort();
    used.iter().find_map(flaw).map_or(Ok(()), Err)
}

fn rehearsal(step: &Step, needed: &[&Step]) -> Value {
    let earlier =
        needed.iter().map(|step| Earlier { step, text: Some("text"), data: Value::from_object(AnyData) });
    let variables = Variables {
        request: "request",
        message: "message",
        lang: "en",
        lang_chosen: true,
        earlier: earlier.collect(),
        complaints: vec!["complaint"],
        candidates: &[],
    };
    variables.for_step(step)
}

/// Stands for an answer's data, of which nothing is known before the run.
#[derive(Debug)]
struct AnyData;

impl Object for AnyData {
    fn get_value(self: &Arc<Self>, _: &Value) -> Option<Value> {
        Some(Value::from_dyn_object(self.clone()))
    }
}

/// Other errors of a rehearsal may come from its made-up values.
fn certain<T>(rehearsed: Result<T, minijinja::Error>) -> Result<(), Flaw> {
    use ErrorKind::*;
    match rehearsed {
        Err(error)
            if matches!(error.kind(), UndefinedError | UnknownFilter | UnknownTest | UnknownFunction) =>
        {
            Err(error.into())
        }
        _ => Ok(()),
    }
}

impl From<minijinja::Error> for Flaw {
    fn from(error: minijinja::Error) -> Self {
        let detail = error.detail().map(|detail| format!(": {detail}")).unwrap_or_default();
        Self { message: format!("{}{detail}", error.kind()), spot: Spot::Line(error.line().unwrap_or(1)) }
    }
}
