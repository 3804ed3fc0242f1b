//! Holds a2a-core to other people's A2A: `a2a-recordings FOLDER`, where the folder has
//! `traffic/<implementation>/<case>.json` and `schema/a2a-v<version>.json`.
//!
//! Each recorded response is played to our client (`replay`), each recorded request is sent to our
//! server (`resend`), and what ours send each other is validated (`tour`).

mod demo;
mod exchange;
mod gist;
mod loopback;
mod operation;
mod recording;
mod replay;
mod resend;
mod schema;
mod tour;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use recording::Recording;
use schema::Schemas;

type Checked<T = ()> = Result<T, Box<dyn std::error::Error>>;

const CHECK_TIME: Duration = Duration::from_secs(20);

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: usize,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let Some(folder) = std::env::args_os().nth(1).map(PathBuf::from) else {
        eprintln!("usage: a2a-recordings FOLDER, where FOLDER holds traffic/ and schema/");
        return ExitCode::from(2);
    };
    let mut tally = Tally::default();
    if let Err(fault) = check_all(&folder, &mut tally).await {
        tally.count(&folder.display().to_string(), Err(fault));
    }
    println!("{} passed, {} failed", tally.passed, tally.failed);
    ExitCode::from(u8::from(tally.failed > 0))
}

async fn check_all(folder: &Path, tally: &mut Tally) -> Checked {
    let recordings = Recording::read_all(&folder.join("traffic"))?;
    let schemas = Schemas::read(&folder.join("schema"))?;
    for recording in &recordings {
        replay::check(recording, tally).await?;
    }
    let replayed = tally.total();
    for recording in &recordings {
        resend::check(recording, &schemas, tally).await?;
    }
    let resent = tally.total() - replayed;
    tour::check(&schemas, tally).await?;
    println!(
        "{} recordings: {replayed} exchanges played to the client, {resent} sent to the server; {} checks of our own traffic",
        recordings.len(),
        tally.total() - replayed - resent
    );
    Ok(())
}

impl Tally {
    async fn run(&mut self, name: &str, check: impl Future<Output = Checked>) {
        let checked = tokio::time::timeout(CHECK_TIME, check).await;
        self.count(name, checked.unwrap_or_else(|elapsed| Err(elapsed.into())));
    }

    fn count(&mut self, name: &str, checked: Checked) {
        match checked {
            Ok(()) => self.passed += 1,
            Err(fault) => {
                self.failed += 1;
                println!("FAILED {name}: {fault}");
            }
        }
    }

    fn total(&self) -> usize {
        self.passed + self.failed
    }
}

fn same<T: PartialEq + std::fmt::Debug>(got: T, expected: T) -> Checked {
    if got == expected { Ok(()) } else { Err(format!("got {got:?}, expected {expected:?}").into()) }
}
