//! Tools, calls and results in the chat completions protocol.

use serde_json::{Value, json};

use crate::{
    Tool,
    adapters::{arguments_in, entries, text_in},
    backend::Event,
    tools::{Call, CallPiece, Round},
};

pub(super) fn definition(Tool { name, description, parameters }: &Tool) -> Value {
    json!({ "type": "function", "function": { "name": name, "description": description, "parameters": parameters } })
}

pub(super) fn messages(round: &Round) -> impl Iterator<Item = Value> {
    let call = |call: &Call| {
        let function = json!({ "name": call.name, "arguments": call.object().to_string() });
        json!({ "id": call.id, "type": "function", "function": function })
    };
    let calls: Value = round.calls.iter().map(call).collect();
    let results = (round.outcomes())
        .map(|(call, result)| json!({ "role": "tool", "tool_call_id": call.id, "content": result }));
    std::iter::once(json!({ "role": "assistant", "content": round.text, "tool_calls": calls })).chain(results)
}

pub(in crate::adapters) fn calls_in(delta: &Value) -> impl Iterator<Item = Event> {
    entries(&delta["tool_calls"]).map(|call| {
        Event::CallPiece(CallPiece {
            index: call["index"].as_u64(),
            id: text_in(&call["id"]),
            name: text_in(&call["function"]["name"]),
            arguments: arguments_in(&call["function"]["arguments"]),
        })
    })
}
