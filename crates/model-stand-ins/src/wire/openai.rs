use serde_json::{Value, json};

use super::{REFUSAL, Wire, calls, reason};
use crate::{INPUT_TOKENS, OUTPUT_TOKENS, reply::Stop};

pub(super) struct OpenAi {
    pub is_azure: bool,
}

impl Wire for OpenAi {
    fn opening(&self) -> String {
        if self.is_azure {
            // Its content filter reports in chunks with no choice, and in choices with no delta.
            self.frame(json!({ "choices": [], "prompt_filter_results": [] }))
                + &self.choice(json!({ "content_filter_results": {} }))
        } else {
            self.choice(json!({ "delta": { "role": "assistant", "content": "", "refusal": null } }))
        }
    }

    fn text(&self, text: &str) -> String {
        self.choice(json!({ "delta": { "content": text }, "finish_reason": null }))
    }

    fn finish(&self, stop: Option<&Stop>, _: &str) -> String {
        // Every call is opened before any is finished, so only the index tells whose a piece is.
        let numbered = || calls(stop).iter().enumerate();
        let openings = numbered().map(|(index, call)| {
            json!({ "index": index, "id": call.id, "function": { "name": call.name, "arguments": call.halves()[0] } })
        });
        let rests = numbered()
            .map(|(index, call)| json!({ "index": index, "function": { "arguments": call.halves()[1] } }));
        let pieces =
            openings.chain(rests).map(|piece| self.choice(json!({ "delta": { "tool_calls": [piece] } })));
        let delta = match stop {
            Some(Stop::Refused) if !self.is_azure => json!({ "refusal": REFUSAL }),
            _ => json!({}),
        };
        let refused = if self.is_azure { "content_filter" } else { "stop" };
        let reason = reason(stop, ["stop", "length", refused, "tool_calls"]);
        let usage = json!({ "prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS });
        pieces.collect::<String>()
            + &self.choice(json!({ "delta": delta, "finish_reason": reason }))
            + &self.frame(json!({ "choices": [], "usage": usage }))
            + "data: [DONE]\n\n"
    }

    fn error_body(&self, status: u16, message: &str) -> Value {
        let kind = if status >= 500 { "server_error" } else { "invalid_request_error" };
        json!({ "error": { "message": message, "type": kind, "code": null } })
    }
}

impl OpenAi {
    fn choice(&self, mut choice: Value) -> String {
        choice["index"] = 0.into();
        self.frame(json!({ "id": "chatcmpl-1", "object": "chat.completion.chunk", "choices": [choice] }))
    }
}
