//! Tools, calls and results on rig.

use rig_core::{
    completion::{CompletionResponse, ToolDefinition},
    message::{
        AssistantContent, AssistantMessage, Message, Text, ToolCall, ToolFunction, ToolName,
        ToolResultContent, UserContent,
    },
};
use serde::Deserialize;
use serde_json::json;

use crate::{
    Tool,
    backend::Event,
    tools::{Call, Round},
};

pub(super) fn definition(tool: &Tool) -> Option<ToolDefinition> {
    Some(ToolDefinition::new(ToolName::new(&tool.name).ok()?, &tool.description, tool.parameters.clone()))
}

pub(super) fn messages(round: &Round) -> [Message; 2] {
    let asking = AssistantMessage::deserialize(&round.keepsake).ok().filter(|_| round.keepsake.is_object());
    let asking = asking.unwrap_or_else(|| rebuilt(round));
    let content = |text: &String| vec![ToolResultContent::Text(Text::new(text))];
    let results = (asking.tool_calls().zip(&round.results))
        .map(|(call, result)| match result {
            Ok(text) => call.result(content(text)),
            Err(text) => call.error_result(content(text)),
        })
        .map(UserContent::ToolResult)
        .collect();
    [Message::Assistant(asking), Message::User { content: results }]
}

/// For a round that another adapter stored, before the agent's model was changed.
fn rebuilt(round: &Round) -> AssistantMessage {
    let text = (!round.text.is_empty()).then(|| AssistantContent::Text(Text::new(&round.text)));
    let calls = round.calls.iter().filter_map(|call| {
        let function = ToolFunction::new(ToolName::new(&call.name).ok()?, call.object());
        Some(AssistantContent::ToolCall(ToolCall::from_wire(&call.id, function)))
    });
    AssistantMessage::new(text.into_iter().chain(calls).collect())
}

/// The calls, and the whole turn, which holds the signed thinking that Anthropic wants back.
pub(super) fn calls_in(response: &CompletionResponse) -> Vec<Event> {
    let calls = response.tool_calls().map(|ToolCall { id, function, .. }| {
        let arguments =
            function.invalid_arguments.clone().unwrap_or_else(|| function.arguments_value().to_string());
        Event::Call(Call {
            id: id.wire().into(),
            name: function.name.to_string(),
            arguments,
            signature: None,
        })
    });
    calls.chain([Event::Keepsake(json!(response.continued(response.choice.clone())))]).collect()
}
