//! Finding a template's mistakes before any agent is paid.

use std::collections::HashSet;
use std::sync::Arc;

use minijinja::value::Object;
use minijinja::{ErrorKind, Value, context};

use super::template::JINJA;
use super::{Earlier, Step, Variables, Workflow};

const VARIABLES: [&str; 9] =
    ["request", "message", "answers", "steps", "task", "lang", "lang_chosen", "complaints", "candidates"];
const ANSWER_FIELDS: [&str; 4] = ["id", "title", "text", "data"];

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
    /// Finds what would fail in this step's template, given the steps that it needs.
    pub(super) fn try_template(&self, step: &Step, needed: &[&Step]) -> Result<(), Flaw> {
        let source = self.template_of(step);
        let template = JINJA.template_from_str(&source)?;
        check_names(template.undeclared_variables(true), needed)?;
        check_filters(&source)?;
        certain(template.render(rehearsal(step, needed)), &source)
    }
}

impl Step {
    pub(super) fn try_condition(&self, needed: &[&Step]) -> Result<(), Flaw> {
        let Some(condition) = &self.when else { return Ok(()) };
        let expression = JINJA.compile_expression(condition)?;
        check_names(expression.undeclared_variables(true), needed)?;
        check_filters(&format!("{{{{ {condition} }}}}"))?;
        certain(expression.eval(rehearsal(self, needed)), condition)
    }
}

/// Reading the names also covers the branches that a rehearsal does not take.
fn check_names(used: HashSet<String>, needed: &[&Step]) -> Result<(), Flaw> {
    let flaw = |path: &String| {
        let message = match path.split('.').collect::<Vec<_>>()[..] {
            ["steps", start]
                if let Some(step) = needed.iter().find(|it| it.id.starts_with(&format!("{start}-")))
                    && needed.iter().all(|step| step.id != start) =>
            {
                format!("write steps[\"{}\"], since - is a minus here", step.id)
            }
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
    used.sort_by_key(|path| (!path.starts_with("steps."), path.clone()));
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

/// Other errors of a rehearsal may come from its made-up values, as may an index that is out of range.
fn certain<T>(rehearsed: Result<T, minijinja::Error>, source: &str) -> Result<(), Flaw> {
    let Err(error) = rehearsed else { return Ok(()) };
    let has_index = source.lines().nth(error.line().unwrap_or(1) - 1).is_some_and(|line| line.contains('['));
    match error.kind() {
        ErrorKind::UndefinedError if has_index => Ok(()),
        ErrorKind::UndefinedError | ErrorKind::UnknownTest | ErrorKind::UnknownFunction => Err(error.into()),
        ErrorKind::UnknownMethod => {
            let Flaw { message, spot } = error.into();
            Err(Flaw { message: format!("{message}; use a filter, as in `text | trim`"), spot })
        }
        _ => Ok(()),
    }
}

/// The library looks a filter up only when it comes to it, which a rehearsal may never do.
fn check_filters(source: &str) -> Result<(), Flaw> {
    let tags = source.split('{').skip(1).filter_map(|rest| rest.split_once("}}").or(rest.split_once("%}")));
    let unquoted = tags.flat_map(|(code, _)| code.split(['"', '\'']).step_by(2));
    let names = unquoted.flat_map(|code| code.split('|').skip(1));
    let mut names =
        names.filter_map(|rest| rest.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next());
    let is_known = |name| {
        JINJA
            .render_str("{% if name is filter %}yes{% endif %}", context! { name })
            .is_ok_and(|it| it == "yes")
    };
    names.find(|name| !name.is_empty() && !is_known(*name)).map_or(Ok(()), |name| {
        Err(Flaw { message: format!("unknown filter {name}"), spot: Spot::Name(name.into()) })
    })
}

impl From<minijinja::Error> for Flaw {
    fn from(error: minijinja::Error) -> Self {
        let detail = error.detail().map(|detail| format!(": {detail}")).unwrap_or_default();
        Self { message: format!("{}{detail}", error.kind()), spot: Spot::Line(error.line().unwrap_or(1)) }
    }
}
