//! One request to a backend: its deadlines, and the verdict on how it ended.

use std::time::Duration;

use futures::StreamExt;
use serde_json::Value;
use tokio::time::{Instant, timeout_at};

use crate::{
    ErrorKind, Options, Prompt, Usage,
    backend::{Event, Events, Finish},
    fault::Fault,
    tools::{Calls, Round},
};

/// Token counts may follow the finish reason, but a whole answer is not held up for them.
const WAIT_FOR_USAGE: Duration = Duration::from_secs(1);

pub(crate) struct Attempt<'a> {
    events: Events<'a>,
    options: &'a Options,
    pub has_text: bool,
    pub usage: Option<Usage>,
    refusal: String,
    has_tools: bool,
    calls: Calls,
    keepsake: Value,
}

impl<'a> Attempt<'a> {
    pub(crate) fn new(events: Events<'a>, options: &'a Options, prompt: &Prompt) -> Self {
        Self {
            events,
            options,
            has_text: false,
            usage: None,
            refusal: String::new(),
            has_tools: !prompt.tools.is_empty(),
            calls: Calls::default(),
            keepsake: Value::Null,
        }
    }

    /// The calls that a whole answer ended in, if any.
    pub(crate) fn take_round(&mut self) -> Option<Round> {
        let round = Round { calls: self.calls.take(), keepsake: self.keepsake.take(), ..Round::default() };
        (!round.calls.is_empty()).then_some(round)
    }

    /// The next piece of text, or `None` once the answer is known to be whole.
    pub(crate) async fn next_text(&mut self) -> Result<Option<String>, Fault> {
        let (seconds, setting) = match self.has_text {
            false => (self.options.timeout_seconds, "timeout_seconds"),
            true => (self.options.idle_timeout_seconds, "idle_timeout_seconds"),
        };
        let deadline = Instant::now() + Duration::from_secs(seconds);
        let timed_out = |_| Fault::new(ErrorKind::Timeout, format!("no text for {seconds} s, llm.{setting}"));
        while let Some(event) = timeout_at(deadline, self.events.next()).await.map_err(timed_out)? {
            match event? {
                Event::Text(text) if text.is_empty() => {}
                Event::Text(text) => {
                    self.has_text = true;
                    return Ok(Some(text));
                }
                Event::Refusal(piece) => self.refusal.push_str(&piece),
                Event::Call(call) => self.calls.push(call),
                Event::CallPiece(piece) => self.calls.extend(piece),
                Event::Keepsake(keepsake) => self.keepsake = keepsake,
                Event::Usage(usage) => self.usage = Some(usage),
                Event::Finish(finish) => {
                    self.read_late_usage().await;
                    return self.fault_in(finish).map_or(Ok(None), Err);
                }
            }
        }
        Err(Fault::new(ErrorKind::BrokenStream, "no finish reason came"))
    }

    async fn read_late_usage(&mut self) {
        let deadline = Instant::now() + WAIT_FOR_USAGE;
        while let Ok(Some(Ok(event))) = timeout_at(deadline, self.events.next()).await {
            if let Event::Usage(usage) = event {
                self.usage = Some(usage);
            }
        }
    }

    fn fault_in(&self, finish: Finish) -> Option<Fault> {
        Some(match finish {
            _ if !self.refusal.is_empty() => Fault::new(ErrorKind::Refused, &self.refusal),
            Finish::Refused(reason) => Fault::new(ErrorKind::Refused, reason),
            Finish::CutOff if self.has_text => Fault::new(ErrorKind::CutOff, ""),
            Finish::CutOff => Fault::new(ErrorKind::CutOff, "before any text; hidden reasoning counts too"),
            Finish::Other(reason) => Fault::new(ErrorKind::Failed, format!("finish reason {reason}")),
            Finish::Complete if self.calls.is_empty() && self.has_text => return None,
            Finish::Complete if self.calls.is_empty() => {
                Fault::new(ErrorKind::Failed, "its answer was empty")
            }
            Finish::ToolCall if self.has_tools && self.calls.is_empty() => {
                Fault::new(ErrorKind::Failed, "it announced a function call, but sent none")
            }
            Finish::Complete | Finish::ToolCall if self.has_tools => return None,
            Finish::Complete | Finish::ToolCall => Fault::new(ErrorKind::ToolCall, ""),
        })
    }
}
