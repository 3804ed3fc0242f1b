//! Reads replies as A2A 1.0 JSON-RPC, and holds them against what the script must produce.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

const WORKING: &str = "TASK_STATE_WORKING";
const COMPLETED: &str = "TASK_STATE_COMPLETED";

pub fn chunk(number: usize) -> String {
    format!("chunk-{number:09} ")
}

/// The text must hold these, in this order.
pub fn marks(text: &str, marks: &[&str]) -> Result<()> {
    let rest = marks.iter().try_fold(text, |rest, mark| {
        Ok(rest.split_once(mark).with_context(|| format!("the answer lacks {mark:?}"))?.1)
    });
    rest.map(drop)
}

/// The text of a blocking send's reply, which must be a completed task.
pub fn answer(request: u64, reply: &[u8]) -> Result<String> {
    let Payload::Task(task) = parse(request, reply)? else { bail!("the reply is not a task") };
    ensure!(!task.id.is_empty(), "the task has no id");
    ensure!(task.status.state == COMPLETED, "the task is {}", task.status.state);
    Ok(task.artifacts.iter().map(Artifact::text).collect())
}

/// One stream so far. Its chunks must come one to an event, in order, in one artifact of one task.
pub struct Progress {
    request: u64,
    expected: usize,
    task: Option<String>,
    artifact: Option<String>,
    state: String,
    pub chunks: usize,
}

impl Progress {
    pub fn new(request: u64, expected: usize) -> Self {
        Self { request, expected, task: None, artifact: None, state: "not started".into(), chunks: 0 }
    }

    pub fn take(&mut self, event: &[u8]) -> Result<()> {
        ensure!(self.state != COMPLETED, "an event came after the task had completed");
        let task = match parse(self.request, event).with_context(|| self.position())? {
            Payload::Task(task) => {
                ensure!(task.artifacts.is_empty(), "chunks came inside a task, not as events");
                self.state = task.status.state;
                task.id
            }
            Payload::StatusUpdate { task_id, status } => {
                self.state = status.state;
                task_id
            }
            Payload::ArtifactUpdate { task_id, artifact, append, last_chunk } => {
                let (number, text) = (self.chunks, artifact.text());
                ensure!(number < self.expected, "more than {number} chunks came");
                ensure!(text == chunk(number), "chunk {number} is {text:.40}");
                ensure!(append == (number > 0), "chunk {number} has append = {append}");
                self.chunks += 1;
                let is_last = self.chunks == self.expected;
                ensure!(last_chunk == is_last, "chunk {number} has lastChunk = {last_chunk}");
                ensure!(stays(&mut self.artifact, artifact.artifact_id), "chunk {number} left the artifact");
                task_id
            }
        };
        ensure!(stays(&mut self.task, task), "an event belongs to another task");
        Ok(())
    }

    pub fn is_working(&self) -> bool {
        self.state == WORKING
    }

    pub fn end(&self) -> Result<()> {
        let is_whole = self.chunks == self.expected && self.state == COMPLETED;
        ensure!(is_whole, "the stream ended {}, with the task {}", self.position(), self.state);
        Ok(())
    }

    fn position(&self) -> String {
        format!("after {} of {} chunks", self.chunks, self.expected)
    }
}

fn stays(first: &mut Option<String>, id: String) -> bool {
    *first.get_or_insert_with(|| id.clone()) == id
}

fn parse(request: u64, json: &[u8]) -> Result<Payload> {
    let reply: Reply = serde_json::from_slice(json)
        .with_context(|| format!("garbled: {:.120}", String::from_utf8_lossy(json)))?;
    if let Some(error) = reply.error {
        bail!("refused: {}", error.message);
    }
    ensure!(reply.jsonrpc == "2.0" && reply.id == Some(request), "the reply is not to this request");
    reply.result.context("the reply has no result")
}

#[derive(Deserialize)]
struct Reply {
    jsonrpc: String,
    id: Option<u64>,
    result: Option<Payload>,
    error: Option<Refusal>,
}

#[derive(Deserialize)]
struct Refusal {
    message: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Payload {
    Task(Task),
    StatusUpdate {
        task_id: String,
        status: Status,
    },
    ArtifactUpdate {
        task_id: String,
        artifact: Artifact,
        #[serde(default)]
        append: bool,
        #[serde(default)]
        last_chunk: bool,
    },
}

#[derive(Deserialize)]
struct Task {
    id: String,
    status: Status,
    #[serde(default)]
    artifacts: Vec<Artifact>,
}

#[derive(Deserialize)]
struct Status {
    state: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Artifact {
    artifact_id: String,
    parts: Vec<Part>,
}

impl Artifact {
    fn text(&self) -> String {
        self.parts.iter().map(|part| &*part.text).collect()
    }
}

#[derive(Deserialize)]
struct Part {
    #[serde(default)]
    text: String,
}
