//! What the user sees: answers on stdout, progress on stderr.

mod ending;
mod outlet;
mod text;
mod words;

use std::io;

use a2a_core::{Content, TaskState};
use agent_host::NO_MODEL;
use blackboard::{Change, Report, StepReport};
use travel::Lang;

use outlet::{Outlet, Output};
pub(crate) use text::{aside, error, one_line, print, printable, printable_json};
use words::Words;

use crate::flags::Format;

pub(crate) struct Screen {
    /// Any but Markdown is one document at the end, and nothing else on stdout.
    format: Format,
    /// No headings.
    bare: bool,
    words: &'static Words,
    outlet: Outlet,
    /// Text that the outlet gets at the next flush.
    pending: String,
    /// The step on the screen, and its text as far as it has been written.
    current: Option<usize>,
    shown: String,
    /// The agent has started its text over, and has not yet come as far as the screen has.
    is_ahead: bool,
    at_line_start: bool,
}

impl Screen {
    pub(crate) fn new(format: Format, bare: bool, lang: Lang) -> Self {
        Self {
            format,
            bare,
            words: Words::of(lang),
            outlet: Outlet::new(),
            pending: String::new(),
            current: None,
            shown: String::new(),
            is_ahead: false,
            at_line_start: true,
        }
    }

    pub(crate) fn show(&mut self, report: &Report, change: Option<Change>) {
        match change {
            Some(Change::Started(index)) => self.start(index, &report.steps[index]),
            Some(Change::Text { text, replaces: false, .. }) if !self.is_ahead => {
                self.shown.push_str(&text);
                self.write(&text);
            }
            Some(Change::Text { step, .. }) => self.reconcile(&report.steps[step].text, false),
            // A note in the middle of a line would tear the answer apart.
            Some(Change::Note(_, note)) if self.at_line_start => self.aside(&format!("  {note}")),
            Some(Change::Ended(index)) if self.current == Some(index) => self.end(&report.steps[index]),
            _ => {}
        }
    }

    /// Shows the steps that a resumed run will not do again.
    pub(crate) fn catch_up(&mut self, report: &Report) {
        self.show_whole(report, |state| state == TaskState::Completed || state.is_waiting());
    }

    pub(crate) fn replay(&mut self, report: &Report) {
        self.show_whole(report, |_| true);
    }

    /// Whether stdout still takes text.
    pub(crate) fn flush(&mut self) -> bool {
        if !self.pending.is_empty() {
            self.outlet.send(Output::Answer(std::mem::take(&mut self.pending)));
        }
        !self.outlet.is_broken()
    }

    pub(crate) fn can_ask(&self) -> bool {
        self.format != Format::Json
    }

    /// `None` when the user ends the input instead of replying.
    pub(crate) async fn ask(&mut self, report: &Report) -> Option<String> {
        self.flush();
        self.outlet.send(Output::Aside(format!("{}\n> ", printable(report.question.as_deref()?))));
        // A thread of its own, since a blocked read would keep the runtime from ending.
        let (send, reply) = tokio::sync::oneshot::channel();
        std::thread::spawn(move || {
            send.send(io::stdin().lines().map_while(Result::ok).find(|it| !it.trim().is_empty()))
        });
        reply.await.ok().flatten()
    }

    fn show_whole(&mut self, report: &Report, wanted: impl Fn(TaskState) -> bool) {
        for (index, step) in report.steps.iter().enumerate().filter(|(_, step)| wanted(step.state)) {
            self.start(index, step);
            self.reconcile(&step.text, true);
            self.end(step);
        }
        self.flush();
    }

    fn start(&mut self, index: usize, step: &StepReport) {
        let before = self.current.replace(index);
        if before != Some(index) {
            (self.shown, self.is_ahead) = Default::default();
            if !self.bare {
                self.write(&format!(
                    "{}## {}\n\n",
                    if before.is_some() { "\n" } else { "" },
                    one_line(&step.title)
                ));
            }
        }
    }

    /// Text cannot be taken off the screen, so only what is new is written, where that is possible.
    fn reconcile(&mut self, whole: &str, is_final: bool) {
        self.is_ahead = !is_final && self.shown.len() > whole.len() && self.shown.starts_with(whole);
        if self.is_ahead {
            return;
        }
        let shown = std::mem::replace(&mut self.shown, whole.to_owned());
        match whole.strip_prefix(&shown).or_else(|| whole.trim_start().strip_prefix(shown.trim())) {
            Some(more) => self.write(more),
            None => self.write(&format!("\n\n{}\n\n{whole}", self.words.revised)),
        }
    }

    fn end(&mut self, step: &StepReport) {
        if step.state == TaskState::Completed {
            self.reconcile(&step.text, true);
        }
        if step.text.is_empty() && !step.data.is_empty() {
            self.write(&serde_json::to_string_pretty(&step.data).expect("data is JSON"));
        }
        for file in &step.files {
            self.end_line();
            let name = file.filename.as_deref().or(file.media_type.as_deref()).unwrap_or_default();
            self.write(&match &file.content {
                Content::Url(url) => format!("[{}] {name} {url}", self.words.file),
                _ => format!("[{}] {name} ({})", self.words.file, self.words.file_is_in_json),
            });
        }
        if step.state.is_waiting() {
            return self.end_line();
        }
        let backend = step.backend.as_deref().map(|it| if it == NO_MODEL { self.words.no_model } else { it });
        let time = match step.seconds {
            seconds if seconds < 1.0 => format!("{:.0} ms", seconds * 1000.0),
            seconds => format!("{seconds:.1} s"),
        };
        let state = (step.state != TaskState::Completed).then(|| step.state.to_string());
        let time = step.state.is_final().then_some(&*time);
        let facts: Vec<_> =
            [Some(&*step.id), backend, time, state.as_deref()].into_iter().flatten().collect();
        self.aside(&format!("[{}]", facts.join(" · ")));
    }

    pub(crate) fn aside(&mut self, line: &str) {
        self.end_line();
        self.flush();
        self.outlet.send(Output::Aside(one_line(line) + "\n"));
    }

    fn end_line(&mut self) {
        if !self.at_line_start {
            self.write("\n");
        }
    }

    fn write(&mut self, text: &str) {
        if self.format == Format::Md && !text.is_empty() {
            self.at_line_start = text.ends_with('\n');
            self.pending.push_str(&printable(text));
        }
    }
}
