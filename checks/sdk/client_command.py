"""The command line that the three SDK clients share. It prints one JSON line for each event."""

import argparse
import asyncio
import json
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import asdict, dataclass, field
from typing import Any, Protocol

import httpx


@dataclass
class Event:
    """A task, a status update or an artifact update, spelled the same for every SDK."""

    task: str
    context: str
    state: str | None = None
    note: str = ""
    text: str = ""
    data: list[Any] = field(default_factory=list)


class SdkClient(Protocol):
    def stream(self, text: str, task: str | None, context: str | None) -> AsyncIterator[Event]: ...

    async def get(self, task: str) -> Event: ...

    async def cancel(self, task: str) -> Event: ...


Connect = Callable[[httpx.AsyncClient, str, str | None], Awaitable[SdkClient]]


def main(connect: Connect) -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("url")
    parser.add_argument("action", choices=["stream", "get", "cancel"])
    parser.add_argument("--text")
    parser.add_argument("--task")
    parser.add_argument("--context")
    parser.add_argument("--token")
    asyncio.run(_act(connect, parser.parse_args()))


async def _act(connect: Connect, arguments: argparse.Namespace) -> None:
    # httpx keeps its defaults, as in most users' code. Among them is a read timeout of 5 s.
    async with httpx.AsyncClient() as http:
        client = await connect(http, arguments.url, arguments.token)
        if arguments.action == "stream":
            async for event in client.stream(arguments.text, arguments.task, arguments.context):
                _show(event)
        elif arguments.action == "get":
            _show(await client.get(arguments.task))
        else:
            _show(await client.cancel(arguments.task))


def _show(event: Event) -> None:
    print(json.dumps(asdict(event) | {"at": time.monotonic()}), flush=True)
