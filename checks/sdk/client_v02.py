"""A client on a2a-sdk 0.2."""

from collections.abc import AsyncIterator
from dataclasses import dataclass

import httpx
from a2a.client import A2ACardResolver, A2AClient
from a2a.types import (
    CancelTaskRequest,
    CancelTaskResponse,
    GetTaskRequest,
    GetTaskResponse,
    JSONRPCErrorResponse,
    Message,
    MessageSendParams,
    SendStreamingMessageRequest,
    SendStreamingMessageResponse,
    TaskIdParams,
    TaskQueryParams,
)

from bearer import interceptors
from client_command import Event, main
from types_v0 import event_of, user_message


@dataclass
class ClientV02:
    sdk: A2AClient

    async def stream(self, text: str, task: str | None, context: str | None) -> AsyncIterator[Event]:
        params = MessageSendParams(message=user_message(text, task, context))
        request = SendStreamingMessageRequest(id="stream", params=params)
        # This version alone would lift httpx's timeout for streams.
        timeout = {"timeout": self.sdk.httpx_client.timeout}
        async for response in self.sdk.send_message_streaming(request, http_kwargs=timeout):
            yield _unwrap(response)

    async def get(self, task: str) -> Event:
        return _unwrap(await self.sdk.get_task(GetTaskRequest(id=1, params=TaskQueryParams(id=task))))

    async def cancel(self, task: str) -> Event:
        return _unwrap(await self.sdk.cancel_task(CancelTaskRequest(id=2, params=TaskIdParams(id=task))))


def _unwrap(response: SendStreamingMessageResponse | GetTaskResponse | CancelTaskResponse) -> Event:
    if isinstance(response.root, JSONRPCErrorResponse) or isinstance(response.root.result, Message):
        raise ValueError(f"expected a task, got {response}")
    return event_of(response.root.result)


async def connect(http: httpx.AsyncClient, url: str, token: str | None) -> ClientV02:
    card = await A2ACardResolver(http, url).get_agent_card()
    return ClientV02(A2AClient(http, card, interceptors=interceptors(token)))


if __name__ == "__main__":
    main(connect)
