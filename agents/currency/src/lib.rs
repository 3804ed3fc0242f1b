//! Gives a destination's money and its rate against the traveller's.

mod facts;

use a2a_core::{AgentExecutor, Failure, Outcome, Profile, Skill, Turn};
use agent_host::{HostedAgent, Setup, SetupError};
use travel_agent::{Brief, respond};

pub struct Currency {
    model: Option<llm::Model>,
}

impl HostedAgent for Currency {
    const ID: &str = "currency";

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        Ok(Self { model: setup.model.clone() })
    }
}

impl AgentExecutor for Currency {
    fn profile(&self) -> Profile {
        let skill = Skill::new(Self::ID, "Local money", env!("CARGO_PKG_DESCRIPTION"))
            .tags(&["travel", "money", "exchange rate"])
            .examples(&["What is 50 euros in baht?", "1万円をドルに換算して"]);
        travel_agent::profile(Self::ID, skill)
    }

    async fn execute(&self, turn: &Turn) -> Result<Outcome, Failure> {
        let brief = Brief::read(turn);
        match facts::gather(&brief) {
            Ok(facts) => respond(turn, self.model.as_ref(), brief.lang, "handling money", facts).await,
            Err(question) => Ok(question),
        }
    }
}
