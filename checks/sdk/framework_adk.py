"""Google ADK chains the agents at some URLs in each of its ways, and prints what they were sent and said."""

import argparse
import asyncio
import json
from typing import Any

import httpx
from google.adk import Workflow
from google.adk.agents import BaseAgent, LoopAgent, SequentialAgent
from google.adk.agents.remote_a2a_agent import AGENT_CARD_WELL_KNOWN_PATH, RemoteA2aAgent
from google.adk.runners import InMemoryRunner
from google.genai.types import Content, Part


def runner_for(shape: str, agents: list[BaseAgent], outputs: list[object]) -> InMemoryRunner:
    def receive(node_input: Any) -> None:
        outputs.append(node_input)

    if shape == "workflow":
        return InMemoryRunner(node=Workflow(name="chain", edges=[("START", *agents, receive)]))
    if shape == "loop":
        return InMemoryRunner(LoopAgent(name="chain", sub_agents=agents, max_iterations=2))
    return InMemoryRunner(SequentialAgent(name="chain", sub_agents=agents))


async def chain(shape: str, urls: list[str], text: str, token: str | None) -> dict[str, Any]:
    sent: list[str] = []
    outputs: list[object] = []

    async def record(request: httpx.Request) -> None:
        if request.method == "POST":
            parts = json.loads(request.content)["params"]["message"]["parts"]
            sent.append("\n".join(part.get("text", "") for part in parts))

    headers = {"Authorization": f"Bearer {token}"} if token else {}
    async with httpx.AsyncClient(headers=headers, event_hooks={"request": [record]}, timeout=60) as http:
        agents: list[BaseAgent] = [
            RemoteA2aAgent(f"agent{seat}", url + AGENT_CARD_WELL_KNOWN_PATH, httpx_client=http)
            for seat, url in enumerate(urls)
        ]
        runner = runner_for(shape, agents, outputs)
        session = await runner.session_service.create_session(app_name=runner.app_name, user_id="user")
        message = Content(role="user", parts=[Part(text=text)])
        shown: list[str] = []
        kept: list[str] = []
        errors: list[str] = []
        async for event in runner.run_async(user_id="user", session_id=session.id, new_message=message):
            parts = event.content.parts or [] if event.content else []
            if said := "".join(part.text or "" for part in parts if not part.thought):
                (shown if event.partial else kept).append(said)
            if event.error_message:
                errors.append(event.error_message)
    return {"sent": sent, "shown": shown, "kept": kept, "outputs": outputs, "errors": errors}


async def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("text")
    parser.add_argument("urls", nargs="+")
    parser.add_argument("--shapes", nargs="+", choices=["sequence", "workflow", "loop"], required=True)
    parser.add_argument("--token")
    given = parser.parse_args()
    print(json.dumps({it: await chain(it, given.urls, given.text, given.token) for it in given.shapes}))


if __name__ == "__main__":
    asyncio.run(main())
