//! What the user sees: answers on stdout, progress on stderr.

mod text;
mod words;

use std::collections::HashMap;
use std::io::{self, BufWriter, ErrorKind, Stdout, Write};

use a2a_core::{Content, TaskState};
use agent_host::NO_MODEL;
use blackboard::{Change, Report, StepReport};
use travel::Lang;

pub(crate) use text::{aside, error, printable, printable_json};
use words::Words;

use crate::Abort;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Style {
    Headings,
    AnswerOnly,
    /// Nothing on stdout but one document at the end.
    Json,
}

pub(crate) struct Screen {
    style: Style,
    words: &'static Words,
    titles: HashMap<String, String>,
    out: BufWriter<Stdout>,
    /// The current step's text as far as it is on the screen.
    shown: String,
    at_line_start: bool,
    broken: Option<io::Error>,
}

impl Screen {
    pub(crate) fn new(style: Style, lang: Lang) -> Self {
        Self {
            style,
            words: Words::of(lang),
            titles: HashMap::new(),
            out: BufWriter::new(io::stdout()),
            shown: String::new(),
            at_line_start: true,
            broken: None,
        }
    }

    pub(crate) fn introduce(&mut self, step: &str, title: &str) {
        self.titles.insert(step.to_owned(), text::one_line(title));
    }

    pub(crate) fn show(&mut self, report: &Report, change: Change) {
        match change {
            Change::Started(index) => self.start(index, &report.steps[index]),
            Change::Text { text, replaces: false, .. } => self.append(&text),
            Change::Text { text, replaces: true, .. } => self.replace(&text),
            // A note in the middle of a line would tear the answer apart.
            Change::Note(_, note) if self.at_line_start => self.aside(&format!("  {note}")),
            Change::Note(..) => {}
            Change::Ended(index) => self.end(&report.steps[index]),
        }
    }

    /// Whether stdout still takes text.
    pub(crate) fn flush(&mut self) -> bool {
        if self.broken.is_none() {
            self.broken = self.out.flush().err();
        }
        self.broken.is_none()
    }

    pub(crate) fn can_ask(&self) -> bool {
        self.style != Style::Json
    }

    /// `None` when the user ends the input instead of replying.
    pub(crate) async fn ask(&mut self, report: &Report) -> Option<String> {
        self.flush();
        let _ = write!(io::stderr(), "{}\n> ", printable(report.question.as_deref()?));
        // A thread of its own, since a blocked read would keep the runtime from ending.
        let (send, reply) = tokio::sync::oneshot::channel();
        std::thread::spawn(move || {
            send.send(io::stdin().lines().map_while(Result::ok).find(|it| !it.trim().is_empty()))
        });
        reply.await.ok().flatten()
    }

    pub(crate) fn finish(mut self, report: &Report) -> Result<(), Abort> {
        if self.style == Style::Json {
            let document = serde_json::to_string_pretty(report).expect("a report is plain data");
            self.broken = writeln!(self.out, "{}", printable_json(&document)).err();
        }
        if let Some(question) = &report.question {
            self.write(question);
            self.aside(self.words.how_to_answer);
        }
        self.flush();
        let without_model = |step: &StepReport| step.backend.as_deref() == Some(NO_MODEL);
        match (&report.error, report.state) {
            (Some(cause), _) => error(cause),
            (_, TaskState::Completed)
                if self.style != Style::AnswerOnly && report.steps.iter().all(without_model) =>
            {
                self.aside(self.words.how_to_add_a_model);
            }
            _ => {}
        }
        match self.broken {
            Some(cause) if cause.kind() != ErrorKind::BrokenPipe => {
                Err(Abort::Failed(format!("cannot write the answer: {cause}")))
            }
            _ => Ok(()),
        }
    }

    fn start(&mut self, index: usize, step: &StepReport) {
        self.shown.clear();
        if self.style == Style::Headings {
            let title = self.titles.get(&step.id).unwrap_or(&step.id);
            self.write(&format!("{}## {title}\n\n", if index == 0 { "" } else { "\n" }));
        }
    }

    fn append(&mut self, text: &str) {
        self.shown.push_str(text);
        self.write(text);
    }

    /// Text cannot be taken off the screen, so only what is new is written, where that is possible.
    fn replace(&mut self, whole: &str) {
        let shown = std::mem::take(&mut self.shown);
        match whole.strip_prefix(&shown).or_else(|| whole.trim_start().strip_prefix(shown.trim())) {
            Some(more) => self.write(more),
            None => self.write(&format!("\n\n{}\n\n{whole}", self.words.revised)),
        }
        self.shown = whole.to_owned();
    }

    fn end(&mut self, step: &StepReport) {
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
        let facts: Vec<_> =
            [Some(&*step.id), backend, Some(&time), state.as_deref()].into_iter().flatten().collect();
        self.aside(&format!("[{}]", facts.join(" · ")));
    }

    fn aside(&mut self, line: &str) {
        self.end_line();
        self.flush();
        aside(line);
    }

    fn end_line(&mut self) {
        if !self.at_line_start {
            self.write("\n");
        }
    }

    fn write(&mut self, text: &str) {
        if self.style != Style::Json && !text.is_empty() && self.broken.is_none() {
            self.at_line_start = text.ends_with('\n');
            self.broken = self.out.write_all(printable(text).as_bytes()).err();
        }
    }
}
