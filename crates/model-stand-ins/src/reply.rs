use std::time::Duration;

use serde_json::Value;

/// What a stand-in does with one request. Unless told otherwise it finishes normally.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Reply {
    pub(crate) steps: Vec<Step>,
    pub(crate) pace: Duration,
    pub(crate) ending: Ending,
    pub(crate) status: Option<(u16, String)>,
    pub(crate) raw_body: Option<String>,
    pub(crate) headers: Vec<(String, String)>,
}

#[derive(Clone, Debug)]
pub(crate) enum Step {
    Text(String),
    Pause(Duration),
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Ending {
    #[default]
    Finished,
    Stopped(Stop),
    Error(String),
    Unfinished,
    Disconnected,
    Stalled,
}

/// A finish reason other than the ordinary one.
#[derive(Clone, Debug)]
pub(crate) enum Stop {
    CutOff,
    Refused,
    ToolCalls(Vec<Call>),
    Reason(String),
}

#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub id: String,
    pub name: String,
    pub arguments: String,
}

impl Call {
    /// For protocols that send arguments whole. Text that is not JSON stays text.
    pub(crate) fn object(&self) -> Value {
        serde_json::from_str(&self.arguments).unwrap_or_else(|_| self.arguments.as_str().into())
    }

    /// For protocols that stream them.
    pub(crate) fn halves(&self) -> [&str; 2] {
        self.arguments.split_at(self.arguments.floor_char_boundary(self.arguments.len() / 2)).into()
    }
}

impl Reply {
    /// Streams the text, a word to an event.
    pub fn words(text: impl AsRef<str>) -> Self {
        Self::default().then(text)
    }

    /// An HTTP error, with the message in the provider's own error body.
    pub fn status(status: u16, message: impl Into<String>) -> Self {
        Self { status: Some((status, message.into())), ..Self::default() }
    }

    /// Exactly this body, whatever the protocol.
    pub fn raw(status: u16, body: impl Into<String>) -> Self {
        Self { raw_body: Some(body.into()), ..Self::status(status, "") }
    }

    pub fn header(mut self, name: &str, value: impl Into<String>) -> Self {
        self.headers.push((name.to_owned(), value.into()));
        self
    }

    /// Streams more words.
    pub fn then(mut self, text: impl AsRef<str>) -> Self {
        self.steps.extend(text.as_ref().split_inclusive(' ').map(|word| Step::Text(word.to_owned())));
        self
    }

    /// Waits once, at this point.
    pub fn pause(mut self, duration: Duration) -> Self {
        self.steps.push(Step::Pause(duration));
        self
    }

    /// Waits after every word.
    pub fn paced(self, pace: Duration) -> Self {
        Self { pace, ..self }
    }

    /// Ends at the length limit.
    pub fn cut_off(self) -> Self {
        self.ending(Ending::Stopped(Stop::CutOff))
    }

    /// Ends in a refusal. Ollama has no such signal, so there it is an unknown finish reason.
    pub fn refused(self) -> Self {
        self.ending(Ending::Stopped(Stop::Refused))
    }

    /// Ends by calling a function.
    pub fn tool_call(self) -> Self {
        self.calling("look_up", "{}")
    }

    /// Ends by calling this tool, besides any named before. The arguments need not be JSON.
    pub fn calling(mut self, tool: &str, arguments: impl ToString) -> Self {
        let mut calls = match std::mem::take(&mut self.ending) {
            Ending::Stopped(Stop::ToolCalls(calls)) => calls,
            _ => Vec::new(),
        };
        let id = format!("call_{}", calls.len() + 1);
        calls.push(Call { id, name: tool.to_owned(), arguments: arguments.to_string() });
        self.ending(Ending::Stopped(Stop::ToolCalls(calls)))
    }

    /// Ends with this finish reason, as it is spelled on the wire.
    pub fn finish_reason(self, reason: &str) -> Self {
        self.ending(Ending::Stopped(Stop::Reason(reason.to_owned())))
    }

    /// Ends in a server error inside the stream.
    pub fn error(self, message: impl Into<String>) -> Self {
        self.ending(Ending::Error(message.into()))
    }

    /// Ends the response properly, but with no finish reason.
    pub fn broken(self) -> Self {
        self.ending(Ending::Unfinished)
    }

    /// Closes the connection in the middle of the response.
    pub fn disconnect(self) -> Self {
        self.ending(Ending::Disconnected)
    }

    /// Keeps the connection open and says nothing more.
    pub fn stall(self) -> Self {
        self.ending(Ending::Stalled)
    }

    fn ending(self, ending: Ending) -> Self {
        Self { ending, ..self }
    }
}
