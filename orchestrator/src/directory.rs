//! Every agent that `caravan` knows by name, and how to reach it.

use std::collections::HashMap;
use std::time::Duration;

use a2a_core::{AgentCard, Client, Skill};
use a2a_store::{Database, Registered};
use agent_host::{Prepared, Settings, SetupError};
use blackboard::Agent;
use futures::future::join_all;
use tokio::sync::Mutex;

use crate::contact::Contact;
use crate::{Abort, archive, bundled, in_process};

/// How long an agent has to show its card when there are others to turn to.
const HEALTH_TIME: Duration = Duration::from_secs(3);

pub(crate) struct Directory {
    pub settings: Settings,
    pub database: Database,
    /// The agents that have been started inside this process.
    started: Mutex<HashMap<String, Client>>,
}

pub(crate) struct Entry {
    pub name: String,
    pub place: Place,
}

pub(crate) enum Place {
    Registry(Registered),
    /// It has a `url` in the settings.
    Settings,
    /// It is bundled, or declared in the settings.
    Inside,
}

impl Directory {
    pub(crate) fn new(settings: Settings, database: Database) -> Self {
        Self { settings, database, started: Mutex::default() }
    }

    /// In the order in which they are tried for a skill. A name in the settings hides a registered one.
    pub(crate) async fn entries(&self) -> Result<Vec<Entry>, Abort> {
        let own = self.own_entries();
        let mut registered = self.database.registered().await?;
        registered.retain(|agent| own.iter().all(|entry| entry.name != agent.name));
        let entry = |agent: Registered| Entry { name: agent.name.clone(), place: Place::Registry(agent) };
        Ok(registered.into_iter().map(entry).chain(own).collect())
    }

    /// Those that need no look at the registry.
    pub(crate) fn own_entries(&self) -> Vec<Entry> {
        let is_elsewhere = |name: &&str| self.settings.url_of(name).is_some();
        let is_bundled = |name: &&str| bundled::AGENTS.iter().any(|agent| agent.id == *name);
        let elsewhere = self.settings.agents.keys().map(String::as_str).filter(is_elsewhere);
        let declared = self.settings.declared_agents().filter(|name| !is_bundled(name));
        let inside =
            declared.chain(bundled::AGENTS.iter().map(|agent| agent.id)).filter(|it| !is_elsewhere(it));
        let entry = |name: &str, place| Entry { name: name.into(), place };
        elsewhere
            .map(|it| entry(it, Place::Settings))
            .chain(inside.map(|it| entry(it, Place::Inside)))
            .collect()
    }

    pub(crate) async fn find(&self, name: &str) -> Result<Option<Entry>, Abort> {
        let is_it = |entry: &Entry| entry.name == name;
        match self.own_entries().into_iter().find(is_it) {
            Some(entry) => Ok(Some(entry)),
            None => Ok(self.entries().await?.into_iter().find(is_it)),
        }
    }

    /// By name or by address.
    pub(crate) async fn agent(&self, wanted: &str) -> Result<Agent, Abort> {
        if is_address(wanted) {
            let contact = Contact::at(wanted, &self.settings)?;
            return Ok(agent(wanted, contact.enter("start that agent, or correct its address").await?));
        }
        match self.find(wanted).await? {
            Some(entry) => self.reach(&entry).await,
            None => Err(Abort::Usage(format!(
                "no agent is named {wanted}; set agents.{wanted}.url, or register it with `caravan agents add URL`"
            ))),
        }
    }

    /// The healthy agents that have the skill, those that have it by id first.
    pub(crate) async fn with_skill(&self, wanted: &str) -> Result<Vec<Agent>, Abort> {
        let by_id = |skill: &Skill| skill.id.eq_ignore_ascii_case(wanted);
        let fits = |skill: &Skill| {
            by_id(skill)
                || skill.tags.iter().chain([&skill.name]).any(|word| word.eq_ignore_ascii_case(wanted))
        };
        let (mut able, mut down) = (Vec::new(), Vec::new());
        for (entry, reached) in self.survey().await? {
            match reached {
                Ok(agent) if agent.client.card().profile.skills.iter().any(fits) => able.push(agent),
                Err(cause) if entry.last_card().is_none_or(|card| card.profile.skills.iter().any(fits)) => {
                    down.push(format!("{}: {}", entry.name, cause.message()));
                }
                _ => {}
            }
        }
        able.sort_by_key(|agent| !agent.client.card().profile.skills.iter().any(by_id));
        match (able.is_empty(), down.is_empty()) {
            (false, _) => Ok(able),
            (true, true) => Err(Abort::Usage(format!(
                "no agent has the skill {wanted}; `caravan agents list` shows the skills, and `caravan agents add URL` adds an agent"
            ))),
            (true, false) => {
                Err(Abort::Failed(format!("no healthy agent has the skill {wanted} ({})", down.join("; "))))
            }
        }
    }

    /// Every agent, each reached or not.
    pub(crate) async fn survey(&self) -> Result<Vec<(Entry, Result<Agent, Abort>)>, Abort> {
        let look = async |entry: Entry| {
            let reached = in_health_time(self.reach(&entry)).await;
            (entry, reached)
        };
        Ok(join_all(self.entries().await?.into_iter().map(look)).await)
    }

    pub(crate) async fn reach(&self, Entry { name, place }: &Entry) -> Result<Agent, Abort> {
        let client = match place {
            Place::Registry(Registered { address, .. }) => {
                let remedy = format!("start that agent, or drop it with `caravan agents remove {name}`");
                Contact::at(address, &self.settings)?.enter(&remedy).await?
            }
            Place::Settings => {
                let remedy = format!("start that agent, or correct the setting agents.{name}.url");
                Contact::named(name, &self.settings).expect("it has a url").enter(&remedy).await?
            }
            Place::Inside => {
                let mut started = self.started.lock().await;
                if !started.contains_key(name) {
                    let client = in_process::start(prepare(&self.settings, name)?, &self.database).await?;
                    started.insert(name.clone(), client);
                }
                started[name].clone()
            }
        };
        Ok(agent(name, client))
    }
}

impl Entry {
    /// What a registered agent said of itself when it was added.
    pub(crate) fn last_card(&self) -> Option<AgentCard> {
        let Place::Registry(agent) = &self.place else { return None };
        serde_json::from_str(agent.card.trim_start_matches('\u{feff}')).ok()
    }
}

/// An agent that `caravan` can run itself. A prompt in the settings replaces a bundled agent.
pub(crate) fn prepare(settings: &Settings, name: &str) -> Result<Prepared, SetupError> {
    let built_in =
        || bundled::AGENTS.iter().find(|agent| agent.id == name).map(|agent| (agent.prepare)(settings));
    agent_host::prepare_declared(settings, name).or_else(built_in).unwrap_or_else(|| {
        let known: Vec<_> =
            bundled::AGENTS.iter().map(|it| it.id).chain(settings.declared_agents()).collect();
        Err(SetupError(format!("{name} is neither bundled nor declared; those are {}", known.join(", "))))
    })
}

pub(crate) async fn in_health_time<T>(reaching: impl Future<Output = Result<T, Abort>>) -> Result<T, Abort> {
    let late = |_| Abort::Failed(format!("it showed no card within {HEALTH_TIME:?}"));
    tokio::time::timeout(HEALTH_TIME, reaching).await.map_err(late)?
}

/// A name for steps and for the registry, made from the one on a card.
pub(crate) fn free_name(card_name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let base = plain_name(card_name);
    let mut names = [base.clone()].into_iter().chain((2..).map(|number| format!("{base}-{number}")));
    names.find(|name| !is_taken(name)).expect("numbers never run out")
}

pub(crate) fn plain_name(card_name: &str) -> String {
    const MOST_CHARS: usize = 40;
    let lower: String = card_name.to_lowercase().chars().take(MOST_CHARS).collect();
    let words: Vec<_> = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "agent".into() } else { words.join("-") }
}

/// A bare host, written so that a workflow does not take it for an agent's name.
pub(crate) fn as_address(typed: &str) -> String {
    if is_address(typed) { typed.to_owned() } else { format!("http://{typed}") }
}

pub(crate) fn is_address(agent: &str) -> bool {
    agent.contains(':')
}

/// The settings hold the orchestrator's own port among the agents'.
pub(crate) fn is_built_in(name: &str) -> bool {
    name == archive::NAME || bundled::AGENTS.iter().any(|agent| agent.id == name)
}

pub(crate) fn agent(name: &str, client: Client) -> Agent {
    let backend = agent_host::backend_of(&client.card().profile).map(Into::into);
    Agent { name: name.into(), client, backend }
}
