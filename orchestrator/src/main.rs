//! `caravan`: runs A2A agents over a blackboard.

mod bundled;
mod card;
mod flags;
mod run;
mod screen;
mod seating;
mod workflows;

use std::process::ExitCode;

use agent_host::{Settings, SetupError, USAGE_EXIT_CODE};
use blackboard::Workflow;
use clap::Parser;
use tracing::level_filters::LevelFilter;

use flags::{Command, Flags};
use run::Run;
use screen::Style;
use seating::Cast;

/// Why a command ends early.
enum Abort {
    Usage(String),
    Failed(String),
}

impl From<SetupError> for Abort {
    fn from(error: SetupError) -> Self {
        Self::Usage(error.0)
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let (message, code) = match command(Flags::parse()).await {
        Ok(code) => return code,
        Err(Abort::Usage(message)) => (message, ExitCode::from(USAGE_EXIT_CODE)),
        Err(Abort::Failed(message)) => (message, ExitCode::FAILURE),
    };
    screen::error(&message);
    code
}

async fn command(flags: Flags) -> Result<ExitCode, Abort> {
    agent_host::init_logs(LevelFilter::ERROR)?;
    match flags.command {
        Some(Command::Card { url, json }) => card::show(&url, json).await,
        Some(Command::Send { url, text, output }) => {
            let run = Run::new(&text, &output, Style::AnswerOnly)?;
            run.execute(Cast::of_addresses(&[url], &[])?, Workflow::bare()).await
        }
        None => {
            let run = Run::new(&flags.prompt, &flags.output, Style::Headings)?;
            let settings = Settings::load(&flags.settings)?;
            let workflow = workflows::load(&flags.workflow)?;
            let cast = match flags.agents.as_slice() {
                [] => Cast::of_workflow(&workflow, &settings, &flags.settings.model)?,
                addresses => Cast::of_addresses(addresses, &flags.settings.model)?,
            };
            run.execute(cast, workflow).await
        }
    }
}
