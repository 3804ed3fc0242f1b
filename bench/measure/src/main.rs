//! The benchmark: starts each server on one core, loads it from another, and prints what it cost.

mod check;
mod client;
mod cold;
mod features;
mod load;
mod loopback;
mod process;
mod rows;
mod servers;
mod stores;
mod table;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, anyhow};
use clap::Parser;

use process::Cores;
use rows::{Trial, Work};
use servers::{Server, Stage};
use table::{Measured, Samples};

/// Prints a Markdown table on stdout, and each sample on stderr. Exits with 1 if ours fails a check.
#[derive(Parser)]
#[command(name = "bench/run", override_usage = "bench/run [OPTIONS]")]
struct Flags {
    /// Rows to run, such as 1,4 [default: all]
    #[arg(long, value_delimiter = ',', value_parser = clap::value_parser!(u8).range(1..=9))]
    rows: Vec<u8>,
    /// Servers to run, such as ours,lf [default: all]
    #[arg(long, value_delimiter = ',')]
    servers: Vec<Server>,
    /// Samples of each figure
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    repeats: u16,
    /// Seconds that one sample may take before the server is reported as too slow
    #[arg(long, default_value_t = 45, value_name = "SECONDS")]
    limit: u64,
    /// Instead of the rows, measure ours alone on these: memory, sqlite, postgres://USER@HOST/DATABASE
    #[arg(long, value_delimiter = ',', conflicts_with_all = ["rows", "servers", "repeats", "limit"])]
    stores: Vec<stores::Kind>,
    /// What to run on the stores [default: all]
    #[arg(long, value_delimiter = ',', requires = "stores")]
    cases: Vec<stores::Case>,
    /// Instead of the rows, measure bindings, clients and commands [default: all]
    #[arg(long, value_delimiter = ',', num_args = 0..=1)]
    #[arg(conflicts_with_all = ["rows", "servers", "repeats", "limit", "stores"])]
    features: Option<Vec<features::Feature>>,
    /// A folder with caravan, the four agents and examples/scripted, which are then not built
    #[arg(long, value_name = "DIR")]
    ours: PathBuf,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<ExitCode> {
    let flags = Flags::parse();
    let stage = Stage::new(&flags.ours, Cores::claim()?)?;
    process::allow_many_sockets()?;
    if !flags.stores.is_empty() || flags.features.is_some() {
        let table = async {
            match &flags.features {
                Some(chosen) => features::measure(&stage, chosen).await,
                None => stores::measure(&stage, &flags.stores, &flags.cases).await,
            }
        };
        tokio::select! {
            table = table => print!("{}", table?),
            _ = tokio::signal::ctrl_c() => return Ok(ExitCode::from(130)),
        }
        return Ok(ExitCode::SUCCESS);
    }
    let results = tokio::select! {
        results = measure(&flags, &stage) => results,
        // Dropping the work ends its servers and removes their files.
        _ = tokio::signal::ctrl_c() => return Ok(ExitCode::from(130)),
    };
    anyhow::ensure!(!results.is_empty(), "none of these rows runs any of these servers");
    print!("{}", table::render(&results, flags.repeats).context("cannot describe this machine")?);
    let ours_failed = results.iter().any(|it| it.samples.get(&Server::Ours).is_some_and(Result::is_err));
    Ok(if ours_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

async fn measure(flags: &Flags, stage: &Stage) -> Vec<Measured> {
    let mut results = Vec::new();
    for trial in rows::TRIALS.iter().filter(|trial| is_chosen(&flags.rows, &trial.row)) {
        let servers = trial.servers.iter().filter(|server| is_chosen(&flags.servers, server));
        let mut samples: Samples = servers.map(|server| (*server, Ok(Vec::new()))).collect();
        // Servers take turns, so that a busy spell of the machine falls on all of them.
        for _ in 0..flags.repeats {
            for (server, so_far) in &mut samples {
                let Ok(figures) = so_far else { continue };
                match sample(trial, *server, stage, Duration::from_secs(flags.limit)).await {
                    Ok(more) => figures.push(more),
                    Err(error) => *so_far = Err(format!("{error:#}")),
                }
            }
        }
        if !samples.is_empty() {
            results.push(Measured { trial, samples });
        }
    }
    results
}

fn is_chosen<T: PartialEq>(chosen: &[T], item: &T) -> bool {
    chosen.is_empty() || chosen.contains(item)
}

/// One figure for each line of the trial, from processes started for this sample alone.
async fn sample(trial: &Trial, server: Server, stage: &Stage, limit: Duration) -> anyhow::Result<Vec<f64>> {
    let serve = || stage.serve(server, &trial.work);
    let work = async {
        match trial.work {
            Work::Sends(_) => load::sends(serve().await?).await,
            Work::Bursts(chunks) => load::bursts(serve().await?, chunks).await,
            Work::Paced(_, chunks) => load::paced(serve().await?, chunks).await,
            Work::IdleStreams(count) => load::idle_streams(serve().await?, count).await,
            Work::Orchestrator => cold::orchestrator(stage, server).await,
            Work::IdleAgents => cold::idle_agents(stage, server).await,
            Work::Trip => cold::trip(stage).await,
        }
    };
    let started = std::time::Instant::now();
    let figures = tokio::time::timeout(limit, work).await;
    let figures = figures.unwrap_or_else(|_| Err(anyhow!("not finished in {limit:?}")));
    let said = match &figures {
        Ok(figures) => {
            let figures = figures.iter().zip(trial.lines);
            figures.map(|(it, line)| table::amount(*it, line.unit)).collect::<Vec<_>>().join(", ")
        }
        Err(error) => format!("FAILED: {error:#}"),
    };
    eprintln!("row {}, {}: {said} ({:.1?})", trial.row, server.name(), started.elapsed());
    figures
}
