//! MCP's tools and results, as a model is given them.

use rmcp::model::{CallToolResult, ContentBlock, ResourceContents};
use serde_json::json;

pub(super) fn tool(tool: rmcp::model::Tool) -> llm::Tool {
    let mut parameters = (*tool.input_schema).clone();
    // OpenAI refuses an object schema that has no `properties`.
    parameters.entry("properties").or_insert(json!({}));
    let description = tool.description.unwrap_or_default().into();
    llm::Tool { name: tool.name.into(), description, parameters: parameters.into() }
}

/// Structured content counts only where there is no text, which otherwise repeats it.
pub(super) fn result(result: CallToolResult) -> Result<String, String> {
    let has_text = result.content.iter().any(|block| matches!(block, ContentBlock::Text(_)));
    let structured = result.structured_content.filter(|_| !has_text).map(|value| value.to_string());
    let text = result.content.into_iter().map(in_words).chain(structured).collect::<Vec<_>>().join("\n");
    if result.is_error == Some(true) { Err(text) } else { Ok(text) }
}

fn in_words(block: ContentBlock) -> String {
    let left_out = |what: &str| format!("[{what} was left out: only text can be passed on]");
    match block {
        ContentBlock::Text(content) => content.text,
        ContentBlock::ResourceLink(link) => format!("{}: {}", link.name, link.uri),
        ContentBlock::Resource(embedded) => match embedded.resource {
            ResourceContents::TextResourceContents { text, .. } => text,
            _ => left_out("A binary file"),
        },
        ContentBlock::Image(_) => left_out("An image"),
        ContentBlock::Audio(_) => left_out("A recording"),
        _ => left_out("Other content"),
    }
}
