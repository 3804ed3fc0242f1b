//! An agent that is only settings: a prompt, a model and tools.

use a2a_core::{AgentExecutor, Failure, Outcome, Profile, Skill, Task, TaskState, Turn};
use llm::{Message, Model, Prompt};
use serde::Deserialize;

use crate::agent::prepare_with;
use crate::{AgentSettings, Prepared, Settings, Setup, SetupError, TurnJournal};

const ANSWER: &str = "answer";

/// One entry of `agents.ID.skills`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SkillSettings {
    pub id: String,
    pub name: Option<String>,
    pub description: Option<String>,
    #[serde(default)]
    pub tags: Vec<String>,
    #[serde(default)]
    pub examples: Vec<String>,
}

/// The agent that `agents.ID` declares, or `None` if it has no `prompt`.
pub fn prepare_declared(settings: &Settings, id: &str) -> Option<Result<Prepared, SetupError>> {
    let own = settings.agents.get(id)?;
    let instructions = own.prompt.as_ref()?;
    Some(prepare_with(settings, id, |setup| Declared::new(setup, own, instructions)))
}

impl Settings {
    /// The ids of the agents that have a `prompt`.
    pub fn declared_agents(&self) -> impl Iterator<Item = &str> {
        self.agents.iter().filter(|(_, agent)| agent.prompt.is_some()).map(|(id, _)| id.as_str())
    }
}

struct Declared {
    profile: Profile,
    instructions: String,
    model: Model,
}

impl Declared {
    fn new(setup: &Setup, own: &AgentSettings, instructions: &str) -> Result<Self, SetupError> {
        if instructions.trim().is_empty() {
            return Err(SetupError(format!("agents.{}.prompt is empty; say what the agent does", setup.id)));
        }
        let (profile, model) = (profile(setup.id, own), setup.required_model()?);
        Ok(Self { profile, instructions: instructions.to_owned(), model })
    }
}

/// The card is public, so the prompt never stands in for a description.
fn profile(id: &str, own: &AgentSettings) -> Profile {
    let description = own.description.clone().unwrap_or_else(|| format!("The {id} agent"));
    let (tags, examples) = (own.tags.clone(), own.examples.clone());
    let implied = (own.skills.is_empty() || !tags.is_empty() || !examples.is_empty())
        .then(|| SkillSettings { id: id.to_owned(), tags, examples, ..SkillSettings::default() });
    let skills = implied.into_iter().chain(own.skills.clone()).map(|given| {
        let name = given.name.unwrap_or_else(|| given.id.clone());
        let mut skill = Skill::new(given.id, name, given.description.unwrap_or_else(|| description.clone()));
        skill.tags.extend(given.tags.into_iter().filter(|tag| *tag != skill.id));
        Skill { examples: given.examples, ..skill }
    });
    Profile { skills: skills.collect(), ..Profile::new(id, &description) }
}

impl AgentExecutor for Declared {
    fn profile(&self) -> Profile {
        self.profile.clone()
    }

    async fn execute(&self, turn: &Turn) -> Result<Outcome, Failure> {
        if turn.request().trim().is_empty() {
            return Ok(Outcome::Rejected("the message has no text".into()));
        }
        if let Some(answer) = turn.saved::<String>(ANSWER)? {
            turn.text(ANSWER, answer);
            return Ok(Outcome::Completed);
        }
        let earlier = turn.conversation().await?;
        let history = earlier.iter().filter_map(exchange).flatten();
        let prompt = Prompt::new(turn.request()).system(&self.instructions).history(history);
        let journal = TurnJournal::new(turn, ANSWER);
        let answer = turn.stream(ANSWER, self.model.stream_with_journal(prompt, &journal)).await?;
        turn.save(ANSWER, &answer).await?;
        Ok(Outcome::Completed)
    }
}

/// What was asked and answered in an earlier task. One that did not complete is no part of the conversation.
fn exchange(task: &Task) -> Option<[Message; 2]> {
    let asked = task.history.first().filter(|_| task.status.state == TaskState::Completed)?;
    let parts = task.artifacts.iter().flat_map(|artifact| &artifact.parts);
    Some([Message::User(asked.text()), Message::Assistant(parts.filter_map(|part| part.as_text()).collect())])
}
