"""Serves a function that streams text as an A2A agent. It knows no agent framework."""

import asyncio
import logging
import socket
import sys
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from typing import Literal, TypedDict

import openai
import uvicorn
from a2a.helpers import new_task_from_user_message, new_text_part
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.events import EventQueue
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, AgentInterface, AgentSkill, Message
from starlette.applications import Starlette

from options import Model, read_options

REMEMBERED_MESSAGES = 20

log = logging.getLogger(__name__)


class Said(TypedDict):
    role: Literal["user", "assistant"]
    content: str


# Streams the reply to a conversation, which ends with the new request. Closing it must end the model call.
Answer = Callable[[Model, list[Said]], AsyncGenerator[str, None]]


def serve(skill: AgentSkill, answer: Answer, default_port: int) -> None:
    options = read_options(skill.description, default_port)
    try:
        listener = socket.create_server((options.host, options.port))
    except (OSError, OverflowError) as error:
        sys.exit(f"error: cannot listen on {options.host}:{options.port}: {error}")
    address = f"http://{options.host}:{listener.getsockname()[1]}"
    url = options.public_url or address
    card = AgentCard(
        name=skill.id,
        description=skill.description,
        version="1.0.0",
        supported_interfaces=[AgentInterface(url=url, protocol_binding="JSONRPC", protocol_version="1.0")],
        capabilities=AgentCapabilities(streaming=True),
        default_input_modes=["text/plain"],
        default_output_modes=["text/plain"],
        skills=[skill],
    )
    executor = Executor(answer, options.model, options.deadline)
    handler = DefaultRequestHandler(executor, InMemoryTaskStore(), card)
    application = Starlette(routes=[*create_agent_card_routes(card), *create_jsonrpc_routes(handler, "/")])
    config = uvicorn.Config(application, log_level="warning", timeout_graceful_shutdown=3)
    print(f"{card.name} is listening on {address}", file=sys.stderr)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


class Executor(AgentExecutor):
    def __init__(self, answer: Answer, model: Model, deadline: float) -> None:
        self._answer, self._model, self._deadline = answer, model, deadline
        self._conversations: dict[str, list[Said]] = {}

    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        assert context.message
        task = context.current_task or new_task_from_user_message(context.message)
        await event_queue.enqueue_event(task)
        updater = TaskUpdater(event_queue, task.id, task.context_id)
        request: Said = {"role": "user", "content": context.get_user_input()}
        if not request["content"].strip():
            return await updater.reject(_note(updater, "The message has no text."))
        await updater.start_work()
        try:
            reply = await self._stream([*self._conversations.get(task.context_id, []), request], updater)
        except Exception as error:
            return await updater.failed(_note(updater, self._explain(error)))
        if not reply.strip():
            return await updater.failed(_note(updater, "The model gave no text."))
        # Only now, so that a failed or canceled task leaves no half exchange behind.
        conversation = self._conversations.setdefault(task.context_id, [])
        conversation += [request, {"role": "assistant", "content": reply}]
        del conversation[:-REMEMBERED_MESSAGES]
        await updater.complete()

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        # After this the SDK cancels `execute`, which closes the answer.
        assert context.task_id and context.context_id
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()

    async def _stream(self, conversation: list[Said], updater: TaskUpdater) -> str:
        reply = ""
        async with (
            asyncio.timeout(self._deadline),
            aclosing(self._answer(self._model, conversation)) as chunks,
        ):
            async for chunk in chunks:
                if chunk:
                    await updater.add_artifact([new_text_part(chunk)], "answer", append=bool(reply))
                    reply += chunk
        return reply

    def _explain(self, error: Exception) -> str:
        """What the caller is told. The error's own text may be private, so it goes only to the log."""
        if isinstance(error, openai.APIConnectionError):
            reason = "The connection to the model server failed."
        elif isinstance(error, openai.APIStatusError):
            reason = f"The model server answered with HTTP {error.status_code}."
        elif isinstance(error, TimeoutError):
            reason = f"The answer took over {self._deadline:g} s."
        else:
            reason = "The agent failed; its log has the cause."
        # A server may quote the key that it refuses.
        log.error("%s %s", reason, repr(error).replace(self._model.api_key, "***"))
        return reason


def _note(updater: TaskUpdater, text: str) -> Message:
    return updater.new_agent_message([new_text_part(text)])
