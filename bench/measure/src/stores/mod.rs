//! Our stores alone, each at a usual size and at ten times that.

mod cases;
mod receiver;
mod site;

use std::fmt::Write;

use anyhow::{Context, Result};
use clap::ValueEnum;

use crate::servers::Stage;
use crate::table::amount;
pub use site::Kind;
use site::Site;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Case {
    Tasks,
    Artifacts,
    File,
    Webhooks,
    Stream,
    Idle,
    Expiry,
    Replicas,
}

impl Case {
    /// The usual size, what that counts, and the label and unit of each figure.
    fn describe(self) -> (usize, &'static str, &'static [(&'static str, &'static str)]) {
        const TASKS: &[(&str, &str)] = &[
            ("CPU for each send", "µs"),
            ("ListTasks, first page", "ms"),
            ("ListTasks, last page", "ms"),
            ("ListTasks by state", "ms"),
            ("ListTasks by time", "ms"),
            ("ListTasks by context", "ms"),
            ("GetTask", "ms"),
            ("`caravan runs`, cold", "ms"),
        ];
        match self {
            Self::Tasks => (10_000, "tasks", TASKS),
            Self::Artifacts => (
                200,
                "chunks in each of 50 tasks",
                &[("ListTasks", "ms"), ("ListTasks with artifacts", "ms")],
            ),
            Self::File => (1, "MB in a file part", &[("SendMessage", "ms"), ("GetTask", "ms")]),
            Self::Webhooks => (300, "tasks with a webhook", &[("CPU for each task", "µs")]),
            Self::Stream => (1_000, "paced chunks to a webhook", &[("CPU for each chunk", "µs")]),
            Self::Idle => {
                (1_000, "idle streams", &[("CPU for each second", "ms"), ("The same with none", "ms")])
            }
            Self::Expiry => (3_000, "tasks that expire", &[("CPU to send and delete each", "µs")]),
            Self::Replicas => (3_000, "tasks over two processes", &[("CPU for each send", "µs")]),
        }
    }

    async fn run(self, site: &Site<'_>, size: usize) -> Result<Vec<f64>> {
        match self {
            Self::Tasks => cases::tasks(site, size).await,
            Self::Artifacts => cases::artifacts(site, size).await,
            Self::File => cases::file(site, size).await,
            Self::Webhooks => cases::webhooks(site, size, 1).await,
            Self::Stream => cases::webhooks(site, 1, size).await,
            Self::Idle => cases::idle(site, size).await,
            Self::Expiry => cases::expiry(site, size).await,
            Self::Replicas => cases::replicas(site, size).await,
        }
    }
}

/// A Markdown table with a column for each store.
pub async fn measure(stage: &Stage, kinds: &[Kind], cases: &[Case]) -> Result<String> {
    let titles: String = kinds.iter().map(|kind| format!(" {} |", kind.name())).collect();
    let mut text = format!("| Size | Work |{titles}\n|---|---|{}\n", "--:|".repeat(kinds.len()));
    for case in Case::value_variants().iter().filter(|case| cases.is_empty() || cases.contains(case)) {
        let (usual, counted, lines) = case.describe();
        let mut cells = vec![String::new(); lines.len()];
        for kind in kinds {
            let sample = async |size| {
                let figures = case.run(&Site::new(stage, kind)?, size).await;
                let figures = figures.with_context(|| format!("{size} {counted} on {}", kind.name()))?;
                eprintln!("{size} {counted} on {}: {figures:.3?}", kind.name());
                anyhow::Ok(figures)
            };
            let (small, large) = (sample(usual).await?, sample(usual * 10).await?);
            for (index, (cell, (_, unit))) in cells.iter_mut().zip(lines).enumerate() {
                let pair = small.get(index).zip(large.get(index));
                let pair =
                    pair.map(|(small, large)| format!("{} / {}", amount(*small, unit), amount(*large, unit)));
                write!(cell, " {} |", pair.unwrap_or_default())?;
            }
        }
        let mut size = format!("{usual} / {} {counted}", usual * 10);
        for ((label, _), cells) in lines.iter().zip(cells) {
            writeln!(text, "| {} | {label} |{cells}", std::mem::take(&mut size))?;
        }
    }
    Ok(text)
}
