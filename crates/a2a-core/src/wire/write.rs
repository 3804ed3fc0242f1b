//! Writing the model in a chosen generation's JSON, without copying it.

use base64::display::Base64Display;
use base64::engine::general_purpose::STANDARD;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::Generation::{self, V0_1, V0_3, V1};
use crate::model::*;

/// A value as one generation spells it. For 0.1 this is 0.3, which `early` then translates.
pub(crate) struct Wire<'a, T: ?Sized>(pub Generation, pub &'a T);

/// An [`Event`] by reference, which is how a task's log gives them out.
#[derive(Clone, Copy)]
pub(crate) enum EventRef<'a> {
    Task(&'a Task),
    Message(&'a Message),
    Status(&'a TaskId, &'a ContextId, &'a TaskStatus),
    Artifact(&'a TaskId, &'a ContextId, &'a ArtifactChunk),
}

impl From<EventRef<'_>> for Event {
    fn from(event: EventRef) -> Self {
        match event {
            EventRef::Task(task) => Self::Task(task.clone()),
            EventRef::Message(message) => Self::Message(message.clone()),
            EventRef::Status(task, context, status) => {
                Self::Status { task_id: task.clone(), context_id: context.clone(), status: status.clone() }
            }
            EventRef::Artifact(task, context, chunk) => {
                Self::Artifact { task_id: task.clone(), context_id: context.clone(), chunk: chunk.clone() }
            }
        }
    }
}

/// Writes a JSON object, each key only if its condition holds.
macro_rules! object {
    ($serializer:expr, { $($key:literal $(if $present:expr)? => $value:expr),* $(,)? }) => {{
        let mut object = $serializer.serialize_map(None)?;
        $(if true $(&& $present)? {
            object.serialize_entry($key, &$value)?;
        })*
        object.end()
    }};
}

struct WireList<'a, T>(Generation, &'a [T]);

impl<T> Serialize for WireList<'_, T>
where
    for<'a> Wire<'a, T>: Serialize,
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.1.iter().map(|item| Wire(self.0, item)))
    }
}

impl Serialize for Wire<'_, Part> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Wire(generation, part) = *self;
        let mut object = serializer.serialize_map(None)?;
        match (generation, &part.content) {
            (_, Content::Text(text)) => object.serialize_entry("text", text)?,
            // Before 1.0, data has to be an object.
            (V0_1 | V0_3, Content::Data(data)) if !data.is_object() => {
                object.serialize_entry("data", &serde_json::json!({ "value": data }))?;
            }
            (_, Content::Data(data)) => object.serialize_entry("data", data)?,
            (V0_1 | V0_3, _) => object.serialize_entry("file", &LegacyFile(part))?,
            (V1, Content::Raw(raw)) => object.serialize_entry("raw", &Base64(raw))?,
            (V1, Content::Url(url)) => object.serialize_entry("url", url)?,
        }
        if generation != V1 {
            let kind = match part.content {
                Content::Text(_) => "text",
                Content::Data(_) => "data",
                Content::Raw(_) | Content::Url(_) => "file",
            };
            object.serialize_entry("kind", kind)?;
        } else {
            for (key, value) in [("mediaType", &part.media_type), ("filename", &part.filename)] {
                if let Some(value) = value {
                    object.serialize_entry(key, value)?;
                }
            }
        }
        if !part.metadata.is_empty() {
            object.serialize_entry("metadata", &part.metadata)?;
        }
        object.end()
    }
}

struct LegacyFile<'a>(&'a Part);

impl Serialize for LegacyFile<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (bytes, uri) = match &self.0.content {
            Content::Raw(raw) => (Some(Base64(raw)), None),
            Content::Url(url) => (None, Some(url)),
            Content::Text(_) | Content::Data(_) => (None, None),
        };
        object!(serializer, {
            "name" if self.0.filename.is_some() => self.0.filename,
            "mimeType" if self.0.media_type.is_some() => self.0.media_type,
            "bytes" if bytes.is_some() => bytes,
            "uri" if uri.is_some() => uri,
        })
    }
}

struct Base64<'a>(&'a [u8]);

impl Serialize for Base64<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&Base64Display::new(self.0, &STANDARD))
    }
}

impl Serialize for Wire<'_, Message> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Wire(generation, message) = *self;
        let role = match (generation, message.role) {
            (V0_1 | V0_3, Role::User) => "user",
            (V0_1 | V0_3, Role::Agent) => "agent",
            (V1, Role::User) => "ROLE_USER",
            (V1, Role::Agent) => "ROLE_AGENT",
        };
        object!(serializer, {
            "kind" if generation != V1 => "message",
            "messageId" => message.message_id,
            "role" => role,
            "parts" => WireList(generation, &message.parts),
            "taskId" if message.task_id.is_some() => message.task_id,
            "contextId" if message.context_id.is_some() => message.context_id,
            "referenceTaskIds" if !message.reference_task_ids.is_empty() => message.reference_task_ids,
            "extensions" if !message.extensions.is_empty() => message.extensions,
            "metadata" if !message.metadata.is_empty() => message.metadata,
        })
    }
}

impl Serialize for Wire<'_, Artifact> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Wire(generation, artifact) = *self;
        object!(serializer, {
            "artifactId" => artifact.artifact_id,
            "name" if artifact.name.is_some() => artifact.name,
            "description" if artifact.description.is_some() => artifact.description,
            "parts" => WireList(generation, &artifact.parts),
            "metadata" if !artifact.metadata.is_empty() => artifact.metadata,
        })
    }
}

impl Serialize for Wire<'_, TaskStatus> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Wire(generation, status) = *self;
        let (legacy, current) = status.state.names();
        object!(serializer, {
            "state" => if generation == V1 { current } else { legacy },
            "message" if status.message.is_some() => status.message.as_deref().map(|m| Wire(generation, m)),
            "timestamp" if status.timestamp.is_some() => format_args!("{:.3}", status.timestamp.unwrap_or_default()),
        })
    }
}

impl Serialize for Wire<'_, Task> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Wire(generation, task) = *self;
        object!(serializer, {
            "kind" if generation != V1 => "task",
            "id" => task.id,
            "contextId" => task.context_id,
            "status" => Wire(generation, &task.status),
            "artifacts" if !task.artifacts.is_empty() => WireList(generation, &task.artifacts),
            "history" if !task.history.is_empty() => WireList(generation, &task.history),
            "metadata" if !(task.metadata.is_empty() && task.states.is_empty()) => TaskMetadata {
                given: &task.metadata,
                status_history: task.states.iter().map(|&(state, timestamp)| Stage { state: state.names().0, timestamp }).collect(),
            },
        })
    }
}

#[derive(serde::Serialize)]
#[serde(rename_all = "camelCase")]
struct TaskMetadata<'a> {
    #[serde(flatten)]
    given: &'a Metadata,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    status_history: Vec<Stage>,
}

#[derive(serde::Serialize)]
struct Stage {
    state: &'static str,
    timestamp: Option<jiff::Timestamp>,
}

impl Serialize for Wire<'_, EventRef<'_>> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let body = EventBody(self.0, *self.1);
        match (self.0, self.1) {
            (V0_1 | V0_3, _) => body.serialize(serializer),
            (V1, EventRef::Task(_)) => object!(serializer, { "task" => body }),
            (V1, EventRef::Message(_)) => object!(serializer, { "message" => body }),
            (V1, EventRef::Status(..)) => object!(serializer, { "statusUpdate" => body }),
            (V1, EventRef::Artifact(..)) => object!(serializer, { "artifactUpdate" => body }),
        }
    }
}

struct EventBody<'a>(Generation, EventRef<'a>);

impl Serialize for EventBody<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let generation = self.0;
        match self.1 {
            EventRef::Task(task) => Wire(generation, task).serialize(serializer),
            EventRef::Message(message) => Wire(generation, message).serialize(serializer),
            EventRef::Status(task_id, context_id, status) => object!(serializer, {
                "kind" if generation != V1 => "status-update",
                "taskId" => task_id,
                "contextId" => context_id,
                "status" => Wire(generation, status),
                "final" if generation != V1 => status.state.is_settled(),
                "metadata" if !status.metadata.is_empty() => status.metadata,
            }),
            EventRef::Artifact(task_id, context_id, chunk) => object!(serializer, {
                "kind" if generation != V1 => "artifact-update",
                "taskId" => task_id,
                "contextId" => context_id,
                "artifact" => Wire(generation, &chunk.artifact),
                "append" if chunk.append => true,
                "lastChunk" if chunk.last_chunk => true,
            }),
        }
    }
}

/// On their own, model objects serialize as 1.0.
macro_rules! serialize_as_current {
    ($($model:ty),*) => {$(
        impl Serialize for $model {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                Wire(V1, self).serialize(serializer)
            }
        }
    )*};
}
serialize_as_current!(Part, Message, Artifact, TaskStatus, Task);

impl Serialize for TaskState {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.names().1)
    }
}
