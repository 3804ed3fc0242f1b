use serde_json::{Value, json};

use super::{FUNCTION, Wire, reason};
use crate::{INPUT_TOKENS, OUTPUT_TOKENS, reply::Stop};

pub(super) struct Anthropic;

impl Wire for Anthropic {
    fn frame(&self, event: Value) -> String {
        format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap_or_default())
    }

    fn opening(&self) -> String {
        let message = json!({
            "id": "msg_1", "type": "message", "role": "assistant", "model": "stand-in", "content": [],
            "usage": { "input_tokens": INPUT_TOKENS, "output_tokens": 1 },
        });
        let events = [
            json!({ "type": "message_start", "message": message }),
            json!({ "type": "content_block_start", "index": 0, "content_block": { "type": "text", "text": "" } }),
            json!({ "type": "ping" }),
        ];
        events.map(|event| self.frame(event)).concat()
    }

    fn text(&self, text: &str) -> String {
        self.frame(json!({ "type": "content_block_delta", "index": 0, "delta": { "type": "text_delta", "text": text } }))
    }

    fn finish(&self, stop: Option<&Stop>, _: &str) -> String {
        let mut events = vec![json!({ "type": "content_block_stop", "index": 0 })];
        if let Some(Stop::ToolCall) = stop {
            let call = json!({ "type": "tool_use", "id": "toolu_1", "name": FUNCTION, "input": {} });
            events.push(json!({ "type": "content_block_start", "index": 1, "content_block": call }));
            events.push(json!({ "type": "content_block_stop", "index": 1 }));
        }
        let delta = json!({ "stop_reason": reason(stop, ["end_turn", "max_tokens", "refusal", "tool_use"]) });
        events.push(
            json!({ "type": "message_delta", "delta": delta, "usage": { "output_tokens": OUTPUT_TOKENS } }),
        );
        events.push(json!({ "type": "message_stop" }));
        events.into_iter().map(|event| self.frame(event)).collect()
    }

    fn error_body(&self, status: u16, message: &str) -> Value {
        let kind = match status {
            401 => "authentication_error",
            429 => "rate_limit_error",
            500.. => "overloaded_error",
            _ => "invalid_request_error",
        };
        json!({ "type": "error", "error": { "type": kind, "message": message } })
    }
}
