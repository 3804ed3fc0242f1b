//! The four ways to set a run going.

use std::process::ExitCode;

use a2a_core::{Message, TaskState};
use agent_host::{Settings, SettingsFlags};
use blackboard::{Report, Workflow, metadata, saved};
use travel::Lang;

use crate::archive::Archive;
use crate::flags::Flags;
use crate::recipe::Recipe;
use crate::run::{Run, Start};
use crate::screen::Screen;
use crate::seating::Cast;
use crate::{Abort, manage, workflows};

pub(crate) async fn new(archive: &Archive, flags: &Flags) -> Result<ExitCode, Abort> {
    let (message, lang) = prompt(&flags.prompt, flags.lang, None)?;
    let workflow = workflows::load(&flags.workflow)?;
    let cast = match flags.agents.as_slice() {
        [] => bundled_or_named(&workflow, &flags.settings, &flags.settings, |_| false)?,
        addresses => Cast::of_addresses(addresses, &flags.settings)?,
    };
    begin(archive, flags, (message, lang), cast, Recipe::new(workflow, false, &flags.settings)).await
}

pub(crate) async fn send(
    archive: &Archive,
    flags: &Flags,
    url: &str,
    text: &[String],
) -> Result<ExitCode, Abort> {
    let prompt = prompt(text, flags.lang, None)?;
    let cast = Cast::of_addresses(&[url.to_owned()], &flags.settings)?;
    begin(archive, flags, prompt, cast, Recipe::new(Workflow::bare(), true, &flags.settings)).await
}

pub(crate) async fn follow_up(archive: &Archive, flags: &Flags, run: &str) -> Result<ExitCode, Abort> {
    let run = archive.find(run).await?;
    if run.latest().state != TaskState::Completed {
        let (id, state) = (run.id(), run.state_name());
        return Err(Abort::Usage(format!(
            "run {id} is {state}, and only a completed run takes a follow-up; use `caravan resume {id}`"
        )));
    }
    let (mut message, lang) = prompt(&flags.prompt, flags.lang, Some(run.lang()))?;
    message.context_id = run.message().context_id.clone();
    let was_chosen = run.message().metadata.get(metadata::LANG_CHOSEN).is_some_and(|it| *it == true);
    let message = message.with_metadata(metadata::LANG_CHOSEN, was_chosen || flags.lang.is_some());
    let message = message.with_metadata(metadata::FOLLOWS, run.latest().id.as_str());
    let earlier = Recipe::of(&run, &archive.logs(&run).await?)?.with_agents(&flags.agents)?;
    let settings = earlier.flags(&flags.settings)?;
    let cast = bundled_or_named(&earlier.workflow, &settings, &flags.settings, |_| false)?;
    begin(archive, flags, (message, lang), cast, Recipe::new(earlier.workflow, earlier.bare, &settings)).await
}

pub(crate) async fn resume(
    archive: &Archive,
    flags: &Flags,
    run: &str,
    answer: Option<&str>,
) -> Result<ExitCode, Abort> {
    let run = archive.find(run).await?;
    run.refuse_if_running()?;
    let (latest, id) = (run.latest(), run.id());
    let context = latest.message.context_id.clone().unwrap_or_default();
    let start = match (latest.state, answer) {
        (_, Some(answer)) if answer.trim().is_empty() => {
            return Err(Abort::Usage("the answer is empty".into()));
        }
        (state, Some(answer)) if state.is_waiting() => {
            Start::Reply(Message::user(answer).in_task(&latest.id, &context))
        }
        (_, Some(_)) => {
            return Err(Abort::Usage(format!(
                "run {id} is {} and waits for no answer; leave --answer out",
                run.state_name()
            )));
        }
        (TaskState::Completed, None) => return manage::show(archive, id.as_str(), flags.format()).await,
        (state, None) if state.is_final() => {
            let tasks: Vec<_> = run.0.iter().map(|task| task.id.as_str()).collect();
            // Two processes that resume at once send the same message, and so get the same task.
            let message = Message {
                message_id: format!("{}-resumed", latest.id).into(),
                task_id: None,
                ..latest.message.clone()
            };
            Start::Task(message.with_metadata(metadata::RESUMES, tasks))
        }
        (_, None) => Start::Attach(latest.id.clone()),
    };

    let logs = archive.logs(&run).await?;
    let earlier = Recipe::of(&run, &logs)?.with_agents(&flags.agents)?;
    let settings = earlier.flags(&flags.settings)?;
    let is_finished = |step: &str| logs.iter().any(|log| saved::has_finished(log, step));
    let cast = bundled_or_named(&earlier.workflow, &settings, &flags.settings, is_finished)?;
    // The events of the task that goes on are read again, from the engine.
    let over =
        if matches!(start, Start::Task(_)) { &logs[..] } else { &logs[..logs.len().saturating_sub(1)] };
    let screen = Screen::new(flags.format(), earlier.bare, run.lang());
    let recipe = Recipe::new(earlier.workflow, earlier.bare, &settings);
    Run::new(archive, run.report(over), screen).execute(cast, recipe, start).await
}

async fn begin(
    archive: &Archive,
    flags: &Flags,
    (message, lang): (Message, Lang),
    cast: Cast,
    recipe: Recipe,
) -> Result<ExitCode, Abort> {
    let screen = Screen::new(flags.format(), recipe.bare, lang);
    Run::new(archive, Report::new(None, message.text()), screen)
        .execute(cast, recipe, Start::Task(message))
        .await
}

/// Only the `--model` flags that were `given` just now are refused when they have no effect.
fn bundled_or_named(
    workflow: &Workflow,
    flags: &SettingsFlags,
    given: &SettingsFlags,
    is_finished: impl Fn(&str) -> bool,
) -> Result<Cast, Abort> {
    Cast::of_workflow(workflow, &Settings::load(flags)?, &given.model, is_finished)
}

/// A follow-up is too short to tell its language by, so it keeps that of the conversation.
fn prompt(words: &[String], chosen: Option<Lang>, so_far: Option<Lang>) -> Result<(Message, Lang), Abort> {
    let prompt = words.join(" ");
    if prompt.trim().is_empty() {
        return Err(Abort::Usage(
            "the prompt is empty; say what you want, as in: caravan \"3 days in Lisbon\"".into(),
        ));
    }
    let lang = chosen.or(so_far).unwrap_or_else(|| Lang::detect(&prompt));
    let message = Message::user(prompt).with_metadata(metadata::LANG, lang.code());
    Ok((message.with_metadata(metadata::LANG_CHOSEN, chosen.is_some()), lang))
}
