//! Tells which languages are spoken at a destination, with phrases to say.

mod named;
mod phrases;
mod spoken;
mod topics;

use a2a_core::{AgentExecutor, Failure, Outcome, Profile, Skill, Turn};
use agent_host::{HostedAgent, Setup, SetupError};
use travel_agent::Desk;

pub struct Language(Desk);

impl HostedAgent for Language {
    const ID: &str = "language";

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        Desk::new(setup).map(Self)
    }
}

impl AgentExecutor for Language {
    fn profile(&self) -> Profile {
        let skill = Skill::new(Self::ID, "Local languages", env!("CARGO_PKG_DESCRIPTION"))
            .tags(topics::TAGS)
            .examples(topics::EXAMPLES);
        travel_agent::profile(Self::ID, skill)
    }

    async fn execute(&self, turn: &Turn) -> Result<Outcome, Failure> {
        let brief = self.0.brief(turn).await?;
        let facts = match (named::answer(&self.0.sources, &brief).await, brief.destination()) {
            (Some(facts), _) => facts,
            (None, Ok(_)) => spoken::describe(&self.0.sources, &brief).await,
            (None, Err(question)) => return Ok(question),
        };
        self.0.respond(turn, &brief, "getting by in the local language", facts).await
    }
}
