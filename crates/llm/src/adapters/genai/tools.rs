//! Tools, calls and results on genai.

use genai::chat::{ChatMessage, ContentPart, MessageContent, StreamEnd, ToolCall, ToolResponse};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    Tool,
    adapters::{arguments_in, entries, openai, text_in},
    backend::Event,
    tools::{Call, Round},
};

pub(super) fn definition(tool: &Tool) -> genai::chat::Tool {
    genai::chat::Tool::new(tool.name.as_str())
        .with_description(&tool.description)
        .with_schema(tool.parameters.clone())
}

pub(super) fn messages(round: &Round) -> [ChatMessage; 2] {
    let mut parts = Vec::<ContentPart>::deserialize(&round.keepsake).unwrap_or_default();
    parts.extend((!round.text.is_empty()).then(|| ContentPart::Text(round.text.clone())));
    parts.extend(round.calls.iter().map(|call| {
        ContentPart::ToolCall(ToolCall {
            call_id: call.id.clone(),
            fn_name: call.name.clone(),
            fn_arguments: call.object(),
            thought_signatures: call.signature.clone().map(|signature| vec![signature]),
        })
    }));
    let results: Vec<_> = (round.outcomes())
        .map(|(call, result)| {
            ContentPart::ToolResponse(ToolResponse::new(&call.id, result).with_fn_name(&call.name))
        })
        .collect();
    [
        ChatMessage::assistant(MessageContent::from_parts(parts)),
        ChatMessage::tool(MessageContent::from_parts(results)),
    ]
}

/// Read from the frame, because genai drops a call that has no index, and gives all of Gemini's
/// signatures to the first call.
pub(super) fn calls_in(frame: &Value) -> impl Iterator<Item = Event> {
    let gemini = entries(&frame["candidates"][0]["content"]["parts"]).filter_map(|part| {
        let call = part.get("functionCall")?;
        Some(Event::Call(Call {
            id: text_in(&call["id"]).unwrap_or_default(),
            name: text_in(&call["name"]).unwrap_or_default(),
            arguments: arguments_in(&call["args"]),
            signature: text_in(&part["thoughtSignature"]),
        }))
    });
    gemini.chain(openai::calls_in(&frame["choices"][0]["delta"]))
}

/// The reasoning and signatures that DeepSeek, OpenRouter and Gemini want back with the results.
pub(super) fn keepsake(end: &StreamEnd) -> Event {
    let mut parts: Vec<_> = end.captured_content.clone().into_iter().flatten().collect();
    parts.retain(|part| matches!(part, ContentPart::ThoughtSignature(_) | ContentPart::Custom(_)));
    parts.extend(end.captured_reasoning_content.clone().map(ContentPart::ReasoningContent));
    Event::Keepsake(json!(parts))
}
