//! Whole processes, each started with an empty home: the orchestrator, the real agents and the trip.

use std::path::PathBuf;
use std::process::Stdio;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use futures::future::try_join_all;
use tokio::io::AsyncReadExt;

use crate::check;
use crate::client::Connection;
use crate::process::{Home, Running};
use crate::rows::Work;
use crate::servers::{Server, Stage};

const AGENTS: [&str; 4] = ["travel-planner-agent", "language-agent", "restaurant-agent", "currency-agent"];
pub const TRIP: &str = "3 days in Lisbon";
/// Each step's heading, and something that its answer must say.
pub const TRIP_MARKS: [&str; 8] =
    ["## Plan", "Day 3", "## Language", "Portuguese", "## Food", "Where to eat", "## Money", "EUR"];

/// CPU in ms and peak memory in MB, for one run over four scripted agents on the load's core.
pub async fn orchestrator(stage: &Stage, server: Server) -> Result<Vec<f64>> {
    const CHUNKS: usize = 200;
    let agents = try_join_all((0..4).map(|_| start_ours(stage.scripted(), stage.cores.load))).await?;
    let urls = agents.iter().map(|agent| format!("http://{}", agent.address)).collect::<Vec<_>>().join(",");
    let home = Home::new()?;
    let mut command = stage.metered(&home)?;
    match server {
        Server::Ours => command.arg(stage.ours.join("caravan")).args([&CHUNKS.to_string(), "--agents"]),
        _ => command.args(stage.python("orchestrator.py")).arg(CHUNKS.to_string()),
    };
    let printed = home.printed_by(command.arg(urls)).await?;
    let answers = printed.lines().filter(|line| !line.is_empty() && !line.starts_with("## "));
    let answer: String = (0..CHUNKS).map(check::chunk).collect();
    ensure!(answers.map(str::trim_end).eq([answer.trim_end(); 4]), "it did not print four whole answers");
    Ok(usage(&home)?.into())
}

/// Summed RSS and PSS in MB. Each agent has answered once, so what it loads lazily counts.
pub async fn idle_agents(stage: &Stage, server: Server) -> Result<Vec<f64>> {
    let agents = try_join_all(AGENTS.map(async |name| {
        let (agent, request) = match server {
            Server::Ours => (start_ours(stage.ours.join(name), stage.cores.measured).await?, TRIP),
            _ => (stage.serve(server, &Work::IdleAgents).await?, "1"),
        };
        let answer = Connection::open(agent.address).await?.send(request).await?;
        ensure!(!answer.is_empty(), "an agent gave no text");
        agent.settled_cpu().await?;
        Ok(agent)
    }))
    .await?;
    let megabytes = |measure| agents.iter().map(|agent| Ok(agent.memory(measure)? / 1e6)).sum();
    ["Rss", "Pss"].into_iter().map(megabytes).collect()
}

/// Milliseconds from starting `caravan` to its exit, and to the first text under the first heading.
pub async fn trip(stage: &Stage) -> Result<Vec<f64>> {
    let home = Home::new()?;
    let mut command = home.command(stage.cores.measured, stage.ours.join("caravan"))?;
    let started = Instant::now();
    let mut child = command.arg(TRIP).stdout(Stdio::piped()).spawn()?;
    let mut stdout = child.stdout.take().context("no stdout")?;
    let (mut printed, mut first_text) = (Vec::new(), None);
    while stdout.read_buf(&mut printed).await? > 0 {
        let has_text = || printed.split(|byte| *byte == b'\n').skip(1).any(|line| !line.is_empty());
        first_text = first_text.or_else(|| has_text().then(|| started.elapsed()));
    }
    ensure!(child.wait().await?.success(), "{}", home.last_words());
    let times = [started.elapsed(), first_text.context("it printed no text")?];
    check::marks(&String::from_utf8(printed)?, &TRIP_MARKS)?;
    Ok(times.map(|time| time.as_secs_f64() * 1e3).into())
}

/// CPU in ms and peak memory in MB, of the last metered command in this home.
pub fn usage(home: &Home) -> Result<[f64; 2]> {
    let [cpu_us, peak_kib]: [f64; 2] = serde_json::from_slice(&std::fs::read(home.file("usage"))?)?;
    Ok([cpu_us / 1e3, peak_kib * 1024.0 / 1e6])
}

pub async fn start_ours(program: PathBuf, core: usize) -> Result<Running> {
    let home = Home::new()?;
    let mut command = home.command(core, program)?;
    command.arg("--port=0");
    Running::start(command, home).await
}
