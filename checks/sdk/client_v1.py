"""A client on a2a-sdk 1.x."""

from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass

import httpx
from a2a.client import Client, ClientConfig, create_client
from a2a.helpers import get_data_parts, get_text_parts, new_text_message
from a2a.types import (
    Artifact,
    CancelTaskRequest,
    GetTaskRequest,
    Role,
    SendMessageRequest,
    Task,
    TaskState,
    TaskStatus,
)

from bearer import interceptors
from client_command import Event, main


@dataclass
class ClientV1:
    sdk: Client

    async def stream(self, text: str, task: str | None, context: str | None) -> AsyncIterator[Event]:
        message = new_text_message(text, task_id=task, context_id=context, role=Role.ROLE_USER)
        async for response in self.sdk.send_message(SendMessageRequest(message=message)):
            if response.HasField("task"):
                yield _snapshot(response.task)
            elif response.HasField("status_update"):
                update = response.status_update
                yield _event(update.task_id, update.context_id, update.status, [])
            elif response.HasField("artifact_update"):
                chunk = response.artifact_update
                yield _event(chunk.task_id, chunk.context_id, None, [chunk.artifact])
            else:
                raise ValueError(f"expected a task, got {response}")

    async def get(self, task: str) -> Event:
        return _snapshot(await self.sdk.get_task(GetTaskRequest(id=task)))

    async def cancel(self, task: str) -> Event:
        return _snapshot(await self.sdk.cancel_task(CancelTaskRequest(id=task)))


def _snapshot(task: Task) -> Event:
    return _event(task.id, task.context_id, task.status, task.artifacts)


def _event(task: str, context: str, status: TaskStatus | None, artifacts: Iterable[Artifact]) -> Event:
    parts = [part for artifact in artifacts for part in artifact.parts]
    event = Event(task, context, text="".join(get_text_parts(parts)), data=get_data_parts(parts))
    if status is not None:
        event.state = TaskState.Name(status.state).removeprefix("TASK_STATE_").lower().replace("_", "-")
        event.note = "".join(get_text_parts(status.message.parts))
    return event


async def connect(http: httpx.AsyncClient, url: str, token: str | None) -> ClientV1:
    return ClientV1(await create_client(url, ClientConfig(httpx_client=http), interceptors(token)))


if __name__ == "__main__":
    main(connect)
