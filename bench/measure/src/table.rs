//! The results as Markdown.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use anyhow::Result;

use crate::process::proc_field;
use crate::rows::{Line, Target, Trial};
use crate::servers::Server;

/// For each server, the figures of each repeat, or why it has none.
pub type Samples = BTreeMap<Server, Result<Vec<Vec<f64>>, String>>;

pub struct Measured {
    pub trial: &'static Trial,
    pub samples: Samples,
}

impl Measured {
    /// The median of one line's samples, and half their range as a share of it.
    fn figure(&self, server: Server, line: usize) -> Option<(f64, f64)> {
        let repeats = self.samples.get(&server)?.as_ref().ok()?;
        let mut sorted: Vec<f64> = repeats.iter().map(|figures| figures[line]).collect();
        sorted.sort_by(f64::total_cmp);
        let last = sorted.len() - 1;
        let median = sorted[last / 2].midpoint(sorted[last.div_ceil(2)]);
        Some((median, (sorted[last] - sorted[0]) / 2.0 / median))
    }

    fn median(&self, server: Server, line: usize) -> Option<f64> {
        Some(self.figure(server, line)?.0)
    }

    fn cell(&self, server: Server, line: usize) -> String {
        match self.figure(server, line) {
            Some((median, 0.0)) => amount(median, self.trial.lines[line].unit),
            Some((median, spread)) => {
                format!("{} ±{:.0}%", amount(median, self.trial.lines[line].unit), spread * 100.0)
            }
            None if self.samples.contains_key(&server) => "failed".into(),
            None => String::new(),
        }
    }

    /// The ratio, the target, and whether it is met, which is left open when a side was not run.
    fn verdict(&self, line: usize, before: Option<&Self>) -> [String; 3] {
        let Line { unit, target, .. } = self.trial.lines[line];
        let ours = self.median(Server::Ours, line);
        let figure_of = |server: Server| Some((self.median(server, line)?, server.name()));
        let against = |other: Option<(f64, &str)>, most: f64| {
            let ratio = ours.zip(other).map(|(ours, (other, name))| (ours / other, name));
            let said = ratio.map(|(ratio, name)| format!("{}x {name}", digits(ratio)));
            (said, format!("≤ {}x", (most * 100.0).round() / 100.0), ratio.map(|(it, _)| it <= most))
        };
        let (ratio, wanted, is_met) = match target {
            Target::OfBestPeer(most) => {
                let peers = [Server::Lf, Server::Protocol, Server::Python].into_iter().filter_map(figure_of);
                against(peers.min_by(|a, b| a.0.total_cmp(&b.0)), most)
            }
            Target::OfFloor(most) => against(figure_of(Server::Axum), most),
            Target::OfTrialBefore(most) => {
                against(before.and_then(|it| it.median(Server::Ours, 0)).zip(Some("the line above")), most)
            }
            Target::AtMost(most) => (None, format!("≤ {most} {unit}"), ours.map(|it| it <= most)),
            Target::Finishes => (None, "all held".into(), ours.map(|_| true)),
            Target::Unset => return Default::default(),
        };
        let met = match is_met {
            Some(true) => "yes",
            None if self.samples.get(&Server::Ours).is_none_or(Result::is_ok) => "",
            _ => "**no**",
        };
        [ratio.unwrap_or_default(), wanted, met.into()]
    }
}

pub fn render(results: &[Measured], repeats: u16) -> Result<String> {
    let servers: BTreeSet<Server> = results.iter().flat_map(|it| it.samples.keys().copied()).collect();
    let titles = servers.iter().map(|server| match server.version() {
        Some(version) => format!("`{}` {version}", server.name()),
        None => server.name().to_owned(),
    });
    let mut text = format!("| Row | Work | {} | Ratio | Target | Met |\n", join(titles));
    writeln!(text, "|---|---|{}---|---|---|", "--:|".repeat(servers.len()))?;
    let mut before = None;
    for measured in results {
        for (index, line) in measured.trial.lines.iter().enumerate() {
            let cells = servers.iter().map(|server| measured.cell(*server, index));
            let cells = join(cells.chain(measured.verdict(index, before)));
            writeln!(text, "| {} | {} | {cells} |", measured.trial.row, line.label)?;
        }
        before = Some(measured);
    }
    let cpu = proc_field("/proc/cpuinfo", "model name").unwrap_or_else(|_| std::env::consts::ARCH.into());
    let kernel = std::fs::read_to_string("/proc/sys/kernel/osrelease")?;
    writeln!(text, "\nMedians of {repeats}, ± half the range. {cpu}, Linux {}.", kernel.trim())?;
    for Measured { trial, samples } in results {
        for (server, why) in samples.iter().filter_map(|(server, it)| Some((server, it.as_ref().err()?))) {
            writeln!(text, "\n`{}` failed \"{}\": {why}", server.name(), trial.lines[0].label)?;
        }
    }
    Ok(text)
}

pub fn amount(figure: f64, unit: &str) -> String {
    format!("{} {unit}", digits(figure))
}

/// Three significant digits, or all that stand before the point.
fn digits(figure: f64) -> String {
    let decimals = (2.0 - figure.abs().log10().floor()).clamp(0.0, 3.0) as usize;
    format!("{figure:.decimals$}")
}

fn join(cells: impl Iterator<Item = String>) -> String {
    cells.collect::<Vec<_>>().join(" | ")
}
