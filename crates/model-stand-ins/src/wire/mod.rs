//! How each provider spells a stream.

mod anthropic;
mod gemini;
mod oci;
mod ollama;
mod openai;

use serde_json::Value;

use crate::{
    Protocol, Request,
    reply::{Call, Stop},
};

const REFUSAL: &str = "I cannot help with that.";

pub(crate) trait Wire: Send + Sync {
    fn content_type(&self) -> &'static str {
        "text/event-stream"
    }

    fn frame(&self, event: Value) -> String {
        format!("data: {event}\n\n")
    }

    /// What comes before any text.
    fn opening(&self) -> String {
        String::new()
    }

    fn text(&self, text: &str) -> String;

    /// The finish reason, the token counts and whatever else ends a stream that has `said` this.
    fn finish(&self, stop: Option<&Stop>, said: &str) -> String;

    fn error_body(&self, status: u16, message: &str) -> Value;
}

pub(crate) fn of(protocol: Protocol, request: &Request) -> Box<dyn Wire> {
    match protocol {
        Protocol::Oci if request.json()["chatRequest"]["apiFormat"] == "COHERE" => Box::new(oci::Cohere),
        Protocol::Oci => Box::new(oci::Generic),
        Protocol::Gemini => Box::new(gemini::Gemini),
        Protocol::Anthropic => Box::new(anthropic::Anthropic),
        Protocol::OpenAi => Box::new(openai::OpenAi { is_azure: false }),
        Protocol::Azure => Box::new(openai::OpenAi { is_azure: true }),
        Protocol::Ollama => Box::new(ollama::Ollama),
    }
}

fn calls(stop: Option<&Stop>) -> &[Call] {
    match stop {
        Some(Stop::ToolCalls(calls)) => calls,
        _ => &[],
    }
}

/// Picks from a provider's finish reasons, given as: finished, cut off, refused, function call.
fn reason<'a>(stop: Option<&'a Stop>, [finished, cut_off, refused, tool_call]: [&'a str; 4]) -> &'a str {
    match stop {
        None => finished,
        Some(Stop::CutOff) => cut_off,
        Some(Stop::Refused) => refused,
        Some(Stop::ToolCalls(_)) => tool_call,
        Some(Stop::Reason(reason)) => reason,
    }
}
