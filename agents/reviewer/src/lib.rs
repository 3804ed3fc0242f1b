//! Checks the answers about a trip together, and says who has to mend what.
//!
//! Every check is code, and adds to one `Review`. A model reads only the answers that came without data.

mod agreement;
mod answers;
mod budget;
mod food;
mod money;
mod plan;
mod prose;
mod report;
mod review;

use a2a_core::{AgentExecutor, Failure, Outcome, Part, Profile, Skill, Turn};
use agent_host::{HostedAgent, Setup, SetupError};
use serde::Deserialize;
use serde_json::json;
use travel_agent::{Complaint, Desk};

use crate::answers::Answers;
use crate::review::Review;

pub struct Reviewer(Desk);

/// The message's `review` metadata.
#[derive(Deserialize)]
struct Round {
    round: usize,
    last: bool,
}

impl HostedAgent for Reviewer {
    const ID: &str = "reviewer";

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        Desk::new(setup).map(Self)
    }
}

impl AgentExecutor for Reviewer {
    fn profile(&self) -> Profile {
        let skill = Skill::new(Self::ID, "Trip review", env!("CARGO_PKG_DESCRIPTION")).tags(&["review"]);
        travel_agent::profile(Self::ID, skill)
    }

    async fn execute(&self, turn: &Turn) -> Result<Outcome, Failure> {
        let (brief, answers) = (self.0.brief(turn).await?, Answers::of(turn.message()));
        let round = turn.message().metadata.get("review").and_then(|it| Round::deserialize(it).ok());
        // Outside a workflow nobody sends work back.
        let Round { round, last } = round.unwrap_or(Round { round: 1, last: true });

        let mut review = Review::new(&brief, &answers, earlier_complaints(turn, round).await?);
        for check in [plan::check, budget::check, agreement::check, money::check, food::check] {
            check(&mut review);
        }
        prose::check(&self.0, turn, &mut review).await?;

        let data = json!({
            "complaints": review.complaints, "checked": review.checked, "unchecked": review.unchecked,
        });
        turn.artifact("review", vec![Part::text(report::write(&review, last)), Part::data(data)]);
        Ok(Outcome::Completed)
    }
}

/// What this agent complained of in the rounds before, oldest first.
async fn earlier_complaints(turn: &Turn, round: usize) -> Result<Vec<Complaint>, Failure> {
    let tasks = turn.conversation().await?;
    let parts = tasks.iter().flat_map(|task| &task.artifacts).flat_map(|artifact| &artifact.parts);
    let reviews: Vec<_> = parts.filter_map(Part::as_data).collect();
    // Older ones belong to earlier messages of the conversation.
    let of_this_run = &reviews[reviews.len().saturating_sub(round.saturating_sub(1))..];
    Ok(of_this_run
        .iter()
        .flat_map(|data| Vec::deserialize(&data["complaints"]).unwrap_or_default())
        .collect())
}
