"""The MCP server in checks/sdk, and the settings of an agent that uses it."""

import json
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from support.paths import CHECKS, INSTALLED
from support.process import Process, serving

TOKEN = "token-of-the-lockers"

_PYTHON, _SCRIPT = str(INSTALLED / "mcp/bin/python"), str(CHECKS / "sdk/mcp_server.py")
_CLERK = """
[agents.clerk]
prompt = "You tell travellers the code of their locker."
description = "Knows the luggage lockers"
tags = ["luggage"]
"""


@dataclass
class Lockers:
    folder: Path

    @property
    def ledger(self) -> Path:
        return self.folder / "ledger"

    def calls(self, tool: str) -> list[Any]:
        lines = self.ledger.read_text().split("\n")[:-1] if self.ledger.exists() else []
        return [call for call in map(json.loads, lines) if call["tool"] == tool]

    def stop_waiting(self) -> None:
        (self.folder / "go").touch()

    def serve(self, port: str = "0") -> AbstractContextManager[tuple[str, Process]]:
        return serving([_PYTHON, _SCRIPT, "http"], {"LEDGER": str(self.ledger), "TOKEN": TOKEN, "PORT": port})

    def over_stdio(self, first: str = "true") -> str:
        """`first` is a shell command to run before the server."""
        arguments = json.dumps(["-c", f'{first}; exec "$@"', "sh", _PYTHON, _SCRIPT])
        return f'command = "sh"\nargs = {arguments}\nenv = {{ LEDGER = "{self.ledger}" }}\n'

    def settings(self, server: str, tools: Sequence[str] = ("lockers",), more: str = "") -> str:
        """The flag for a file that declares the agent `clerk`."""
        path = self.folder / "settings.toml"
        path.write_text(f"[mcp.lockers]\n{server}{_CLERK}tools = {json.dumps(tools)}\n{more}")
        return f"--config={path}"


def over_http(url: str, token: str = TOKEN) -> str:
    return f'url = "{url}/mcp"\ntoken = "{token}"\nheaders = {{ X-Station = "north" }}\n'
