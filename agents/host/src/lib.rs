//! Picks the agents for each message by their skills, and sums up their answers.
//!
//! It knows no subject of its own: all that it routes by and offers comes from the candidates' cards.

mod extract;
mod matching;
mod picking;
mod replies;
mod small_talk;
mod summary;
mod words;

use a2a_core::{AgentExecutor, Failure, Outcome, Part, Profile, Skill, Turn};
use agent_host::{HostedAgent, Setup, SetupError};
use llm::Model;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::picking::Decision;

pub struct Host(Option<Model>);

/// An agent that may be picked, from its card.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Candidate {
    step: String,
    name: String,
    description: String,
    skills: Vec<Skill>,
}

/// What the user has said.
struct Talk {
    earlier: Vec<String>,
    message: String,
    in_japanese: bool,
}

impl HostedAgent for Host {
    const ID: &str = "host";

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        Ok(Self(setup.model.clone()))
    }
}

impl AgentExecutor for Host {
    fn profile(&self) -> Profile {
        let description = env!("CARGO_PKG_DESCRIPTION");
        Profile::new(Self::ID, description)
            .version(env!("CARGO_PKG_VERSION"))
            .gives("application/json")
            .skill(Skill::new(Self::ID, "Routing", description).tags(&["routing", "summary"]))
    }

    async fn execute(&self, turn: &Turn) -> Result<Outcome, Failure> {
        let talk = Talk::of(turn)?;
        if let Some(candidates) = given::<Vec<Candidate>>(turn, "candidates")? {
            self.route(turn, &talk, &candidates).await?;
        } else if let Some(answers) = given::<Vec<_>>(turn, "answers")? {
            turn.text("summary", summary::write(self.0.as_ref(), turn, &talk, &answers).await?);
        } else {
            let reason =
                "the host needs `candidates` to pick from, or `answers` to sum up, in the message's metadata";
            return Ok(Outcome::Rejected(reason.into()));
        }
        Ok(Outcome::Completed)
    }
}

impl Host {
    async fn route(&self, turn: &Turn, talk: &Talk, candidates: &[Candidate]) -> Result<(), Failure> {
        let parts = match picking::decide(self.0.as_ref(), turn, talk, candidates).await? {
            Decision::Ask(steps) => {
                let named = steps.join(", ");
                turn.note(talk.pick(format!("担当：{named}"), format!("Asking {named}")));
                vec![Part::data(json!({ "picks": steps }))]
            }
            Decision::Say(reply) => {
                vec![Part::text(reply.write(talk, candidates)), Part::data(json!({ "picks": [] }))]
            }
        };
        turn.artifact("picks", parts);
        Ok(())
    }
}

impl Talk {
    fn of(turn: &Turn) -> Result<Self, Failure> {
        let mut earlier = vec![given(turn, "userRequest")?.unwrap_or_else(|| turn.request().to_owned())];
        earlier.extend(given::<Vec<String>>(turn, "userReplies")?.unwrap_or_default());
        let message = earlier.pop().unwrap_or_default();
        let lang = given::<String>(turn, "lang")?;
        let in_japanese = lang.map_or_else(|| words::has_japanese(&message), |lang| lang.starts_with("ja"));
        Ok(Self { earlier, message, in_japanese })
    }

    fn pick<T>(&self, ja: T, en: T) -> T {
        if self.in_japanese { ja } else { en }
    }
}

fn given<T: DeserializeOwned>(turn: &Turn, key: &str) -> Result<Option<T>, Failure> {
    let read = turn.message().metadata.get(key).map(T::deserialize).transpose();
    read.map_err(|error| Failure::new(format!("the metadata's `{key}` cannot be read: {error}")))
}
