use serde_json::{Value, json};

use super::{FUNCTION, Wire, reason};
use crate::{INPUT_TOKENS, OUTPUT_TOKENS, reply::Stop};

pub(super) struct Gemini;

impl Wire for Gemini {
    fn frame(&self, event: Value) -> String {
        format!("data: {event}\r\n\r\n")
    }

    fn opening(&self) -> String {
        self.part(json!({ "text": "A thought, which is not part of the answer.", "thought": true }))
    }

    fn text(&self, text: &str) -> String {
        self.part(json!({ "text": text }))
    }

    fn finish(&self, stop: Option<&Stop>, _: &str) -> String {
        let call = match stop {
            Some(Stop::ToolCall) => self.part(json!({ "functionCall": { "name": FUNCTION, "args": {} } })),
            _ => String::new(),
        };
        call + &self.frame(json!({
            "candidates": [{ "finishReason": reason(stop, ["STOP", "MAX_TOKENS", "SAFETY", "STOP"]) }],
            "usageMetadata": { "promptTokenCount": INPUT_TOKENS, "candidatesTokenCount": OUTPUT_TOKENS },
        }))
    }

    fn error_body(&self, status: u16, message: &str) -> Value {
        json!({ "error": { "code": status, "message": message, "status": "UNKNOWN" } })
    }
}

impl Gemini {
    fn part(&self, part: Value) -> String {
        self.frame(json!({ "candidates": [{ "content": { "role": "model", "parts": [part] } }] }))
    }
}
