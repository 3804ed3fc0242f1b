use serde_json::{Value, json};

use super::{Wire, calls, reason};
use crate::{INPUT_TOKENS, OUTPUT_TOKENS, SIGNATURE, reply::Stop};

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
        if !calls(stop).is_empty() {
            let thought = json!({ "type": "thinking_delta", "thinking": "A tool will help." });
            let signature = json!({ "type": "signature_delta", "signature": SIGNATURE });
            events.extend(block(1, json!({ "type": "thinking", "thinking": "" }), [thought, signature]));
        }
        for (index, call) in (2..).zip(calls(stop)) {
            let start = json!({ "type": "tool_use", "id": call.id, "name": call.name, "input": {} });
            let deltas =
                call.halves().map(|half| json!({ "type": "input_json_delta", "partial_json": half }));
            events.extend(block(index, start, deltas));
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

fn block(index: usize, start: Value, deltas: [Value; 2]) -> Vec<Value> {
    let mut events = vec![json!({ "type": "content_block_start", "index": index, "content_block": start })];
    events
        .extend(deltas.map(|delta| json!({ "type": "content_block_delta", "index": index, "delta": delta })));
    events.push(json!({ "type": "content_block_stop", "index": index }));
    events
}
