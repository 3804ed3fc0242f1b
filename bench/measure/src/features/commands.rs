//! Whole runs of `caravan`, each in a new process with an empty home.

use anyhow::Result;

use super::guide::{self, StandIn};
use super::{Report, least};
use crate::check;
use crate::cold::{self, TRIP, TRIP_MARKS};
use crate::process::Home;
use crate::servers::Stage;

pub async fn prompt(stage: &Stage, report: &mut Report) -> Result<()> {
    const ENGLISH: &str = "We like old streets and long lunches, and would rather walk than ride. ";
    const JAPANESE: &str = "古い町並みと静かな美術館が好きで、なるべく歩きたいです。";
    for (language, request, filler, marks) in [
        ("English", "3 days in Lisbon. ", ENGLISH, &TRIP_MARKS[..]),
        ("Japanese", "リスボンで3日間。", JAPANESE, &["## 旅行プラン", "リスボン", "## 通貨", "EUR"]),
    ] {
        let sample = async |bytes: usize| {
            cold_run(stage, &[&(request.to_owned() + &filler.repeat(bytes / filler.len()))], &[], marks).await
        };
        let work = format!("A trip from a prompt of 10 / 100 KB in {language}");
        report.growth(&work, sample(10_000).await?, Some(sample(100_000).await?));
    }
    Ok(())
}

pub async fn guide(stage: &Stage, report: &mut Report) -> Result<()> {
    let sample = async |bytes| {
        let source = StandIn::start(bytes).await?;
        let marks = ["## Plan", guide::HOTEL, "## Food", guide::RESTAURANT];
        cold_run(stage, &["3 days in Samarkand"], &source.settings(), &marks).await
    };
    report.growth(
        "A trip from a guide page of 50 / 500 KB",
        sample(50_000).await?,
        Some(sample(500_000).await?),
    );
    Ok(())
}

pub async fn nights(stage: &Stage, report: &mut Report) -> Result<()> {
    let sample = async |nights: usize| {
        let marks = ["## Plan", &format!("Day {}", nights + 1), "## Money", "JPY"];
        cold_run(stage, &[&format!("{nights} nights in Japan")], &[], &marks).await
    };
    report.growth("A trip of 3 / 30 nights", sample(3).await?, Some(sample(30).await?));
    Ok(())
}

pub async fn workflows(stage: &Stage, report: &mut Report) -> Result<()> {
    let reviewed = [&TRIP_MARKS[..], &["## Review"]].concat();
    for (name, marks) in [
        ("sequential", &TRIP_MARKS[..]),
        ("parallel", &TRIP_MARKS),
        ("reviewed", &reviewed),
        ("routed", &["## Plan", "Day 3"]),
    ] {
        let cost = cold_run(stage, &[TRIP, "--workflow", name], &[], marks).await?;
        report.growth(&format!("A trip by the workflow `{name}`"), cost, None);
    }
    Ok(())
}

pub async fn steps(stage: &Stage, report: &mut Report) -> Result<()> {
    const CHUNKS: usize = 20;
    let agent = cold::start_ours(stage.scripted(), stage.cores.load).await?;
    let answer: String = (0..CHUNKS).map(check::chunk).collect();
    for (shape, needs) in [("that need no other", "needs = []"), ("that read all before them", "")] {
        let sample = async |steps: usize| {
            let step = |it| format!("[[steps]]\nid = 'step{it}'\nagent = '{}'\n{needs}\n", agent.address);
            let folder = Home::new()?;
            let file = folder.file("steps.toml").display().to_string();
            std::fs::write(&file, (0..steps).map(step).collect::<String>())?;
            let marks = vec![answer.trim_end(); steps];
            cold_run(stage, &[&CHUNKS.to_string(), "--workflow", &file], &[], &marks).await
        };
        report.growth(&format!("20 / 200 steps {shape}"), sample(20).await?, Some(sample(200).await?));
    }
    Ok(())
}

async fn cold_run(
    stage: &Stage,
    arguments: &[&str],
    settings: &[(&str, &str)],
    marks: &[&str],
) -> Result<f64> {
    least(async || run(stage, &Home::new()?, arguments, settings, marks).await).await
}

/// The CPU time of one command in ms. It must print the marks, in order.
pub async fn run(
    stage: &Stage,
    home: &Home,
    arguments: &[&str],
    settings: &[(&str, &str)],
    marks: &[&str],
) -> Result<f64> {
    let mut command = stage.metered(home)?;
    command.arg(stage.ours.join("caravan")).args(arguments).envs(settings.iter().copied());
    check::marks(&home.printed_by(&mut command).await?, marks)?;
    Ok(cold::usage(home)?[0])
}
