//! The answers under review. Any agent may hold any step, so a role is told from the shape of the data.

use a2a_core::Message;
use serde::Deserialize;
use serde_json::Value;

pub(crate) struct Answers(Vec<Answer>);

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Answer {
    pub step: String,
    pub title: String,
    pub text: String,
    #[serde(skip)]
    pub data: Value,
    /// None when there is no data, or none that is known here.
    #[serde(skip)]
    pub role: Option<Role>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Plan,
    Language,
    Food,
    Money,
}

impl Answers {
    pub(crate) fn of(message: &Message) -> Self {
        let listed = message.metadata.get("answers").and_then(|it| Vec::deserialize(it).ok());
        let mut answers: Vec<Answer> = listed.unwrap_or_default();
        for (index, part) in message.parts.iter().enumerate() {
            let Some((data, role)) = part.as_data().and_then(|data| Some((data, role_of(data)?))) else {
                continue;
            };
            let step = part.metadata.get("step").and_then(Value::as_str);
            let step = step.map_or_else(|| format!("part-{index}"), str::to_owned);
            let at = answers.iter().position(|it| it.step == step).unwrap_or_else(|| {
                answers.push(Answer { step, ..Answer::default() });
                answers.len() - 1
            });
            (answers[at].data, answers[at].role) = (data.clone(), Some(role));
        }
        for answer in answers.iter_mut().filter(|answer| answer.title.is_empty()) {
            answer.title.clone_from(&answer.step);
        }
        Self(answers)
    }

    pub(crate) fn all(&self) -> &[Answer] {
        &self.0
    }

    pub(crate) fn in_role(&self, role: Role) -> impl Iterator<Item = &Answer> {
        self.0.iter().filter(move |answer| answer.role == Some(role))
    }

    /// Of several plans, later agents follow the last.
    pub(crate) fn plan(&self) -> Option<&Answer> {
        self.in_role(Role::Plan).last()
    }
}

impl Answer {
    /// The data for each country of the trip.
    pub(crate) fn by_country(&self) -> impl Iterator<Item = &Value> {
        [&self.data].into_iter().chain(items(&self.data["also"]))
    }

    pub(crate) fn count(&self, key: &str) -> Option<u32> {
        // Some SDKs send every number as a float.
        self.data[key].as_f64().map(|count| count as u32)
    }
}

pub(crate) fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn role_of(data: &Value) -> Option<Role> {
    let shapes = [
        (data["destination"].is_object(), Role::Plan),
        (data["languages"].is_array(), Role::Language),
        (data["dishes"].is_array() || data["places"].is_array(), Role::Food),
        (data.get("currency").is_some() && data.get("home").is_some(), Role::Money),
    ];
    shapes.into_iter().find_map(|(fits, role)| fits.then_some(role))
}
