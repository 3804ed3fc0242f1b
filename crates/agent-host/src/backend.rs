//! Which model an agent runs on, and how its card says so.

use std::str::FromStr;

use a2a_core::{Extension, Profile};
use llm::{Environment, Model, ModelSpec};
use serde::Deserialize;

use crate::{Settings, SetupError};

const EXTENSION_URI: &str = "urn:caravan:backend:v1";
const EXTENSION_KEY: &str = "backend";

/// What [`backend_of`] gives for an agent that runs without a model.
pub const NO_MODEL: &str = "none";

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub enum ModelChoice {
    None,
    /// The agent's own `default_model`.
    Default,
    Named(ModelSpec),
}

/// One `--model`: for every agent, or as `STEP=...` for one.
#[derive(Debug, Clone, PartialEq)]
pub struct ModelFlag {
    /// As it was typed, which is how a run remembers it.
    pub text: String,
    pub step: Option<String>,
    pub choice: ModelChoice,
}

impl TryFrom<String> for ModelChoice {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match text.trim() {
            "" | NO_MODEL => Ok(Self::None),
            "default" => Ok(Self::Default),
            spec => spec.parse().map(Self::Named).map_err(|error| error.to_string()),
        }
    }
}

impl FromStr for ModelFlag {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (step, choice) = match text.split_once('=') {
            Some((step, choice)) if !step.contains('/') => (Some(step.trim().to_owned()), choice),
            _ => (None, text),
        };
        Ok(Self { text: text.to_owned(), step, choice: choice.to_owned().try_into()? })
    }
}

/// A model is used only when one is named. A key in the environment is never enough.
pub(crate) fn connect(settings: &Settings, agent: &str) -> Result<Option<Model>, SetupError> {
    let own = settings.agents.get(agent).cloned().unwrap_or_default();
    let spec = match (own.model.as_ref().unwrap_or(&settings.model), &own.default_model) {
        (ModelChoice::None, _) | (ModelChoice::Default, Some(ModelChoice::None)) => return Ok(None),
        (ModelChoice::Named(spec), _) | (ModelChoice::Default, Some(ModelChoice::Named(spec))) => spec,
        (ModelChoice::Default, _) => {
            return Err(SetupError(format!(
                "{agent} has no default model; name one with --model {agent}=PROVIDER/NAME"
            )));
        }
    };
    let model = Model::connect(spec, &settings.llm, &Environment::of_process());
    model.map(Some).map_err(|error| SetupError(format!("{agent}: {error}")))
}

pub(crate) fn extension(model: Option<&Model>) -> Extension {
    let backend = model.map_or(NO_MODEL.to_owned(), |model| model.spec().to_string());
    Extension {
        uri: EXTENSION_URI.into(),
        description: "The model that this agent runs on".into(),
        params: [(EXTENSION_KEY.to_owned(), backend.into())].into_iter().collect(),
        required: false,
    }
}

/// The model that an agent's card names, if the agent is one of ours.
pub fn backend_of(profile: &Profile) -> Option<&str> {
    profile
        .extensions
        .iter()
        .find(|extension| extension.uri == EXTENSION_URI)?
        .params
        .get(EXTENSION_KEY)?
        .as_str()
}
