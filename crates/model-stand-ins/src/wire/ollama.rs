use serde_json::{Value, json};

use super::{Wire, calls, reason};
use crate::{INPUT_TOKENS, OUTPUT_TOKENS, reply::Stop};

pub(super) struct Ollama;

impl Wire for Ollama {
    fn content_type(&self) -> &'static str {
        "application/x-ndjson"
    }

    fn frame(&self, event: Value) -> String {
        format!("{event}\n")
    }

    fn text(&self, text: &str) -> String {
        self.frame(json!({ "model": "stand-in", "message": { "role": "assistant", "content": text }, "done": false }))
    }

    fn finish(&self, stop: Option<&Stop>, _: &str) -> String {
        let mut last = json!({
            "message": { "role": "assistant", "content": "" },
            "done": true,
            "done_reason": reason(stop, ["stop", "length", "refused", "stop"]),
            "prompt_eval_count": INPUT_TOKENS,
            "eval_count": OUTPUT_TOKENS,
        });
        if !calls(stop).is_empty() {
            last["message"]["tool_calls"] = (calls(stop).iter())
                .map(|call| json!({ "function": { "name": call.name, "arguments": call.object() } }))
                .collect();
        }
        self.frame(last)
    }

    fn error_body(&self, _: u16, message: &str) -> Value {
        json!({ "error": message })
    }
}
