"""The official Python SDKs, each in its own environment, running the peers in checks/sdk."""

import json
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from support.paths import CHECKS, INSTALLED
from support.process import Process, run, serving, started


@dataclass
class Sdk:
    version: str
    client: str
    server: str

    def call(self, url: str, action: str, **options: str) -> list[dict[str, Any]]:
        """The events that the client saw."""
        return [json.loads(line) for line in run(self._client(url, action, options)).splitlines()]

    def start_call(self, url: str, action: str, **options: str) -> AbstractContextManager[Process]:
        return started(self._client(url, action, options))

    def serve(self, style: str, chunks: list[str]) -> AbstractContextManager[tuple[str, Process]]:
        return serving([*self._python(self.server), style, *chunks])

    def _client(self, url: str, action: str, options: dict[str, str]) -> list[str | Path]:
        return [*self._python(self.client), url, action, *(f"--{key}={it}" for key, it in options.items())]

    def _python(self, script: str) -> list[str | Path]:
        return [INSTALLED / f"a2a-sdk-{self.version}/bin/python", CHECKS / "sdk" / script]


SDKS = [
    Sdk("0.2.16", "client_v02.py", "server_v0.py"),
    Sdk("0.3.26", "client_v03.py", "server_v0.py"),
    Sdk("1.4.1", "client_v1.py", "server_v1.py"),
]
