//! `a2a-protocol-server`, with its memory store or its SQLite store.

use std::path::PathBuf;
use std::pin::{Pin, pin};
use std::sync::Arc;

use a2a_protocol_server::{
    AgentExecutor, EventEmitter, EventQueueWriter, HandlerLimits, JsonRpcDispatcher, RequestContext,
    RequestHandlerBuilder, Server, SqliteTaskStore,
};
use a2a_protocol_types::error::{A2aError, A2aResult};
use a2a_protocol_types::{Part, TaskState};
use futures::StreamExt;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use tokio::net::TcpListener;

use crate::script::{Script, USAGE};

/// A task's events besides its chunks: the task itself, `working` and `completed`.
const STATE_EVENTS: usize = 3;

pub async fn serve(listener: TcpListener, chunks: usize, sqlite: Option<PathBuf>) -> anyhow::Result<()> {
    let limits = HandlerLimits::default()
        .with_max_parts_per_artifact(usize::MAX)
        .with_max_cancellation_tokens(100_000);
    let mut builder = RequestHandlerBuilder::new(Scripted)
        .without_agent_card()
        // Each task allocates its whole queue, and a long burst overflows the default one.
        .with_event_queue_capacity(chunks + STATE_EVENTS)
        .with_max_concurrent_streams(usize::MAX)
        .with_handler_limits(limits);
    if let Some(file) = sqlite {
        builder = builder.with_task_store(open(file).await?);
    }
    let dispatcher = JsonRpcDispatcher::new(Arc::new(builder.build()?));
    Server::from_listener(listener).serve_with_shutdown(dispatcher, std::future::pending()).await;
    Ok(())
}

async fn open(file: PathBuf) -> sqlx::Result<SqliteTaskStore> {
    let options = SqliteConnectOptions::new()
        .filename(file)
        .create_if_missing(true)
        .journal_mode(SqliteJournalMode::Wal)
        .synchronous(SqliteSynchronous::Normal);
    // With more connections, writers spend their time waiting for each other's lock.
    let pool = SqlitePoolOptions::new().max_connections(1).test_before_acquire(false);
    SqliteTaskStore::from_pool(pool.connect_with(options).await?).await
}

struct Scripted;

impl AgentExecutor for Scripted {
    fn execute<'a>(
        &'a self,
        context: &'a RequestContext,
        queue: &'a dyn EventQueueWriter,
    ) -> Pin<Box<dyn Future<Output = A2aResult<()>> + Send + 'a>> {
        Box::pin(async move {
            let script = context.message.text().and_then(Script::parse);
            let mut chunks = pin!(script.ok_or_else(|| A2aError::invalid_params(USAGE))?.play());
            let emit = EventEmitter::new(context, queue);
            emit.status(TaskState::Working).await?;
            while let Some(chunk) = chunks.next().await {
                let (append, last) = ((chunk.number > 0).then_some(true), chunk.is_last.then_some(true));
                emit.artifact("answer", vec![Part::text(chunk.text)], append, last).await?;
            }
            emit.status(TaskState::Completed).await
        })
    }
}
