"""An MCP server on the official package. Lockers open with codes that only it knows: CODE, or else random.

Each call is appended to the file that LEDGER names. With `http`, it listens on PORT and wants TOKEN.
"""

import json
import os
import secrets
import socket
import sys
from pathlib import Path

import anyio
import uvicorn
from mcp.server.mcpserver import Image, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

LEDGER = Path(os.environ["LEDGER"])

server = MCPServer("lockers")


def record(tool: str, **facts: object) -> None:
    with LEDGER.open("a") as ledger:
        print(json.dumps({"tool": tool, "pid": os.getpid(), **facts}), file=ledger)


@server.tool()
def locker_code(city: str) -> str:
    """Gives the code of the luggage locker in a city."""
    if city == "Atlantis":
        raise ToolError("there are no lockers in Atlantis")
    code = os.environ.get("CODE") or str(1000 + secrets.randbelow(9000))
    record("locker_code", city=city, code=code)
    return code


@server.tool()
def variables() -> str:
    """Names the variables of this process."""
    return " ".join(sorted(os.environ))


@server.tool()
def photo() -> Image:
    """Shows a locker."""
    return Image(data=b"\x89PNG", format="png")


@server.tool()
async def wait() -> str:
    """Waits until the file `go` is beside the ledger."""
    record("wait")
    try:
        while not LEDGER.with_name("go").exists():
            await anyio.sleep(0.02)
    except anyio.get_cancelled_exc_class():
        record("wait was cancelled")
        raise
    return "waited"


@server.tool()
def crash() -> str:
    """Ends this process."""
    record("crash")
    os._exit(1)


def guarded(application: ASGIApp) -> ASGIApp:
    wanted = {(b"authorization", f"Bearer {os.environ['TOKEN']}".encode()), (b"x-station", b"north")}

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        is_let_in = scope["type"] != "http" or wanted <= set(scope["headers"])
        await (application if is_let_in else Response(status_code=401))(scope, receive, send)

    return guard


if sys.argv[1:] == ["http"]:
    listener = socket.create_server(("127.0.0.1", int(os.environ["PORT"])))
    print(f"lockers is listening on http://127.0.0.1:{listener.getsockname()[1]}", file=sys.stderr)
    application = guarded(server.streamable_http_app())
    uvicorn.Server(uvicorn.Config(application, log_level="warning", timeout_graceful_shutdown=1)).run(
        [listener]
    )
else:
    server.run()
