"""Sends three messages on a2a-sdk 1.x, two of them in one conversation, and prints the pages that list it."""

import asyncio
import json
import sys

from a2a.client import ClientConfig, create_client
from a2a.helpers import get_artifact_text, new_text_message
from a2a.types import ListTasksRequest, Role, SendMessageRequest, TaskState


async def main(url: str, binding: str) -> None:
    async with await create_client(url, ClientConfig(supported_protocol_bindings=[binding])) as client:
        for text, context in [("1", "listed"), ("2:20", "listed"), ("3", "other")]:
            message = new_text_message(text, context_id=context, role=Role.ROLE_USER)
            async for _ in client.send_message(SendMessageRequest(message=message)):
                pass
        request = ListTasksRequest(
            context_id="listed", status=TaskState.TASK_STATE_COMPLETED, page_size=1, include_artifacts=True
        )
        while True:
            page = await client.list_tasks(request)
            texts = [get_artifact_text(task.artifacts[0]) for task in page.tasks]
            print(json.dumps({"texts": texts, "total": page.total_size}))
            if not page.next_page_token:
                break
            request.page_token = page.next_page_token


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
