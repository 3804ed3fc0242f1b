//! Tells which languages are spoken at a destination.

mod facts;

use a2a_core::{AgentExecutor, Failure, Outcome, Profile, Skill, Turn};
use agent_host::{HostedAgent, Setup, SetupError};
use travel_agent::{Brief, respond};

pub struct Language {
    model: Option<llm::Model>,
}

impl HostedAgent for Language {
    const ID: &str = "language";

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        Ok(Self { model: setup.model.clone() })
    }
}

impl AgentExecutor for Language {
    fn profile(&self) -> Profile {
        let skill = Skill::new(Self::ID, "Local languages", env!("CARGO_PKG_DESCRIPTION"))
            .tags(&["travel", "phrases", "translation"])
            .examples(&["What language do they speak in Peru?", "スイスの公用語は？"]);
        travel_agent::profile(Self::ID, skill)
    }

    async fn execute(&self, turn: &Turn) -> Result<Outcome, Failure> {
        let brief = Brief::read(turn);
        match facts::gather(&brief) {
            Ok(facts) => {
                respond(turn, self.model.as_ref(), brief.lang, "getting by in the local language", facts)
                    .await
            }
            Err(question) => Ok(question),
        }
    }
}
