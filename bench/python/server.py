"""The scripted agent on a2a-sdk. With an argument, it keeps its tasks in that SQLite file."""

import asyncio
import socket
import sys
from typing import Any

import uvicorn
from a2a.helpers import new_task_from_user_message, new_text_part
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.events import EventQueue
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore, TaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, AgentInterface
from starlette.applications import Starlette


class Scripted(AgentExecutor):
    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        assert context.message
        script = context.get_user_input().rstrip().splitlines()[-1].strip()
        task = new_task_from_user_message(context.message)
        await event_queue.enqueue_event(task)
        updater = TaskUpdater(event_queue, task.id, task.context_id)
        await updater.start_work()
        if script == "sleep":
            await asyncio.sleep(60)
        else:
            await stream(updater, *map(int, script.split(":")))
        await updater.complete()

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        assert context.task_id and context.context_id
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


async def stream(updater: TaskUpdater, chunks: int, pause_ms: int = 0, size: int = 0) -> None:
    for number in range(chunks):
        if number and pause_ms:
            await asyncio.sleep(pause_ms / 1000)
        part = new_text_part(f"chunk-{number:09} ".ljust(size))
        await updater.add_artifact([part], "answer", append=number > 0, last_chunk=number + 1 == chunks)


def sqlite_store(file: str) -> TaskStore:
    from a2a.server.tasks import DatabaseTaskStore
    from sqlalchemy import event
    from sqlalchemy.ext.asyncio import create_async_engine

    def set_durability(connection: Any, _: object) -> None:
        cursor = connection.cursor()
        cursor.execute("PRAGMA journal_mode = WAL")
        cursor.execute("PRAGMA synchronous = NORMAL")
        cursor.close()

    # With more connections, writers spend their time waiting for each other's lock.
    engine = create_async_engine(f"sqlite+aiosqlite:///{file}", pool_size=1, max_overflow=0)
    event.listen(engine.sync_engine, "connect", set_durability)
    return DatabaseTaskStore(engine)


def main() -> None:
    listener = socket.create_server(("127.0.0.1", 0), backlog=4096)
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    card = AgentCard(
        name="scripted",
        description="Streams numbered chunks",
        version="1",
        supported_interfaces=[AgentInterface(url=url, protocol_binding="JSONRPC", protocol_version="1.0")],
        capabilities=AgentCapabilities(streaming=True),
        default_input_modes=["text/plain"],
        default_output_modes=["text/plain"],
    )
    store = sqlite_store(sys.argv[1]) if sys.argv[1:] else InMemoryTaskStore(use_copying=False)
    handler = DefaultRequestHandler(Scripted(), store, card)
    app = Starlette(routes=[*create_jsonrpc_routes(handler, "/"), *create_agent_card_routes(card)])
    config = uvicorn.Config(
        app,
        loop="uvloop",
        http="httptools",
        ws="none",
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        timeout_keep_alive=600,
        backlog=4096,
    )
    print(f"listening on {url}", flush=True)
    uvicorn.Server(config).run([listener])


if __name__ == "__main__":
    main()
