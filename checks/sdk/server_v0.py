"""An agent on a2a-sdk 0.2 or 0.3, whose server APIs agree."""

import asyncio
from dataclasses import dataclass

from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.apps import A2AStarletteApplication
from a2a.server.events import EventQueue
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, Part, TextPart
from a2a.utils import new_agent_text_message, new_task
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
            return await event_queue.enqueue_event(new_agent_text_message("".join(chunks)))
        task = new_task(context.message)
        report("task", task.id)
        updater = TaskUpdater(event_queue, task.id, task.context_id)
        if style == "artifact-per-chunk":
            # As tutorials do it: no opening task, and an empty chunk at the end.
            for chunk in [*chunks, ""]:
                await updater.add_artifact([Part(TextPart(text=chunk))])
        else:
            await event_queue.enqueue_event(task)
            await updater.start_work()
            for index, chunk in enumerate(chunks):
                await updater.add_artifact([Part(TextPart(text=chunk))], "answer", append=index > 0)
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


def application(script: Script, url: str) -> Starlette:
    card = AgentCard(
        name=script.style,
        description="Gives a fixed answer",
        version="1",
        url=url,
        capabilities=AgentCapabilities(streaming=script.streams),
        default_input_modes=["text"],
        default_output_modes=["text"],
        skills=[],
    )
    return A2AStarletteApplication(card, DefaultRequestHandler(Executor(script), InMemoryTaskStore())).build()


if __name__ == "__main__":
    main(application)
