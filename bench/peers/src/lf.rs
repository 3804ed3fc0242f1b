//! `a2a-server-lf`, with its memory store.

use std::sync::Arc;

use a2a::{
    A2AError, Artifact, Part, StreamResponse, TaskArtifactUpdateEvent, TaskState, TaskStatus,
    TaskStatusUpdateEvent,
};
use a2a_server::{AgentExecutor, DefaultRequestHandler, ExecutorContext, InMemoryTaskStore};
use futures::stream::{self, BoxStream, StreamExt};

use crate::script::{Chunk, Script, USAGE};

/// The server's queue holds 32 events, cannot be enlarged, and cuts off a reader that falls behind.
/// So in a burst the executor lets the reader run this often.
const CHUNKS_BETWEEN_YIELDS: usize = 24;

type Events = BoxStream<'static, Result<StreamResponse, A2AError>>;

pub fn router() -> axum::Router {
    let handler = DefaultRequestHandler::new(Scripted, InMemoryTaskStore::new());
    a2a_server::jsonrpc::jsonrpc_router(Arc::new(handler))
}

struct Scripted;

impl AgentExecutor for Scripted {
    fn execute(&self, context: ExecutorContext) -> Events {
        Box::pin(async_stream::try_stream! {
            let script = context.message.as_ref().and_then(|message| Script::parse(message.text()?));
            let script = script.ok_or_else(|| A2AError::invalid_request(USAGE))?;
            let is_burst = script.is_burst();
            yield status(&context, TaskState::Working);
            for await chunk in script.play() {
                if is_burst && (chunk.number + 1).is_multiple_of(CHUNKS_BETWEEN_YIELDS) {
                    tokio::task::yield_now().await;
                }
                yield artifact(&context, chunk);
            }
            yield status(&context, TaskState::Completed);
        })
    }

    fn cancel(&self, context: ExecutorContext) -> Events {
        stream::iter([Ok(status(&context, TaskState::Canceled))]).boxed()
    }
}

fn status(context: &ExecutorContext, state: TaskState) -> StreamResponse {
    let (task_id, context_id) = context.task_info();
    let status = TaskStatus { state, message: None, timestamp: None };
    StreamResponse::StatusUpdate(TaskStatusUpdateEvent { task_id, context_id, status, metadata: None })
}

fn artifact(context: &ExecutorContext, chunk: Chunk) -> StreamResponse {
    let (task_id, context_id) = context.task_info();
    StreamResponse::ArtifactUpdate(TaskArtifactUpdateEvent {
        task_id,
        context_id,
        artifact: Artifact {
            artifact_id: "answer".into(),
            name: None,
            description: None,
            parts: vec![Part::text(chunk.text)],
            metadata: None,
            extensions: None,
        },
        append: (chunk.number > 0).then_some(true),
        last_chunk: chunk.is_last.then_some(true),
        metadata: None,
    })
}
