//! Plans a trip: sights, where to stay and the rough cost.

mod facts;

use a2a_core::{AgentExecutor, Failure, Outcome, Profile, Skill, Turn};
use agent_host::{HostedAgent, Setup, SetupError};
use travel_agent::{Brief, respond};

pub struct Planner {
    model: Option<llm::Model>,
}

impl HostedAgent for Planner {
    const ID: &str = "planner";

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        Ok(Self { model: setup.model.clone() })
    }
}

impl AgentExecutor for Planner {
    fn profile(&self) -> Profile {
        let skill = Skill::new(Self::ID, "Trip planning", env!("CARGO_PKG_DESCRIPTION"))
            .tags(&["travel", "itinerary", "sights", "budget"])
            .examples(&["3 days in Lisbon", "ウズベキスタンへの一泊の旅行を計画してください。"]);
        travel_agent::profile(Self::ID, skill)
    }

    async fn execute(&self, turn: &Turn) -> Result<Outcome, Failure> {
        let brief = Brief::read(turn);
        match facts::gather(&brief) {
            Ok(facts) => {
                respond(turn, self.model.as_ref(), brief.lang, "sights and where to stay", facts).await
            }
            Err(question) => Ok(question),
        }
    }
}
