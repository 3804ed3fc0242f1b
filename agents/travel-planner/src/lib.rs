//! Plans a trip: sights, where to stay and the rough cost.

mod facts;

use a2a_core::{AgentExecutor, Failure, Outcome, Profile, Skill, Turn};
use agent_host::{HostedAgent, Setup, SetupError};
use travel_agent::Desk;

pub struct Planner(Desk);

impl HostedAgent for Planner {
    const ID: &str = "planner";

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        Desk::new(setup).map(Self)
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
        let brief = self.0.brief(turn).await?;
        match facts::gather(&brief) {
            Ok(facts) => self.0.respond(turn, &brief, "sights and where to stay", facts).await,
            Err(question) => Ok(question),
        }
    }
}
