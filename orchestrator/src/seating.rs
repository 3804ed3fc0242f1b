//! Who takes each step: an agent somewhere else, or a bundled one started in this process.

use a2a_core::Client;
use a2a_store::Database;
use agent_host::{ModelFlag, Prepared, Settings, SettingsFlags};
use blackboard::{Seat, Step, Workflow};
use futures::future::join_all;

use crate::contact::{self, Contact};
use crate::{Abort, bundled, in_process};

/// The agents of a run, chosen but not yet contacted.
pub(crate) struct Cast(Vec<Member>);

struct Member {
    /// `None` for an agent from `--agents`, whose card names its step.
    step: Option<Step>,
    place: Place,
}

enum Place {
    /// The step is finished.
    NotNeeded,
    Here(Prepared),
    /// An address, and what the user can do when nothing answers there.
    Elsewhere {
        contact: Box<Contact>,
        remedy: String,
    },
}

impl Cast {
    pub(crate) fn of_addresses(addresses: &[String], flags: &SettingsFlags) -> Result<Self, Abort> {
        if !flags.model.is_empty() {
            return Err(model_is_set_elsewhere("each agent in --agents"));
        }
        let addresses = addresses.iter().map(|address| address.trim()).filter(|address| !address.is_empty());
        let settings = Settings::load(flags)?;
        contact::warn_of_idle_settings(&settings);
        let member = |address| Ok(Member { step: None, place: at(address, &settings)? });
        let members = addresses.map(member).collect::<Result<Vec<_>, Abort>>()?;
        if members.is_empty() {
            return Err(Abort::Usage("the agent's address is empty; give host:port or a URL".into()));
        }
        Ok(Self(members))
    }

    pub(crate) fn of_workflow(
        workflow: &Workflow,
        settings: &Settings,
        models: &[ModelFlag],
        is_finished: impl Fn(&str) -> bool,
    ) -> Result<Self, Abort> {
        let names: Vec<_> = workflow.steps.iter().map(Step::agent).collect();
        for flag in models {
            let meant: Vec<_> =
                names.iter().filter(|name| flag.step.as_ref().is_none_or(|it| it == *name)).collect();
            let step = flag.step.as_deref().unwrap_or("every agent");
            if meant.is_empty() {
                return Err(Abort::Usage(format!(
                    "--model names {step}, but the agents are {}",
                    names.join(", ")
                )));
            }
            if meant.iter().all(|name| settings.url_of(name).is_some() || is_address(name)) {
                return Err(model_is_set_elsewhere(step));
            }
        }
        contact::warn_of_idle_settings(settings);
        for name in settings.agents.keys() {
            let is_called = |url| names.iter().any(|agent| contact::is_same_agent(agent, url));
            let is_used = names.contains(&name.as_str()) || settings.url_of(name).is_some_and(is_called);
            if !is_used && bundled::AGENTS.iter().all(|agent| agent.id != name) {
                crate::screen::aside(&format!(
                    "warning: the settings have agents.{name}, which no step uses"
                ));
            }
        }
        let member = |step: &Step| {
            let place = if is_finished(&step.id) { Place::NotNeeded } else { place_of(step, settings)? };
            Ok(Member { step: Some(step.clone()), place })
        };
        workflow.steps.iter().map(member).collect::<Result<_, _>>().map(Self)
    }

    /// Starts the bundled agents and reads every card, so that nothing is spent on a run that
    /// cannot finish.
    pub(crate) async fn take_seats(
        self,
        workflow: &Workflow,
        database: &Database,
    ) -> Result<Vec<Seat>, Abort> {
        let reached = self.0.into_iter().map(async |Member { step, place }| {
            let address = match &place {
                Place::Elsewhere { contact, .. } => as_address(&contact.address),
                Place::Here(_) | Place::NotNeeded => String::new(),
            };
            (step, address, reach(place, database).await)
        });
        let mut seats: Vec<Seat> = Vec::new();
        for (step, address, client) in join_all(reached).await {
            let client = client.map_err(|abort| match (abort, &step) {
                (Abort::Failed(cause), Some(step)) => Abort::Failed(format!("{}: {cause}", step.id)),
                (abort, _) => abort,
            })?;
            let profile = client.as_ref().map(|client| &client.card().profile);
            let name = profile.map_or("", |profile| &profile.name);
            let step = step.unwrap_or_else(|| step_for(name, workflow, &seats).with_agent(address));
            seats.push(Seat {
                step,
                backend: profile.and_then(agent_host::backend_of).map(Into::into),
                client,
            });
        }
        Ok(seats)
    }
}

fn place_of(step: &Step, settings: &Settings) -> Result<Place, Abort> {
    let name = step.agent();
    if let Some(contact) = Contact::named(name, settings) {
        let remedy = format!("start that agent, or correct the setting agents.{name}.url");
        return Ok(Place::Elsewhere { contact: contact.into(), remedy });
    }
    match bundled::AGENTS.iter().find(|agent| agent.id == name) {
        Some(agent) => Ok(Place::Here((agent.prepare)(settings)?)),
        None if is_address(name) => at(name, settings),
        None => {
            Err(Abort::Usage(format!("step {}: no agent is named {name}; set agents.{name}.url", step.id)))
        }
    }
}

/// A bare host, written so that a workflow does not take it for an agent's name.
pub(crate) fn as_address(typed: &str) -> String {
    if is_address(typed) { typed.to_owned() } else { format!("http://{typed}") }
}

fn is_address(agent: &str) -> bool {
    agent.contains(':')
}

fn at(address: &str, settings: &Settings) -> Result<Place, Abort> {
    let remedy = "start that agent, or correct its address".into();
    Ok(Place::Elsewhere { contact: Contact::at(address, settings)?.into(), remedy })
}

fn model_is_set_elsewhere(agent: &str) -> Abort {
    Abort::Usage(format!(
        "--model has no effect, since {agent} runs elsewhere; pass --model or set CARAVAN_MODEL where it runs \
         (with compose, in .env)"
    ))
}

async fn reach(place: Place, database: &Database) -> Result<Option<Client>, Abort> {
    match place {
        Place::NotNeeded => Ok(None),
        Place::Elsewhere { contact, remedy } => contact.enter(&remedy).await.map(Some),
        Place::Here(agent) => in_process::start(agent, database).await.map(Some),
    }
}

/// The workflow's step of the agent's name, or else a new one with an id made from that name.
fn step_for(agent_name: &str, workflow: &Workflow, taken: &[Seat]) -> Step {
    let lower = agent_name.to_lowercase();
    let words: Vec<_> = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let base = if words.is_empty() { "agent".into() } else { words.join("-") };
    let mut step = workflow.steps.iter().find(|step| step.id == base).cloned();
    let ids = [base.clone()].into_iter().chain((2..).map(|number| format!("{base}-{number}")));
    let id = ids
        .into_iter()
        .find(|id| taken.iter().all(|seat| seat.step.id != *id))
        .expect("numbers never run out");
    let step = step.get_or_insert_with(|| Step::new(&id, agent_name));
    step.id = id;
    step.clone()
}
