"""A plain blackboard on a2a-sdk: `orchestrator.py PROMPT URL,URL,...`.

Each agent gets the answers before it and the request, and its own answer is printed as it comes.
"""

import asyncio
import sys

import httpx
from a2a.client import ClientConfig, create_client
from a2a.helpers import get_text_parts, new_text_message
from a2a.types import Role, SendMessageRequest, TaskState


async def ask(http: httpx.AsyncClient, url: str, prompt: str) -> str:
    client = await create_client(url, ClientConfig(httpx_client=http))
    request = SendMessageRequest(message=new_text_message(prompt, role=Role.ROLE_USER))
    chunks, state = [], None
    async for response in client.send_message(request):
        if response.HasField("artifact_update"):
            chunks.append("".join(get_text_parts(response.artifact_update.artifact.parts)))
            print(chunks[-1], end="", flush=True)
        elif response.HasField("status_update"):
            state = response.status_update.status.state
    if state != TaskState.TASK_STATE_COMPLETED:
        sys.exit(f"{url} did not complete its task")
    return "".join(chunks)


async def run(request: str, urls: list[str]) -> None:
    board = ""
    async with httpx.AsyncClient() as http:
        for step, url in enumerate(urls, 1):
            print(f"\n\n## Step {step}\n")
            answer = await ask(http, url, f"{board}User request:\n{request}")
            board += f"## Step {step}\n\n{answer}\n\n"


if __name__ == "__main__":
    asyncio.run(run(sys.argv[1], sys.argv[2].split(",")))
