//! `caravan serve`.

use std::process::ExitCode;
use std::sync::Arc;

use a2a_core::{Engine, Recovery};
use agent_host::{Door, ServeError, Settings, SettingsFlags};
use blackboard::{Wanted, Workflow};

use crate::archive::{self, Archive};
use crate::directory::{self, Place};
use crate::flags::Serve;
use crate::page::Page;
use crate::team::Team;
use crate::{Abort, workflows};

pub(crate) async fn command(serve: &Serve, flags: &SettingsFlags) -> Result<ExitCode, Abort> {
    match &serve.agent {
        Some(name) => {
            let served =
                agent_host::serve_agent(name, &serve.door, flags, |it| directory::prepare(it, name)).await;
            served.map_err(|error| match error {
                ServeError::Setup(mistake) => mistake.into(),
                error => Abort::Failed(error.to_string()),
            })?;
        }
        None => serve_team(serve, flags).await?,
    }
    Ok(ExitCode::SUCCESS)
}

async fn serve_team(serve: &Serve, flags: &SettingsFlags) -> Result<(), Abort> {
    let (settings, workflows) = (Settings::load(flags)?, load_workflows(&serve.workflow)?);
    let Some(door) = Door::open(archive::NAME, &serve.door, &settings).await? else { return Ok(()) };
    let _traces = agent_host::export_traces(archive::NAME);
    let archive = Arc::new(Archive::open(settings, flags).await?);
    let team = Team { archive: archive.clone(), workflows: workflows.into(), flags: flags.clone() };
    let served = async {
        start_own_agents(&team).await?;
        let engine = Engine::with_options(team.clone(), archive.engine_options(Recovery::Automatic));
        let page = Page { team, engine: engine.clone() };
        door.serve(agent_host::server(engine).site(page))
            .await
            .map_err(|error| Abort::Failed(error.to_string()))
    };
    let served = served.await;
    archive.directory.database.close().await;
    served
}

fn load_workflows(given: &[String]) -> Result<Vec<(String, Workflow)>, Abort> {
    let shipped = workflows::SHIPPED.map(|(name, _)| name.to_owned());
    let mut loaded: Vec<(String, Workflow)> = Vec::new();
    for source in if given.is_empty() { &shipped[..] } else { given } {
        let name = workflows::short_name(source);
        if loaded.iter().any(|(other, _)| *other == name) {
            return Err(Abort::Usage(format!("two workflows are named {name}; rename one file")));
        }
        loaded.push((name, workflows::load(source)?));
    }
    Ok(loaded)
}

/// A missing key is the operator's to hear of now, not a caller's later. Agents elsewhere may come up later.
async fn start_own_agents(team: &Team) -> Result<(), Abort> {
    let directory = &team.archive.directory;
    let mut inside = directory.own_entries();
    inside.retain(|entry| matches!(entry.place, Place::Inside));
    let mut named = team.flags.model.iter().filter_map(|flag| flag.step.as_ref());
    if let Some(other) = named.find(|name| inside.iter().all(|entry| entry.name != **name)) {
        return Err(Abort::Usage(format!("--model names {other}, which does not run inside this server")));
    }
    let steps: Vec<_> = team.workflows.iter().flat_map(|(_, workflow)| workflow.steps()).collect();
    for entry in
        inside.iter().filter(|entry| steps.iter().any(|step| step.wanted() == Wanted::Agent(&entry.name)))
    {
        directory.reach(entry).await?;
    }
    Ok(())
}
