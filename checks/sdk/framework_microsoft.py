"""Microsoft Agent Framework calls the agent at a URL in each of its ways, and prints the answers."""

import argparse
import asyncio
import json

import httpx
from a2a.client import A2ACardResolver, AuthInterceptor
from a2a.utils.errors import A2AError
from agent_framework_a2a import A2AAgent, A2AContinuationToken

from bearer import Token


async def blocking(agent: A2AAgent, text: str) -> str:
    return (await agent.run(text)).text


async def streaming(agent: A2AAgent, text: str) -> dict[str, object]:
    stream = agent.run(text, stream=True)
    updates = [update.text async for update in stream]
    return {"updates": updates, "final": (await stream.get_final_response()).text}


async def background(agent: A2AAgent, text: str) -> dict[str, object]:
    token = await start(agent, text)
    polls = 1
    while (response := await agent.poll_task(token)).continuation_token:
        polls += 1
        await asyncio.sleep(0.1)
    return {"polls": polls, "final": response.text}


async def resumed(agent: A2AAgent, text: str) -> str:
    return (await agent.run(continuation_token=await start(agent, text))).text


async def start(agent: A2AAgent, text: str) -> A2AContinuationToken:
    token = (await agent.run(text, background=True)).continuation_token
    assert token, "the task was over at once"
    fields: dict[str, object] = dict(token)
    return A2AContinuationToken(task_id=str(fields["task_id"]), context_id=str(fields["context_id"]))


WAYS = {way.__name__: way for way in (blocking, streaming, background, resumed)}


async def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("text")
    parser.add_argument("url")
    parser.add_argument("--ways", nargs="+", choices=WAYS, required=True)
    parser.add_argument("--token")
    given = parser.parse_args()
    async with httpx.AsyncClient() as http:
        card = await A2ACardResolver(http, given.url).get_agent_card()
    interceptor = AuthInterceptor(Token(given.token)) if given.token else None
    async with A2AAgent(agent_card=card, auth_interceptor=interceptor) as agent:
        try:
            print(json.dumps({way: await WAYS[way](agent, given.text) for way in given.ways}))
        except A2AError as error:
            print(json.dumps({"error": str(error)}))


if __name__ == "__main__":
    asyncio.run(main())
