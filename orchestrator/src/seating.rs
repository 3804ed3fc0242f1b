//! Who takes each step: an agent somewhere else, or a bundled one started in this process.

use a2a_core::client::ClientError;
use a2a_core::{Client, Server};
use agent_host::{ModelFlag, Settings};
use blackboard::{Seat, Step, Workflow};
use futures::future::join_all;
use tokio::net::TcpListener;

use crate::{Abort, bundled};

/// The agents of a run, chosen but not yet contacted.
pub(crate) struct Cast(Vec<Member>);

struct Member {
    /// `None` for an agent from `--agents`, whose card names its step.
    step: Option<Step>,
    place: Place,
}

enum Place {
    Here(Box<Server>),
    /// An address, and what the user can do when nothing answers there.
    Elsewhere {
        address: String,
        remedy: String,
    },
}

impl Cast {
    pub(crate) fn of_addresses(addresses: &[String], models: &[ModelFlag]) -> Result<Self, Abort> {
        if !models.is_empty() {
            return Err(model_is_set_elsewhere("each agent in --agents"));
        }
        let addresses = addresses.iter().map(|address| address.trim()).filter(|address| !address.is_empty());
        let members: Vec<_> = addresses.map(|address| Member { step: None, place: at(address) }).collect();
        if members.is_empty() {
            return Err(Abort::Usage("the agent's address is empty; give host:port or a URL".into()));
        }
        Ok(Self(members))
    }

    pub(crate) fn of_workflow(
        workflow: &Workflow,
        settings: &Settings,
        models: &[ModelFlag],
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
        for name in settings.agents.keys() {
            if !names.contains(&name.as_str()) && bundled::AGENTS.iter().all(|agent| agent.id != name) {
                crate::screen::aside(&format!(
                    "warning: the settings have agents.{name}, which no step uses"
                ));
            }
        }
        let member = |step: &Step| Ok(Member { step: Some(step.clone()), place: place_of(step, settings)? });
        workflow.steps.iter().map(member).collect::<Result<_, _>>().map(Self)
    }

    /// Starts the bundled agents and reads every card, so that nothing is spent on a run that
    /// cannot finish.
    pub(crate) async fn take_seats(self, workflow: &Workflow) -> Result<Vec<Seat>, Abort> {
        let (steps, places): (Vec<_>, Vec<_>) = self.0.into_iter().map(|it| (it.step, it.place)).unzip();
        let clients = join_all(places.into_iter().map(reach)).await;
        let mut seats: Vec<Seat> = Vec::new();
        for (step, client) in steps.into_iter().zip(clients) {
            let client = client.map_err(|abort| match (abort, &step) {
                (Abort::Failed(cause), Some(step)) => Abort::Failed(format!("{}: {cause}", step.id)),
                (abort, _) => abort,
            })?;
            let step = step.unwrap_or_else(|| step_for(&client.card().profile.name, workflow, &seats));
            seats.push(Seat { step, client });
        }
        Ok(seats)
    }
}

fn place_of(step: &Step, settings: &Settings) -> Result<Place, Abort> {
    let name = step.agent();
    if let Some(address) = settings.url_of(name) {
        let remedy = format!("start that agent, or correct the setting agents.{name}.url");
        return Ok(Place::Elsewhere { address: address.into(), remedy });
    }
    match bundled::AGENTS.iter().find(|agent| agent.id == name) {
        Some(agent) => Ok(Place::Here(Box::new((agent.server)(settings)?))),
        None if is_address(name) => Ok(at(name)),
        None => {
            Err(Abort::Usage(format!("step {}: no agent is named {name}; set agents.{name}.url", step.id)))
        }
    }
}

fn is_address(agent: &str) -> bool {
    agent.contains(':')
}

fn at(address: &str) -> Place {
    Place::Elsewhere { address: address.into(), remedy: "start that agent, or correct its address".into() }
}

fn model_is_set_elsewhere(agent: &str) -> Abort {
    Abort::Usage(format!(
        "--model has no effect, since {agent} runs elsewhere; pass --model or set CARAVAN_MODEL where it runs \
         (with compose, in .env)"
    ))
}

async fn reach(place: Place) -> Result<Client, Abort> {
    match place {
        Place::Elsewhere { address, remedy } => connect(&address, &remedy).await,
        Place::Here(server) => {
            let cannot_start = |error| Abort::Failed(format!("cannot listen on loopback: {error}"));
            let listener = TcpListener::bind("127.0.0.1:0").await.map_err(cannot_start)?;
            let address = listener.local_addr().map_err(cannot_start)?;
            tokio::spawn(server.serve(listener, std::future::pending()));
            connect(&address.to_string(), "check that connections to 127.0.0.1 are allowed").await
        }
    }
}

pub(crate) async fn connect(address: &str, remedy: &str) -> Result<Client, Abort> {
    Client::connect(address).await.map_err(|error| match error {
        ClientError::Address(mistake) => Abort::Usage(mistake),
        error => Abort::Failed(format!("{error}; {remedy}")),
    })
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
