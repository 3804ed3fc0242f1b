"""Loads a scripted agent through a2a-sdk's client, as `callers` does.

`client.py URL ROUNDS AT_ONCE CHUNKS BYTES` prints its own CPU time for each round, in µs.
"""

import sys
import time

import httpx
import uvloop  # type: ignore[import-not-found]
from a2a.client import Client, ClientConfig, create_client
from a2a.helpers import get_text_parts, new_text_message
from a2a.types import Part, Role, SendMessageRequest, TaskState


async def ask(client: Client, script: str, file: bytes) -> str:
    message = new_text_message(script, role=Role.ROLE_USER)
    if file:
        message.parts.insert(0, Part(raw=file, media_type="text/plain"))
    texts, state = [], None
    async for response in client.send_message(SendMessageRequest(message=message)):
        if response.HasField("artifact_update"):
            texts += get_text_parts(response.artifact_update.artifact.parts)
        elif response.HasField("status_update"):
            state = response.status_update.status.state
        else:
            state = response.task.status.state
            for artifact in response.task.artifacts:
                texts += get_text_parts(artifact.parts)
            if file and response.task.history[0].parts[0].raw != file:
                sys.exit("the file did not come back")
    if state != TaskState.TASK_STATE_COMPLETED:
        sys.exit("the task did not complete")
    return "".join(texts)


async def load(url: str, rounds: int, at_once: int, chunks: int, size: int) -> None:
    if at_once != 1:
        sys.exit("this client sends one request at a time")
    file = (bytes(range(256)) * (size // 256 + 1))[:size]
    expected = "".join(f"chunk-{number:09} " for number in range(chunks or 1))
    async with httpx.AsyncClient(timeout=60) as http:
        client = await create_client(url, ClientConfig(httpx_client=http, streaming=chunks > 0))
        times = []
        for _ in range(rounds + 1):
            if await ask(client, str(chunks or 1), file) != expected:
                sys.exit("the answer is wrong")
            times.append(time.process_time())
    print((times[-1] - times[0]) * 1e6 / rounds)


if __name__ == "__main__":
    uvloop.run(load(sys.argv[1], *map(int, sys.argv[2:])))
