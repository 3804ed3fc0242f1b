"""An agent on a2a-sdk 1.x that speaks 1.0 only."""

import asyncio
from dataclasses import dataclass

from a2a.helpers import new_task_from_user_message, new_text_message, new_text_part
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.events import EventQueue
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes, create_rest_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, AgentInterface
from starlette.applications import Starlette

from server_command import Script, main, report


@dataclass
class Executor(AgentExecutor):
    script: Script

    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        assert context.message
        report("prompt", context.get_user_input())
        style, chunks = self.script.style, self.script.chunks
        if style == "message":
            return await event_queue.enqueue_event(new_text_message("".join(chunks)))
        task = new_task_from_user_message(context.message)
        report("task", task.id)
        await event_queue.enqueue_event(task)
        updater = TaskUpdater(event_queue, task.id, task.context_id)
        await updater.start_work()
        for index, chunk in enumerate(chunks):
            if style == "artifact-per-chunk":
                await updater.add_artifact([new_text_part(chunk)])
            else:
                await updater.add_artifact([new_text_part(chunk)], "answer", append=index > 0)
        if style == "raises":
            await asyncio.sleep(0.3)
            raise RuntimeError("the agent broke")
        if style == "endless":
            await asyncio.Event().wait()
        await updater.complete()

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        assert context.task_id and context.context_id
        report("canceled", context.task_id)
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


def application(script: Script, url: str, binding: str = "JSONRPC") -> Starlette:
    card = AgentCard(
        name=script.style,
        description="Gives a fixed answer",
        version="1",
        supported_interfaces=[AgentInterface(url=url, protocol_binding=binding, protocol_version="1.0")],
        capabilities=AgentCapabilities(streaming=script.streams),
        default_input_modes=["text/plain"],
        default_output_modes=["text/plain"],
    )
    handler = DefaultRequestHandler(Executor(script), InMemoryTaskStore(), card)
    routes = create_jsonrpc_routes(handler, "/") if binding == "JSONRPC" else create_rest_routes(handler)
    return Starlette(routes=[*create_agent_card_routes(card), *routes])


if __name__ == "__main__":
    main(application)
