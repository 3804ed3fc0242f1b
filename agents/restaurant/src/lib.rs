//! Tells what to eat at a destination, and where along the plan.

mod dishes;
mod districts;
mod eateries;
mod entry;
mod meals;
mod outing;
mod places;
mod second_look;
mod topics;

use a2a_core::{AgentExecutor, Failure, Outcome, Profile, Skill, Turn};
use agent_host::{HostedAgent, Setup, SetupError};
use travel_agent::Desk;

pub struct Restaurant(Desk);

impl HostedAgent for Restaurant {
    const ID: &str = "restaurant";

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        Desk::new(setup).map(Self)
    }
}

impl AgentExecutor for Restaurant {
    fn profile(&self) -> Profile {
        let skill = Skill::new(Self::ID, "Local food", env!("CARGO_PKG_DESCRIPTION"))
            .tags(topics::TAGS)
            .examples(topics::EXAMPLES);
        travel_agent::profile(Self::ID, skill)
    }

    async fn execute(&self, turn: &Turn) -> Result<Outcome, Failure> {
        let brief = self.0.brief(turn).await?;
        let places = match brief.countries() {
            Ok(places) => places,
            Err(question) => return Ok(question),
        };
        let outings = outing::outings(&brief, turn.request());
        let mut facts = travel_agent::Facts::of_countries(
            places.iter().map(|place| dishes::describe(&brief, place, &outings)).collect(),
        );
        places::add(&self.0, turn, &brief, &outings, &mut facts).await?;
        self.0.respond(turn, &brief, "what and where to eat", facts).await
    }
}
