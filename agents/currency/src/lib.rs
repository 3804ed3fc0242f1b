//! Gives a destination's money and its rate, and converts sums.

mod conversion;
mod local_money;
mod quote;
mod sums;
mod topics;

use a2a_core::{AgentExecutor, Failure, Outcome, Profile, Skill, Turn};
use agent_host::{HostedAgent, Setup, SetupError};
use travel_agent::Desk;

pub struct Currency(Desk);

impl HostedAgent for Currency {
    const ID: &str = "currency";

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        Desk::new(setup).map(Self)
    }
}

impl AgentExecutor for Currency {
    fn profile(&self) -> Profile {
        let skill = Skill::new(Self::ID, "Local money", env!("CARGO_PKG_DESCRIPTION"))
            .tags(topics::TAGS)
            .examples(topics::EXAMPLES);
        travel_agent::profile(Self::ID, skill)
    }

    async fn execute(&self, turn: &Turn) -> Result<Outcome, Failure> {
        let brief = self.0.brief(turn).await?;
        let sources = &self.0.sources;
        let facts = match (brief.request.conversion, brief.countries()) {
            (Some(asked), Err(_)) => conversion::answer(sources, &brief, asked).await,
            // A question in a conversation about a trip is still only that question.
            (Some(asked), Ok(_)) if brief.planned.is_none() && brief.is_follow_up => {
                conversion::answer(sources, &brief, asked).await
            }
            (None, Err(question)) => return Ok(question),
            (asked, Ok(places)) => {
                let mut facts = local_money::describe(sources, &brief, &places).await;
                if let Some(asked) = asked {
                    let converted = conversion::answer(sources, &brief, asked).await;
                    facts.text = format!("{}\n{}", converted.text, facts.text);
                    facts.data["conversion"] = converted.data["conversion"].clone();
                }
                facts
            }
        };
        self.0.respond(turn, &brief, "handling money: cash, cards, ATMs and tipping", facts).await
    }
}
