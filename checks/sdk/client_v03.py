"""A client on a2a-sdk 0.3."""

from collections.abc import AsyncIterator
from dataclasses import dataclass

import httpx
from a2a.client import Client, ClientConfig, ClientFactory
from a2a.types import Message, TaskIdParams, TaskQueryParams

from bearer import interceptors
from client_command import Event, main
from types_v0 import event_of, user_message


@dataclass
class ClientV03:
    sdk: Client

    async def stream(self, text: str, task: str | None, context: str | None) -> AsyncIterator[Event]:
        async for response in self.sdk.send_message(user_message(text, task, context)):
            if isinstance(response, Message):
                raise ValueError(f"expected a task, got {response}")
            snapshot, update = response
            yield event_of(update or snapshot)

    async def get(self, task: str) -> Event:
        return event_of(await self.sdk.get_task(TaskQueryParams(id=task)))

    async def cancel(self, task: str) -> Event:
        return event_of(await self.sdk.cancel_task(TaskIdParams(id=task)))


async def connect(http: httpx.AsyncClient, url: str, token: str | None) -> ClientV03:
    config = ClientConfig(httpx_client=http)
    return ClientV03(await ClientFactory.connect(url, config, interceptors=interceptors(token)))


if __name__ == "__main__":
    main(connect)
