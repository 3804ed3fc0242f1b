"""The language agent, on LangGraph."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any, cast

import langsmith
from a2a.types import AgentSkill
from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, SystemMessage
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from openai import DefaultAsyncHttpxClient
from pydantic import SecretStr

from adapter import Said, serve
from options import Model

SKILL = AgentSkill(
    id="language",
    name="Local languages",
    description="Says which languages are spoken at a destination, with useful phrases",
    tags=["travel", "language", "phrases", "translation", "言語", "フレーズ", "翻訳"],
    examples=["What language do they speak in Peru?", "スイスの公用語は？"],
)
INSTRUCTIONS = (
    "You help a traveller with the local language. Say which languages are spoken at the destination, "
    "and give five useful phrases with their pronunciation. Answer briefly, in the user's language."
)


async def answer(model: Model, conversation: list[Said]) -> AsyncGenerator[str, None]:
    # LangChain leaves an abandoned stream to the garbage collector, so we close the client ourselves.
    http = DefaultAsyncHttpxClient()
    chat = ChatOpenAI(
        model=model.name,
        base_url=model.base_url,
        api_key=SecretStr(model.api_key),
        http_async_client=http,
        # On Python 3.11 this timer swallows a cancel that comes with a chunk. The adapter has a deadline.
        stream_chunk_timeout=None,
        # LangChain would send the limit as max_completion_tokens, which Ollama ignores.
        extra_body={"max_tokens": model.max_tokens} if model.max_tokens else None,
    )

    async def advise(state: MessagesState) -> MessagesState:
        return {"messages": [await chat.ainvoke([SystemMessage(INSTRUCTIONS), *state["messages"]])]}

    graph = StateGraph(MessagesState).add_node(advise).add_edge(START, "advise").compile()
    kinds = {"user": HumanMessage, "assistant": AIMessage}
    messages: list[AnyMessage] = [kinds[said["role"]](said["content"]) for said in conversation]
    events = graph.astream(MessagesState(messages=messages), stream_mode="messages")
    # It is declared as an iterator, but only closing it stops the graph.
    async with http, aclosing(cast(AsyncGenerator[tuple[AIMessage, Any], None], events)) as chunks:
        async for chunk, _ in chunks:
            yield chunk.text


if __name__ == "__main__":
    langsmith.configure(enabled=False)
    serve(SKILL, answer, default_port=10012)
