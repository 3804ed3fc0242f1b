//! Every binding, client and command, most at a usual size and at ten times that.

mod calls;
mod commands;
mod guide;
mod history;

use anyhow::{Context, Result};
use clap::ValueEnum;

use crate::servers::Stage;
use crate::table::amount;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Feature {
    Bindings,
    Clients,
    Prompt,
    Guide,
    Nights,
    Workflows,
    Steps,
    Runs,
}

/// Markdown tables, one for each run of features that have the same columns.
pub async fn measure(stage: &Stage, chosen: &[Feature]) -> Result<String> {
    let mut report = Report::default();
    for feature in Feature::value_variants().iter().filter(|it| crate::is_chosen(chosen, it)) {
        let done = match feature {
            Feature::Bindings => calls::bindings(stage, &mut report).await,
            Feature::Clients => calls::clients(stage, &mut report).await,
            Feature::Prompt => commands::prompt(stage, &mut report).await,
            Feature::Guide => commands::guide(stage, &mut report).await,
            Feature::Nights => commands::nights(stage, &mut report).await,
            Feature::Workflows => commands::workflows(stage, &mut report).await,
            Feature::Steps => commands::steps(stage, &mut report).await,
            Feature::Runs => history::runs(stage, &mut report).await,
        };
        done.with_context(|| format!("{feature:?} failed"))?;
    }
    Ok(report.text.trim_start().into())
}

#[derive(Default)]
struct Report {
    text: String,
    columns: &'static [&'static str],
}

impl Report {
    fn row(&mut self, columns: &'static [&'static str], cells: &[String]) {
        if std::mem::replace(&mut self.columns, columns) != columns {
            self.text +=
                &format!("\n| {} |\n|---|{}\n", columns.join(" | "), "--:|".repeat(columns.len() - 1));
        }
        let line = format!("| {} |\n", cells.join(" | "));
        eprint!("{line}");
        self.text += &line;
    }

    /// CPU milliseconds at the usual size and, if there is one, at ten times that.
    fn growth(&mut self, work: &str, usual: f64, tenfold: Option<f64>) {
        let large = tenfold.map(|it| amount(it, "ms")).unwrap_or_default();
        let growth = tenfold.map(|it| format!("{:.1}x", it / usual)).unwrap_or_default();
        self.row(
            &["CPU for", "Usual", "Ten times", "Growth"],
            &[work.into(), amount(usual, "ms"), large, growth],
        );
    }
}

/// The least of three samples is the least disturbed.
async fn least(mut sample: impl AsyncFnMut() -> Result<f64>) -> Result<f64> {
    Ok(sample().await?.min(sample().await?).min(sample().await?))
}
