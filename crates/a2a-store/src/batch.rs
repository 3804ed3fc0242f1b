//! A batch of log entries as the store keeps it. This JSON is part of the store's format.

use std::borrow::Cow;
use std::sync::Arc;

use a2a_core::store::Entry;
use a2a_core::{Artifact, ArtifactChunk, ArtifactId, Message, Metadata, Part, TaskStatus};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::fault::{DAMAGED, Fault};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stored<'a> {
    Received(Cow<'a, Message>),
    Status(StoredStatus<'a>),
    Note(StoredStatus<'a>),
    Chunk {
        artifact: Cow<'a, Artifact>,
        append: bool,
        last: bool,
    },
    /// Plain text for the artifact of the batch's latest `Chunk`: nearly every entry of a stream.
    More(Cow<'a, str>),
    Asked(Cow<'a, str>),
    Step {
        key: Cow<'a, str>,
        value: Cow<'a, Value>,
    },
    Recovered,
}

#[derive(Serialize, Deserialize)]
struct StoredStatus<'a> {
    #[serde(flatten)]
    status: Cow<'a, TaskStatus>,
    #[serde(default, skip_serializing_if = "Metadata::is_empty")]
    metadata: Cow<'a, Metadata>,
}

impl<'a> From<&'a TaskStatus> for StoredStatus<'a> {
    fn from(status: &'a TaskStatus) -> Self {
        Self { status: Cow::Borrowed(status), metadata: Cow::Borrowed(&status.metadata) }
    }
}

impl StoredStatus<'_> {
    fn into_owned(self) -> TaskStatus {
        TaskStatus { metadata: self.metadata.into_owned(), ..self.status.into_owned() }
    }
}

pub(crate) fn encode(entries: &[Arc<Entry>]) -> String {
    let mut latest: Option<&ArtifactId> = None;
    let stored = entries.iter().map(|entry| match &**entry {
        Entry::Received(message) => Stored::Received(Cow::Borrowed(message)),
        Entry::Status(status) => Stored::Status(status.into()),
        Entry::Note(status) => Stored::Note(status.into()),
        Entry::Artifact(chunk) => {
            let ArtifactChunk { artifact, append, last_chunk } = chunk;
            match plain_text(chunk).filter(|_| latest == Some(&artifact.artifact_id)) {
                Some(text) => Stored::More(text.into()),
                None => {
                    latest = Some(&artifact.artifact_id);
                    Stored::Chunk { artifact: Cow::Borrowed(artifact), append: *append, last: *last_chunk }
                }
            }
        }
        Entry::Asked(key) => Stored::Asked(key.into()),
        Entry::Step { key, value } => Stored::Step { key: key.into(), value: Cow::Borrowed(value) },
        Entry::Recovered => Stored::Recovered,
    });
    serde_json::to_string(&stored.collect::<Vec<_>>()).expect("the model always serializes")
}

pub(crate) fn decode(json: &str, entries: &mut Vec<Arc<Entry>>) -> Result<(), Fault> {
    let mut reader = serde_json::Deserializer::from_str(json);
    // Data that was just within the limit on the wire is nested a little deeper here.
    reader.disable_recursion_limit();
    let batch = Vec::<Stored>::deserialize(&mut reader);
    let mut latest = ArtifactId::default();
    for stored in batch.map_err(|error| Fault { what: DAMAGED, detail: error.to_string() })? {
        entries.push(Arc::new(match stored {
            Stored::Received(message) => Entry::Received(message.into_owned()),
            Stored::Status(status) => Entry::Status(status.into_owned()),
            Stored::Note(status) => Entry::Note(status.into_owned()),
            Stored::Chunk { artifact, append, last } => {
                latest = artifact.artifact_id.clone();
                Entry::Artifact(ArtifactChunk { artifact: artifact.into_owned(), append, last_chunk: last })
            }
            Stored::More(text) => {
                let artifact = Artifact {
                    artifact_id: latest.clone(),
                    parts: vec![Part::text(text)],
                    ..Artifact::default()
                };
                Entry::Artifact(ArtifactChunk { artifact, append: true, last_chunk: false })
            }
            Stored::Asked(key) => Entry::Asked(key.into()),
            Stored::Step { key, value } => Entry::Step { key: key.into(), value: value.into_owned() },
            Stored::Recovered => Entry::Recovered,
        }));
    }
    Ok(())
}

/// The text of a chunk that holds nothing else.
fn plain_text(ArtifactChunk { artifact, append, last_chunk }: &ArtifactChunk) -> Option<&str> {
    let Artifact { artifact_id: _, name: None, description: None, parts, metadata } = artifact else {
        return None;
    };
    let [part @ Part { content: _, media_type: None, filename: None, metadata: of_part }] = &parts[..] else {
        return None;
    };
    part.as_text().filter(|_| *append && !last_chunk && metadata.is_empty() && of_part.is_empty())
}
