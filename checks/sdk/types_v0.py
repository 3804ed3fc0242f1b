"""To and from the pydantic types that a2a-sdk 0.2 and 0.3 share."""

from uuid import uuid4

from a2a.types import (
    DataPart,
    Message,
    Part,
    Role,
    Task,
    TaskArtifactUpdateEvent,
    TaskStatusUpdateEvent,
    TextPart,
)

from client_command import Event


def user_message(text: str, task: str | None, context: str | None) -> Message:
    parts = [Part(TextPart(text=text))]
    return Message(role=Role.user, parts=parts, message_id=str(uuid4()), task_id=task, context_id=context)


def event_of(result: Task | TaskStatusUpdateEvent | TaskArtifactUpdateEvent) -> Event:
    event = Event(result.id if isinstance(result, Task) else result.task_id, result.context_id)
    if isinstance(result, TaskArtifactUpdateEvent):
        artifacts = [result.artifact]
    else:
        artifacts = (result.artifacts or []) if isinstance(result, Task) else []
        event.state = result.status.state.value
        event.note = _text_of(result.status.message.parts) if result.status.message else ""
    parts = [part for artifact in artifacts for part in artifact.parts]
    event.text = _text_of(parts)
    event.data = [part.root.data for part in parts if isinstance(part.root, DataPart)]
    return event


def _text_of(parts: list[Part]) -> str:
    return "".join(part.root.text for part in parts if isinstance(part.root, TextPart))
