//! An executor's view of its task.

use std::collections::HashMap;
use std::pin::pin;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use futures::future::BoxFuture;
use futures::{Stream, StreamExt};
use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Failure, TextWriter};
use crate::engine::LiveTask;
use crate::error::Error;
use crate::model::*;
use crate::store::{Entry, TaskLog, TaskStore, fold};

/// One run of [`execute`](super::AgentExecutor::execute). It is only ever borrowed, so nothing can
/// be emitted after the end.
///
/// Artifacts go by name. Emitting a name again replaces what it held, so running again from the top
/// doubles nothing.
pub struct Turn {
    task: Arc<LiveTask>,
    store: Arc<dyn TaskStore>,
    request: String,
    /// The log as this turn found it.
    so_far: Vec<Arc<Entry>>,
    /// Few executors read it, and it is a copy of every message, files included.
    history: OnceLock<Vec<Message>>,
    answers: Vec<(String, Message)>,
    steps: Mutex<HashMap<String, Value>>,
    spent: Mutex<Option<Usage>>,
    pub(super) open_writers: AtomicUsize,
    on_abort: Mutex<Vec<BoxFuture<'static, ()>>>,
}

impl Turn {
    /// The text of the message that started the task.
    pub fn request(&self) -> &str {
        &self.request
    }

    /// The message that started the task, with its data, files and metadata.
    pub fn message(&self) -> &Message {
        opening(&self.so_far)
    }

    /// The caller's messages and this agent's questions, oldest first.
    pub fn history(&self) -> &[Message] {
        self.history.get_or_init(|| fold(self.task.head(), &self.so_far).history)
    }

    /// The text of the caller's latest reply to the question with this key.
    pub fn answer(&self, key: &str) -> Option<String> {
        self.answers(key).last().map(Message::text)
    }

    /// Every reply to the question with this key, oldest first.
    pub fn answers(&self, key: &str) -> impl Iterator<Item = &Message> {
        self.answers.iter().filter(move |(asked, _)| asked == key).map(|(_, reply)| reply)
    }

    /// The caller's earlier tasks in this conversation, oldest first.
    pub async fn conversation(&self) -> Result<Vec<Task>, Failure> {
        let head = self.task.head();
        let logs = self.store.conversation(&head.caller, &head.context_id).await.map_err(Error::from)?;
        Ok(logs.iter().take_while(|log| log.head.id != head.id).map(TaskLog::task).collect())
    }

    /// Who the task belongs to.
    pub fn caller(&self) -> &Caller {
        &self.task.head().caller
    }

    /// For executors that derive ids for their own calls from it.
    pub fn task_id(&self) -> &TaskId {
        &self.task.head().id
    }

    /// Tells the caller what is happening. Notes are not part of the answer.
    pub fn note(&self, text: impl Into<String>) {
        self.note_parts(vec![Part::text(text)]);
    }

    pub fn note_parts(&self, parts: Vec<Part>) {
        self.task.record(Entry::Note(self.status(TaskState::Working, parts)));
    }

    /// Adds to the task's tokens. The total is stored and sent with the next note, or the turn's ending.
    pub fn spend(&self, usage: Usage) {
        let mut spent = self.spent.lock();
        *spent = Some(spent.unwrap_or_default() + usage);
    }

    /// Replaces the task's total, for an executor that adds it up afresh each time it runs.
    pub fn spend_in_all(&self, total: Usage) {
        *self.spent.lock() = Some(total);
    }

    pub fn text(&self, name: &str, text: impl Into<String>) {
        self.artifact(name, vec![Part::text(text)]);
    }

    pub fn data(&self, name: &str, data: Value) {
        self.artifact(name, vec![Part::data(data)]);
    }

    /// Emits a whole artifact of any parts, files included.
    pub fn artifact(&self, name: &str, parts: Vec<Part>) {
        self.writer(name).close(parts);
    }

    /// Opens an artifact for text that comes piece by piece.
    pub fn writer(&self, name: &str) -> TextWriter<'_> {
        TextWriter::open(self, name)
    }

    /// Passes a stream of text on as one artifact, and returns the whole text.
    pub async fn stream<E: Into<Failure>>(
        &self,
        name: &str,
        pieces: impl Stream<Item = Result<String, E>>,
    ) -> Result<String, Failure> {
        let (mut pieces, mut writer, mut whole) = (pin!(pieces), self.writer(name), String::new());
        while let Some(piece) = pieces.next().await {
            let piece = piece.map_err(Into::into)?;
            whole.push_str(&piece);
            writer.push(piece);
            // A stream that is always ready must not keep readers and cancel waiting.
            tokio::task::coop::consume_budget().await;
        }
        writer.finish();
        Ok(whole)
    }

    /// Does `work` once for this task: its result is stored, and later runs get that instead.
    pub async fn step<T: Serialize + DeserializeOwned>(
        &self,
        key: &str,
        work: impl Future<Output = Result<T, Failure>>,
    ) -> Result<T, Failure> {
        if let Some(saved) = self.saved(key)? {
            return Ok(saved);
        }
        let result = work.await?;
        self.save(key, &result).await?;
        Ok(result)
    }

    /// The latest value that any run of this task saved under `key`.
    pub fn saved<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Failure> {
        Ok(self.steps.lock().get(key).map(T::deserialize).transpose()?)
    }

    /// Resolves once the value is in the store.
    pub fn save<T: Serialize>(
        &self,
        key: &str,
        value: &T,
    ) -> impl Future<Output = Result<(), Failure>> + Send + use<'_, T> {
        let recorded = serde_json::to_value(value).map(|value| {
            self.steps.lock().insert(key.to_owned(), value.clone());
            self.task.record(Entry::Step { key: key.to_owned(), value });
        });
        async move {
            recorded?;
            self.task.stored_at_last().await;
            Ok(())
        }
    }

    /// What an earlier task of this caller saved, for work that goes on from it.
    pub async fn saved_by(&self, earlier: &TaskId) -> Result<HashMap<String, Value>, Failure> {
        let log = self.store.load(earlier).await.map_err(Error::from)?;
        let log = log.filter(|log| log.head.caller == self.task.head().caller);
        Ok(log.ok_or_else(|| Failure::new(format!("there is no task {earlier} to go on from")))?.steps())
    }

    /// Runs `clean_up` if this turn is cut short, as by a cancel or the deadline, for work that
    /// dropping a future does not stop. It gets a few seconds.
    pub fn on_abort(&self, clean_up: impl Future<Output = ()> + Send + 'static) {
        self.on_abort.lock().push(Box::pin(clean_up));
    }

    pub(crate) fn begin(task: Arc<LiveTask>, store: Arc<dyn TaskStore>) -> Self {
        let log = TaskLog { head: task.head().clone(), entries: task.entries() };
        let (mut asked, mut answers) = (None, Vec::new());
        for entry in &log.entries {
            match &**entry {
                Entry::Asked(key) => asked = Some(key.clone()),
                Entry::Received(reply) => answers.extend(asked.take().map(|key| (key, reply.clone()))),
                _ => {}
            }
        }
        let spent = log.entries.iter().rev().find_map(|entry| match &**entry {
            Entry::Status(status) | Entry::Note(status) => Usage::read(&status.metadata),
            _ => None,
        });
        Self {
            task,
            store,
            request: opening(&log.entries).text(),
            history: OnceLock::new(),
            answers,
            steps: Mutex::new(log.steps()),
            spent: Mutex::new(spent),
            so_far: log.entries,
            open_writers: AtomicUsize::new(0),
            on_abort: Mutex::default(),
        }
    }

    pub(crate) fn status(&self, state: TaskState, parts: Vec<Part>) -> TaskStatus {
        let mut status = self.task.status(state, parts);
        self.spent.lock().iter().for_each(|total| total.write(&mut status.metadata));
        status
    }

    pub(crate) fn left_an_artifact_open(&self) -> bool {
        self.open_writers.load(Ordering::Relaxed) > 0
    }

    pub(crate) async fn abort(&self) {
        let clean_ups = std::mem::take(&mut *self.on_abort.lock());
        futures::future::join_all(clean_ups).await;
    }

    pub(super) fn emit(&self, chunk: ArtifactChunk) {
        self.task.record(Entry::Artifact(chunk));
    }
}

fn opening(entries: &[Arc<Entry>]) -> &Message {
    match &*entries[0] {
        Entry::Received(message) => message,
        _ => unreachable!("a log opens with the caller's message"),
    }
}
