//! Who takes each step. Every card is read first, so that nothing is spent on a run that cannot finish.

use std::collections::HashMap;

use agent_host::ModelFlag;
use blackboard::{Agent, Seat, Step, Wanted, Workflow};
use futures::future::join_all;

use crate::directory::{self, Directory, Place, as_address, free_name, in_health_time, is_address};
use crate::recipe::Recipe;
use crate::{Abort, contact, screen};

/// What a run asks for besides its workflow.
#[derive(Default)]
pub(crate) struct Casting {
    /// These agents take the workers' places.
    pub addresses: Vec<String>,
    /// The run has begun, so its steps stay as they are. These have their answers.
    pub finished: Option<Vec<String>>,
}

impl Casting {
    pub(crate) fn of_addresses(typed: &[String]) -> Result<Self, Abort> {
        let addresses = typed.iter().map(|address| address.trim()).filter(|address| !address.is_empty());
        let addresses: Vec<_> = addresses.map(as_address).collect();
        if addresses.is_empty() && !typed.is_empty() {
            return Err(Abort::Usage("the agent's address is empty; give host:port or a URL".into()));
        }
        Ok(Self { addresses, finished: None })
    }

    /// Brings the recipe's workflow to its final form, and finds the agents for each of its steps.
    pub(crate) async fn seat(&self, recipe: &mut Recipe, directory: &Directory) -> Result<Vec<Seat>, Abort> {
        let mut reached = HashMap::new();
        if !self.addresses.is_empty() {
            let agents = join_all(self.addresses.iter().map(|address| directory.agent(address))).await;
            let agents = agents.into_iter().collect::<Result<Vec<_>, _>>()?;
            recast(&mut recipe.workflow, &agents);
            reached.extend(agents.into_iter().map(|agent| (agent.name.clone(), agent)));
        }
        let has_its_offer =
            self.finished.is_some() && recipe.workflow.steps().iter().any(Step::is_registered);
        if recipe.workflow.takes_registered() && !has_its_offer {
            offer_registered(recipe, directory).await?;
        }
        let (workflow, finished) = (&recipe.workflow, self.finished.as_deref().unwrap_or_default());
        let seats = workflow.steps().iter().map(async |step| {
            let is_finished = finished.contains(&step.id);
            if is_finished && !workflow.has_review() {
                return Ok(Err("it has finished".into()));
            }
            let finding = async {
                match step.wanted() {
                    Wanted::Skill(skill) => directory.with_skill(skill).await,
                    Wanted::Agent(name) if reached.contains_key(name) => Ok(vec![reached[name].clone()]),
                    Wanted::Agent(name) => Ok(vec![directory.agent(name).await?]),
                }
            };
            let is_offered = step.is_registered();
            let is_dispensable = step.optional || is_finished || workflow.is_picked(step);
            match if is_offered { in_health_time(finding).await } else { finding.await } {
                Ok(agents) => Ok(Ok(agents)),
                Err(Abort::Failed(cause)) if is_dispensable => Ok(Err(cause)),
                Err(abort) if is_offered || (step.optional && matches!(step.wanted(), Wanted::Skill(_))) => {
                    Ok(Err(abort.message().to_owned()))
                }
                Err(abort) => Err(abort.about(&step.id)),
            }
        });
        join_all(seats).await.into_iter().collect()
    }

    /// Refuses a `--model` that would have no effect, and warns of settings that have none.
    pub(crate) fn check(
        &self,
        workflow: &Workflow,
        directory: &Directory,
        models: &[ModelFlag],
    ) -> Result<(), Abort> {
        let settings = &directory.settings;
        let is_replaced =
            |step: &Step| !self.addresses.is_empty() && workflow.workers().any(|it| it.id == step.id);
        let own = directory.own_entries();
        let names_of = |step: &'_ Step| match step.wanted() {
            Wanted::Agent(name) => vec![name.to_owned()],
            Wanted::Skill(_) => own.iter().map(|entry| entry.name.clone()).collect(),
        };
        let names: Vec<_> =
            workflow.steps().iter().filter(|step| !is_replaced(step)).flat_map(names_of).collect();
        let is_inside =
            |name: &&String| own.iter().any(|it| it.name == **name && matches!(it.place, Place::Inside));
        for flag in models {
            let meant: Vec<_> =
                names.iter().filter(|name| flag.step.as_ref().is_none_or(|it| it == *name)).collect();
            let step = flag.step.as_deref().unwrap_or("every agent");
            match (meant.is_empty(), self.addresses.is_empty()) {
                (true, false) => return Err(model_is_set_elsewhere("each agent in --agents")),
                (true, true) => {
                    return Err(Abort::Usage(format!(
                        "--model names {step}, but the agents are {}",
                        names.join(", ")
                    )));
                }
                (false, _) if !meant.iter().any(is_inside) => return Err(model_is_set_elsewhere(step)),
                (false, _) => {}
            }
        }
        contact::warn_of_idle_settings(settings);
        for name in
            settings.agents.keys().filter(|name| self.addresses.is_empty() && !directory::is_built_in(name))
        {
            let is_called =
                |url| names.iter().any(|agent| is_address(agent) && contact::is_same_agent(agent, url));
            let is_declared = settings.declared_agents().any(|declared| declared == name);
            if !names.contains(name) && !is_declared && !settings.url_of(name).is_some_and(is_called) {
                screen::aside(&format!("warning: the settings have agents.{name}, which no step uses"));
            }
        }
        Ok(())
    }
}

/// An agent whose card has a worker's name gets that worker's title and task.
fn recast(workflow: &mut Workflow, agents: &[Agent]) {
    let mut steps: Vec<Step> = Vec::new();
    for agent in agents {
        let name = &agent.client.card().profile.name;
        let is_kept = |id: &str| {
            workflow.steps().iter().any(|step| step.id == id) && workflow.workers().all(|step| step.id != id)
        };
        let id = free_name(name, |id| is_kept(id) || steps.iter().any(|step| step.id == id));
        let namesake = workflow.workers().find(|step| step.id == directory::plain_name(name)).cloned();
        let mut step = namesake.unwrap_or_else(|| Step::new(&id, name)).with_agent(&agent.name);
        // A later worker's task is about earlier answers, and the first step has none.
        if steps.is_empty() && workflow.workers().next().is_some_and(|first| first.id != step.id) {
            step.task.clear();
        }
        step.id = id;
        steps.push(step);
    }
    workflow.recast(steps);
}

/// The registry is read again for each message of a conversation.
async fn offer_registered(recipe: &mut Recipe, directory: &Directory) -> Result<(), Abort> {
    let own: Vec<_> = recipe.workflow.steps().iter().filter(|step| !step.is_registered()).collect();
    let mut steps: Vec<Step> = Vec::new();
    for entry in directory.entries().await? {
        let is_seated = own.iter().any(|step| step.wanted() == Wanted::Agent(&entry.name));
        if let (Some(card), false) = (entry.last_card(), is_seated) {
            let id = free_name(&entry.name, |id| own.iter().copied().chain(&steps).any(|step| step.id == id));
            steps.push(Step::new(id, card.profile.name).with_agent(entry.name));
        }
    }
    recipe.workflow.offer(steps);
    Ok(())
}

fn model_is_set_elsewhere(agent: &str) -> Abort {
    Abort::Usage(format!(
        "--model has no effect, since {agent} runs elsewhere; pass --model or set CARAVAN_MODEL where it runs \
         (with compose, in .env)"
    ))
}
