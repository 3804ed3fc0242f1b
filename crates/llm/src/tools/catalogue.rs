//! The tools on offer for one answer, and the running of one call within its limits.

use std::{sync::Arc, time::Duration};

use futures::future::try_join_all;
use telemetry::{Metric, SpanKind, Trace};
use tokio::time::{Instant, timeout, timeout_at};

use super::{Call, Tool, Tools};
use crate::Options;

const CALLS: Metric = Metric("llm_tool_calls_total", "Tool calls that ran to an end.");

/// Providers take 64 characters. The rest is room for a number.
const LONGEST_NAME: usize = 60;

pub(super) struct Catalogue<'a> {
    entries: Vec<Entry<'a>>,
    options: &'a Options,
    deadline: Instant,
}

struct Entry<'a> {
    /// Under the name that the model knows.
    offered: Tool,
    source: &'a dyn Tools,
    own_name: String,
}

impl<'a> Catalogue<'a> {
    pub(super) async fn gather(sources: &'a [Arc<dyn Tools>], options: &'a Options) -> Result<Self, String> {
        let deadline = Instant::now() + Duration::from_secs(options.tool_total_seconds);
        let lists = sources.iter().map(|source| list(&**source, options.tool_timeout_seconds));
        let listed = try_join_all(lists).await?.concat();
        let mut entries: Vec<Entry> = Vec::new();
        for (source, tool) in &listed {
            let is_shared = listed.iter().filter(|(_, other)| other.name == tool.name).count() > 1;
            let prefix = if is_shared { format!("{}_", source.name()) } else { String::new() };
            let stem = portable(&format!("{prefix}{}", tool.name));
            let mut name = stem.clone();
            if entries.iter().any(|entry| entry.offered.name == name) {
                name = format!("{stem}_{}", entries.len());
            }
            let offered = Tool { name, ..tool.clone() };
            entries.push(Entry { offered, source: *source, own_name: tool.name.clone() });
        }
        Ok(Self { entries, options, deadline })
    }

    pub(super) fn tools(&self) -> Vec<Tool> {
        self.entries.iter().map(|entry| entry.offered.clone()).collect()
    }

    pub(super) fn offers(&self, name: &str) -> bool {
        self.entries.iter().any(|entry| entry.offered.name == name)
    }

    pub(super) fn is_out_of_time(&self) -> bool {
        Instant::now() >= self.deadline
    }

    /// Whatever goes wrong is told to the model, which can often mend it.
    pub(super) async fn run(&self, call: &Call) -> Result<String, String> {
        let fit = |text| fit(text, self.options.tool_result_bytes);
        self.run_unfitted(call).await.map(fit).map_err(fit)
    }

    async fn run_unfitted(&self, call: &Call) -> Result<String, String> {
        let Some(entry) = self.entries.iter().find(|entry| entry.offered.name == call.name) else {
            let names: Vec<_> = self.entries.iter().map(|entry| entry.offered.name.as_str()).collect();
            return Err(format!("there is no tool {:?}; the tools are {}", call.name, names.join(", ")));
        };
        let arguments = (call.parse())
            .map_err(|error| format!("the arguments are not a JSON object ({error}): {}", call.arguments))?;
        if self.is_out_of_time() {
            return Err("the tool was not run, because the time for tools is used up".into());
        }
        let started = Instant::now();
        let deadline = self.deadline.min(started + Duration::from_secs(self.options.tool_timeout_seconds));
        let tool = &entry.offered.name;
        let span = Trace::current().span(SpanKind::Internal, format_args!("execute_tool {tool}"));
        span.set("gen_ai.operation.name", "execute_tool");
        span.set("gen_ai.tool.name", tool);
        let running = span.trace().carry(entry.source.call(&entry.own_name, arguments));
        let (result, took) = (timeout_at(deadline, running).await, started.elapsed());
        let ending = match &result {
            Ok(Ok(_)) => "Ok",
            Ok(Err(_)) => "Failed",
            Err(_) => "Timeout",
        };
        if ending != "Ok" {
            span.fail(ending);
        }
        CALLS.counter(&[("tool", tool), ("result", ending)]).increment(1);
        tracing::info!(tool, ?took, ending, "called a tool");
        result.unwrap_or_else(|_| {
            Err(format!("the tool was stopped after {took:.0?} with no result; it may have had an effect"))
        })
    }
}

async fn list(source: &dyn Tools, seconds: u64) -> Result<Vec<(&dyn Tools, Tool)>, String> {
    let silent = |_| format!("{} listed no tools in {seconds} s, llm.tool_timeout_seconds", source.name());
    let tools = timeout(Duration::from_secs(seconds), source.list()).await.map_err(silent)??;
    Ok(tools.into_iter().map(|tool| (source, tool)).collect())
}

/// A name that every provider takes. Cohere is the strictest.
fn portable(name: &str) -> String {
    let lead = (!name.starts_with(|c: char| c.is_ascii_alphabetic())).then_some('_');
    let rest = name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' });
    lead.into_iter().chain(rest).take(LONGEST_NAME).collect()
}

fn fit(text: String, limit: usize) -> String {
    match text.len() {
        // Some providers refuse an empty result.
        0 => "(no output)".into(),
        length if length <= limit => text,
        length => {
            let kept = &text[..text.floor_char_boundary(limit)];
            format!("{kept}\n[Cut off: only the first {} of {length} bytes are shown.]", kept.len())
        }
    }
}
