//! From settings to an agent's server.

use std::time::Duration;

use a2a_core::{AgentExecutor, Engine, EngineOptions, Server};
use llm::Model;

use crate::{Settings, SetupError, backend};

/// An executor that can be built from settings, as a binary or inside another process.
pub trait HostedAgent: AgentExecutor + Sized {
    /// The agent's name under `[agents]` in the settings, and in workflows.
    const ID: &str;

    fn new(setup: &Setup) -> Result<Self, SetupError>;
}

/// What an agent is built from.
pub struct Setup<'a> {
    pub settings: &'a Settings,
    /// The model named for this agent, if any.
    pub model: Option<Model>,
    id: &'static str,
}

impl Setup<'_> {
    /// For agents that cannot work without a model.
    pub fn required_model(&self) -> Result<Model, SetupError> {
        let id = self.id;
        self.model.clone().ok_or_else(|| {
            SetupError(format!("{id} needs a model; name one with --model {id}=PROVIDER/NAME"))
        })
    }
}

/// A server for the agent that answers to `localhost` and IP addresses.
pub fn server<A: HostedAgent>(settings: &Settings) -> Result<Server, SetupError> {
    let setup = Setup { settings, model: backend::connect(settings, A::ID)?, id: A::ID };
    let options = EngineOptions {
        deadline: Duration::from_secs(settings.server.deadline_seconds.get().into()),
        extensions: vec![backend::extension(setup.model.as_ref())],
        ..EngineOptions::default()
    };
    Ok(Server::new(Engine::with_options(A::new(&setup)?, options)))
}
