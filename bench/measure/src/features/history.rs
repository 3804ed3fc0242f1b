//! The command line and the page, on a SQLite store that holds many runs.

use anyhow::{Context, Result};
use futures::future::try_join_all;
use serde_json::Value;

use super::{Report, commands, least};
use crate::check;
use crate::client::Connection;
use crate::cold::{TRIP, TRIP_MARKS};
use crate::load::{connect, cpu_for_each};
use crate::process::{Home, Running};
use crate::servers::Stage;

const LINES: [&str; 5] =
    ["`caravan runs`", "`caravan show`", "A new run", "The page's list of runs", "The page's view of a run"];

pub async fn runs(stage: &Stage, report: &mut Report) -> Result<()> {
    let (usual, tenfold) = (sample(stage, 100).await?, sample(stage, 1_000).await?);
    for ((line, usual), tenfold) in LINES.iter().zip(usual).zip(tenfold) {
        report.growth(&format!("{line}, with 100 / 1,000 stored"), usual, Some(tenfold));
    }
    Ok(())
}

/// CPU ms for each of the lines.
async fn sample(stage: &Stage, count: usize) -> Result<[f64; 5]> {
    let (home, server_home) = (Home::new()?, Home::new()?);
    let store = format!("sqlite:{}", home.file("runs.db").display());
    let settings = [("CARAVAN_STORE", &*store)];
    let mut command = server_home.command(stage.cores.measured, stage.ours.join("caravan"))?;
    command.args(["serve", "--port=0"]).envs(settings);
    let server = Running::start(command, server_home).await?;
    try_join_all(connect(&server, 4).await?.into_iter().map(async |mut connection| {
        for _ in 0..count / 4 {
            check::marks(&connection.send(TRIP).await?, &["Day 3", "EUR"])?;
        }
        anyhow::Ok(())
    }))
    .await?;

    let listed = Connection::open(server.address).await?.get("/_api/runs").await?;
    let listed: Value = serde_json::from_str(&listed)?;
    let id = listed["runs"][0]["run"].as_str().context("the page lists no run")?;
    let list = page(&server, &[("/_api/runs".into(), &[TRIP; 50])]).await?;
    let view = [
        (format!("/_api/runs/{id}/updates"), &["Day 3", "EUR"][..]),
        (format!("/_api/runs/{id}/conversation"), &[TRIP]),
    ];
    let view = page(&server, &view).await?;
    drop(server);

    let run = async |arguments: &[&str], marks: &[&str]| {
        least(async || commands::run(stage, &home, arguments, &settings, marks).await).await
    };
    let runs = run(&["runs"], &vec![TRIP; count]).await?;
    Ok([runs, run(&["show", id], &TRIP_MARKS).await?, run(&[TRIP], &TRIP_MARKS).await?, list, view])
}

/// The server's CPU ms to answer these paths, each with its marks.
async fn page(server: &Running, paths: &[(String, &[&str])]) -> Result<f64> {
    const VISITS: usize = 30;
    let mut connection = Connection::open(server.address).await?;
    let visits = async || {
        for (path, marks) in paths.iter().cycle().take(paths.len() * VISITS) {
            check::marks(&connection.get(path).await?, marks)?;
        }
        Ok(VISITS)
    };
    Ok(cpu_for_each(server, visits).await? / 1e3)
}
