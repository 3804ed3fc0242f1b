//! What the engine asks of its store, and what happens when the store fails.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use a2a_core::store::*;
use a2a_core::*;
use async_trait::async_trait;

use crate::agent::{Puppet, numbered};

#[derive(Default)]
struct Watched {
    memory: MemoryStore,
    down: AtomicBool,
    loses_a_reply: AtomicBool,
    appends: AtomicUsize,
}

impl Watched {
    fn check(&self) -> Result<(), StoreError> {
        if self.down.load(SeqCst) {
            Err(StoreError::Unavailable { what: "is full", detail: "/secret/path".into() })
        } else {
            Ok(())
        }
    }
}

#[async_trait]
impl TaskStore for Watched {
    async fn create(&self, head: &TaskHead, entries: &[Arc<Entry>]) -> Result<Created, StoreError> {
        self.check()?;
        self.memory.create(head, entries).await
    }

    async fn append(&self, id: &TaskId, version: usize, entries: &[Arc<Entry>]) -> Result<(), StoreError> {
        self.check()?;
        self.appends.fetch_add(1, SeqCst);
        self.memory.append(id, version, entries).await?;
        match self.loses_a_reply.swap(false, SeqCst) {
            true => Err(StoreError::Unavailable { what: "cannot be reached", detail: String::new() }),
            false => Ok(()),
        }
    }

    async fn load_after(&self, id: &TaskId, version: usize) -> Result<Option<TaskLog>, StoreError> {
        self.memory.load_after(id, version).await
    }

    async fn list(&self, filter: &Filter) -> Result<Listed, StoreError> {
        self.memory.list(filter).await
    }

    fn webhooks(&self) -> &dyn WebhookStore {
        &self.memory
    }

    async fn conversation(&self, caller: &Caller, context: &ContextId) -> Result<Vec<TaskLog>, StoreError> {
        self.memory.conversation(caller, context).await
    }
}

fn engine_on(store: Arc<dyn TaskStore>) -> Engine {
    Engine::with_options(Puppet::default(), EngineOptions { store, ..EngineOptions::default() })
}

async fn begin(engine: &Engine, text: &str) -> Result<Follower, Error> {
    match engine.send(&Caller::default(), Message::user(text)).await? {
        Sent::Task(follower) => Ok(follower),
        Sent::Reply(_) => panic!("expected a task"),
    }
}

#[tokio::test(start_paused = true)]
async fn chunks_are_stored_in_batches_and_the_ending_before_it_is_announced() {
    let store = Arc::new(Watched::default());
    let task = begin(&engine_on(store.clone()), "chunks 2000 1").await.unwrap().settled().await.unwrap();
    assert_eq!(text_of(&task.artifacts[0].parts), numbered(2000));
    assert_eq!(store.load(&task.id).await.unwrap().unwrap().task(), task);
    assert!(store.appends.load(SeqCst) < 20);
}

#[tokio::test(start_paused = true)]
async fn a_failing_store_gives_callers_an_error_and_loses_no_work() {
    let store = Arc::new(Watched::default());
    let engine = engine_on(store.clone());
    let follower = begin(&engine, "chunks 50 10").await.unwrap();
    let id = follower.task().id;
    store.down.store(true, SeqCst);
    let error = tokio::time::timeout(Duration::from_secs(2), follower.settled()).await.unwrap().unwrap_err();
    assert!(error.kind == ErrorKind::Unavailable && error.message == "the task store is full", "{error}");
    assert!(begin(&engine, "chunks 1 0").await.is_err());

    store.down.store(false, SeqCst);
    tokio::time::sleep(Duration::from_secs(1)).await;
    let task = store.load(&id).await.unwrap().unwrap().task();
    assert_eq!((task.status.state, text_of(&task.artifacts[0].parts)), (TaskState::Completed, numbered(50)));
    let next = begin(&engine, "chunks 1 0").await.unwrap().settled().await.unwrap();
    assert_eq!(next.status.state, TaskState::Completed);
}

#[tokio::test(start_paused = true)]
async fn memory_forgets_settled_tasks_by_age_and_size_but_never_a_working_one() {
    let retention = Retention { max_age: Duration::from_secs(60), max_bytes: 250_000 };
    let engine = engine_on(Arc::new(MemoryStore::new(retention)));
    let is_kept = async |id: &TaskId| engine.get(&Caller::default(), id).await.is_ok();
    let working = begin(&engine, "sleep 500000").await.unwrap().task().id;
    let mut done = Vec::new();
    for _ in 0..3 {
        done.push(begin(&engine, "bytes 100000").await.unwrap().settled().await.unwrap().id);
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
    assert!(!is_kept(&done[0]).await && is_kept(&done[1]).await && is_kept(&done[2]).await);
    tokio::time::sleep(Duration::from_secs(61)).await;
    assert!(!is_kept(&done[2]).await && is_kept(&working).await);
}

#[tokio::test(start_paused = true)]
async fn a_commit_whose_reply_is_lost_counts_once() {
    let store = Arc::new(Watched { loses_a_reply: true.into(), ..Watched::default() });
    let task = begin(&engine_on(store.clone()), "chunks 100 10").await.unwrap().settled().await.unwrap();
    assert_eq!((task.status.state, text_of(&task.artifacts[0].parts)), (TaskState::Completed, numbered(100)));
    assert_eq!(store.load(&task.id).await.unwrap().unwrap().task(), task);
}
