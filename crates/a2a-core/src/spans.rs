//! The span of a task, as its agent and its caller each record it, in OpenTelemetry's GenAI conventions.

use telemetry::{Span, SpanKind, Trace};

use crate::model::{ContextId, TaskId, TaskState};

pub(crate) fn start(parent: Trace, kind: SpanKind, agent: &str) -> Span {
    let span = parent.span(kind, format_args!("invoke_agent {agent}"));
    span.set("gen_ai.operation.name", "invoke_agent");
    span.set("gen_ai.agent.name", agent);
    span
}

pub(crate) fn describe(span: &Span, task: Option<(&TaskId, &ContextId)>, state: TaskState) {
    if let Some((task, context)) = task {
        span.set("a2a.task.id", task);
        span.set("gen_ai.conversation.id", context);
    }
    span.set("a2a.task.state", state);
    if matches!(state, TaskState::Failed | TaskState::Rejected) {
        span.fail(state);
    }
}
