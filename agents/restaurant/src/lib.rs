//! Tells what and where to eat at a destination.

mod facts;

use a2a_core::{AgentExecutor, Failure, Outcome, Profile, Skill, Turn};
use agent_host::{HostedAgent, Setup, SetupError};
use travel_agent::{Brief, respond};

pub struct Restaurant {
    model: Option<llm::Model>,
}

impl HostedAgent for Restaurant {
    const ID: &str = "restaurant";

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        Ok(Self { model: setup.model.clone() })
    }
}

impl AgentExecutor for Restaurant {
    fn profile(&self) -> Profile {
        let skill = Skill::new(Self::ID, "Local food", env!("CARGO_PKG_DESCRIPTION"))
            .tags(&["travel", "food", "dishes"])
            .examples(&["What should I eat in Hanoi?", "台北でおすすめの料理は？"]);
        travel_agent::profile(Self::ID, skill)
    }

    async fn execute(&self, turn: &Turn) -> Result<Outcome, Failure> {
        let brief = Brief::read(turn);
        match facts::gather(&brief) {
            Ok(facts) => respond(turn, self.model.as_ref(), brief.lang, "what and where to eat", facts).await,
            Err(question) => Ok(question),
        }
    }
}
