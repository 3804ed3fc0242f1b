//! Tools, calls and results in OCI's two chat formats.

use serde_json::{Map, Value, json};

use crate::{
    Tool,
    adapters::{arguments_in, entries, text_in},
    backend::Event,
    tools::{Call, CallPiece, Round},
};

pub(super) fn generic_tool(Tool { name, description, parameters }: &Tool) -> Value {
    json!({ "type": "FUNCTION", "name": name, "description": description, "parameters": parameters })
}

pub(super) fn generic_message(role: &str, text: &str) -> Value {
    json!({ "role": role.to_uppercase(), "content": [{ "type": "TEXT", "text": text }] })
}

pub(super) fn generic_round(round: &Round) -> impl Iterator<Item = Value> {
    let mut asking = match round.text.as_str() {
        "" => json!({ "role": "ASSISTANT" }),
        text => generic_message("assistant", text),
    };
    let call = |call: &Call| json!({ "type": "FUNCTION", "id": call.id, "name": call.name, "arguments": call.object().to_string() });
    asking["toolCalls"] = round.calls.iter().map(call).collect();
    std::iter::once(asking).chain(round.outcomes().map(|(call, result)| {
        let mut message = generic_message("tool", &result);
        message["toolCallId"] = call.id.as_str().into();
        message
    }))
}

pub(super) fn generic_calls(data: &Value) -> impl Iterator<Item = Event> {
    entries(&data["message"]["toolCalls"]).map(|call| {
        let (id, name) = (text_in(&call["id"]), text_in(&call["name"]));
        Event::CallPiece(CallPiece { index: None, id, name, arguments: arguments_in(&call["arguments"]) })
    })
}

pub(super) fn cohere_tool(Tool { name, description, parameters }: &Tool) -> Value {
    let definitions: Map<_, _> = (parameters["properties"].as_object().into_iter().flatten())
        .map(|(name, schema)| {
            let is_required = entries(&parameters["required"]).any(|required| required == name);
            (name.clone(), cohere_parameter(schema, is_required))
        })
        .collect();
    let description = if description.is_empty() { name } else { description };
    json!({ "name": name, "description": description, "parameterDefinitions": definitions })
}

/// Cohere takes a Python type in place of a schema, so what else the schema says goes into the description.
fn cohere_parameter(schema: &Value, is_required: bool) -> Value {
    let alternatives = entries(&schema["anyOf"]).map(|alternative| &alternative["type"]);
    let types = [&schema["type"]].into_iter().chain(entries(&schema["type"])).chain(alternatives);
    let python_type = match types.filter_map(Value::as_str).find(|name| *name != "null") {
        Some("integer") => "int",
        Some("number") => "float",
        Some("boolean") => "bool",
        Some("array") => "List",
        Some("object") => "Dict",
        None if schema.get("$ref").is_some() => "Dict",
        _ => "str",
    };
    let mut rest = schema.as_object().cloned().unwrap_or_default();
    rest.retain(|key, _| !["type", "title", "description"].contains(&key.as_str()));
    let rest = (!rest.is_empty()).then(|| format!("JSON Schema: {}", Value::from(rest)));
    let description: Vec<_> = text_in(&schema["description"]).into_iter().chain(rest).collect();
    json!({ "type": python_type, "description": description.join(" "), "isRequired": is_required })
}

/// The model's turn, and the results of its calls.
pub(super) fn cohere_round(round: &Round) -> [Value; 2] {
    let call = |call: &Call| json!({ "name": call.name, "parameters": call.object() });
    let calls: Value = round.calls.iter().map(call).collect();
    let results: Value = (round.outcomes())
        .map(|(asked, result)| json!({ "call": call(asked), "outputs": [{ "output": result }] }))
        .collect();
    [
        json!({ "role": "CHATBOT", "message": round.text, "toolCalls": calls }),
        json!({ "role": "TOOL", "toolResults": results }),
    ]
}

pub(super) fn cohere_calls(data: &Value) -> impl Iterator<Item = Event> {
    entries(&data["toolCalls"]).map(|call| {
        let name = text_in(&call["name"]).unwrap_or_default();
        Event::Call(Call { name, arguments: arguments_in(&call["parameters"]), ..Call::default() })
    })
}
