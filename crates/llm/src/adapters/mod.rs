//! The four adapters, each named after what it is built on, and the choice among them.

mod genai;
mod oci;
mod openai;
mod rig;

use ::genai::adapter::AdapterKind;
use serde_json::Value;

use crate::{
    Environment, ModelSpec, Options, Provider, SetupError, access::Access, backend::Backend, transport,
};

/// The name that providers want a response schema to have.
const SCHEMA_NAME: &str = "answer";

/// What an adapter is built from.
struct Setup<'a> {
    spec: &'a ModelSpec,
    options: &'a Options,
    access: &'a Access,
    http: reqwest::Client,
}

type Build = fn(Setup, &Environment) -> Result<Box<dyn Backend>, SetupError>;

pub(crate) fn connect(
    spec: &ModelSpec,
    options: &Options,
    environment: &Environment,
) -> Result<(Access, Box<dyn Backend>), SetupError> {
    let build: Build = match spec.provider() {
        Provider::Oci => return oci::connect(spec, options, environment),
        Provider::OpenAi | Provider::Azure => openai::connect,
        Provider::Anthropic => |setup, _| Ok(rig::anthropic(setup)),
        Provider::Ollama => |setup, _| Ok(rig::ollama(setup)),
        Provider::Gemini => |setup, _| genai::connect(setup, AdapterKind::Gemini),
        Provider::DeepSeek => |setup, _| genai::connect(setup, AdapterKind::DeepSeek),
        Provider::Groq => |setup, _| genai::connect(setup, AdapterKind::Groq),
        Provider::Mistral => |setup, _| genai::connect(setup, AdapterKind::Mistral),
        Provider::OpenRouter => |setup, _| genai::connect(setup, AdapterKind::OpenRouter),
        Provider::Together => |setup, _| genai::connect(setup, AdapterKind::Together),
        Provider::Xai => |setup, _| genai::connect(setup, AdapterKind::Xai),
    };
    let access = Access::find(spec.provider(), environment)?;
    let http = transport::client(&access.url)?;
    let backend = build(Setup { spec, options, access: &access, http }, environment)?;
    Ok((access, backend))
}

/// Servers write "nothing here" as an absent field, as null and as an empty string.
fn text_in(value: &Value) -> Option<String> {
    value.as_str().filter(|text| !text.is_empty()).map(str::to_owned)
}

fn entries(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// A call's arguments as text, whether they came as text or as an object.
fn arguments_in(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
