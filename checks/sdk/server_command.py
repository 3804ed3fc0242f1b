"""The command line that the SDK servers share. They report what they receive as JSON lines."""

import argparse
import json
import socket
import sys
from collections.abc import Callable
from dataclasses import dataclass

import uvicorn
from starlette.applications import Starlette

STYLES = ["chunks", "artifact-per-chunk", "no-streaming", "message", "endless", "raises"]


@dataclass
class Script:
    """How a server answers."""

    style: str
    chunks: list[str]

    @property
    def streams(self) -> bool:
        return self.style != "no-streaming"


def report(what: str, value: object) -> None:
    print(json.dumps({what: value}), flush=True)


def main(application: Callable[[Script, str], Starlette]) -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("style", choices=STYLES)
    parser.add_argument("chunks", nargs="+")
    script = Script(**vars(parser.parse_args()))
    serve(script.style, lambda url: application(script, url))


def serve(name: str, application: Callable[[str], Starlette]) -> None:
    listener = socket.create_server(("127.0.0.1", 0))
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    config = uvicorn.Config(application(f"{url}/"), log_level="warning", timeout_graceful_shutdown=1)
    print(f"{name} is listening on {url}", file=sys.stderr)
    uvicorn.Server(config).run([listener])
