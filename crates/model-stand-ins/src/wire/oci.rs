use serde_json::{Value, json};

use super::{REFUSAL, Wire, calls, reason};
use crate::{INPUT_TOKENS, OUTPUT_TOKENS, reply::Stop};

pub(super) struct Cohere;
pub(super) struct Generic;

impl Wire for Cohere {
    fn text(&self, text: &str) -> String {
        self.frame(json!({ "apiFormat": "COHERE", "text": text }))
    }

    fn finish(&self, stop: Option<&Stop>, said: &str) -> String {
        let reason = reason(stop, ["COMPLETE", "MAX_TOKENS", "ERROR_TOXIC", "COMPLETE"]);
        let mut last =
            json!({ "apiFormat": "COHERE", "text": said, "finishReason": reason, "usage": usage() });
        if calls(stop).is_empty() {
            return self.frame(last);
        }
        last["toolCalls"] = calls(stop)
            .iter()
            .map(|call| json!({ "name": call.name, "parameters": call.object() }))
            .collect();
        self.frame(json!({ "text": said, "toolCalls": last["toolCalls"] })) + &self.frame(last)
    }

    fn error_body(&self, status: u16, message: &str) -> Value {
        Generic.error_body(status, message)
    }
}

impl Wire for Generic {
    fn opening(&self) -> String {
        self.frame(json!({ "index": 0, "message": { "role": "ASSISTANT" } }))
    }

    fn text(&self, text: &str) -> String {
        self.frame(json!({ "index": 0, "message": { "content": [{ "type": "TEXT", "text": text }] } }))
    }

    fn finish(&self, stop: Option<&Stop>, _: &str) -> String {
        let mut last =
            json!({ "index": 0, "finishReason": reason(stop, ["stop", "length", "stop", "stop"]) });
        if let Some(Stop::Refused) = stop {
            last["message"]["refusal"] = REFUSAL.into();
        }
        let pieces = calls(stop).iter().flat_map(|call| {
            let [first, second] = call.halves();
            [json!({ "id": call.id, "name": call.name, "arguments": first }), json!({ "arguments": second })]
        });
        let frames =
            pieces.map(|piece| self.frame(json!({ "index": 0, "message": { "toolCalls": [piece] } })));
        frames.collect::<String>()
            + &self.frame(last)
            + &self.frame(json!({ "usage": usage() }))
            + "data: [DONE]\n\n"
    }

    fn error_body(&self, status: u16, message: &str) -> Value {
        let code = if status == 401 { "NotAuthenticated".to_owned() } else { status.to_string() };
        json!({ "code": code, "message": message })
    }
}

fn usage() -> Value {
    json!({ "promptTokens": INPUT_TOKENS, "completionTokens": OUTPUT_TOKENS, "totalTokens": INPUT_TOKENS + OUTPUT_TOKENS })
}
