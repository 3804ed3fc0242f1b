//! `caravan`: runs A2A agents over a blackboard.

mod archive;
mod bundled;
mod card;
mod contact;
mod export;
mod flags;
mod in_process;
mod launch;
mod manage;
mod recipe;
mod run;
mod screen;
mod seating;
mod workflows;

use std::process::ExitCode;

use a2a_core::store::StoreError;
use agent_host::{SetupError, USAGE_EXIT_CODE};
use clap::Parser;
use tracing::level_filters::LevelFilter;

use archive::Archive;
use flags::{Command, Flags, Format};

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

impl From<StoreError> for Abort {
    fn from(error: StoreError) -> Self {
        Self::Failed(error.to_string())
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let (message, code) = match command(&Flags::parse()).await {
        Ok(code) => return code,
        Err(Abort::Usage(message)) => (message, ExitCode::from(USAGE_EXIT_CODE)),
        Err(Abort::Failed(message)) => (message, ExitCode::FAILURE),
    };
    screen::error(&message);
    code
}

async fn command(flags: &Flags) -> Result<ExitCode, Abort> {
    agent_host::init_logs(LevelFilter::ERROR)?;
    let format = flags.format();
    if let Some(Command::Card { url }) = &flags.command {
        return card::show(url, &flags.settings, format == Format::Json).await;
    }
    let archive = Archive::open(&flags.settings).await?;
    let result = match &flags.command {
        None => match &flags.follows {
            None => launch::new(&archive, flags).await,
            Some(run) => launch::follow_up(&archive, flags, run).await,
        },
        Some(Command::Send { url, text }) => launch::send(&archive, flags, url, text).await,
        Some(Command::Resume { run, answer }) => {
            launch::resume(&archive, flags, run, answer.as_deref()).await
        }
        Some(Command::Runs) => manage::list(&archive, format).await,
        Some(Command::Show { run }) => manage::show(&archive, run, format).await,
        Some(Command::Export { run }) => manage::export(&archive, run, format).await,
        Some(Command::Delete { run }) => manage::delete(&archive, run).await,
        Some(Command::Card { .. }) => unreachable!("a card needs no store, and was shown above"),
    };
    archive.database.close().await;
    result
}
