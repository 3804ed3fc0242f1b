"""Debian's PostgreSQL in a container, on a loopback port that it keeps across restarts."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from secrets import token_hex

from support.compose import docker, stand_in_image
from support.stores import postgres_stores


@dataclass
class Postgres:
    container: str
    password: str
    port: int

    @property
    def url(self) -> str:
        return f"postgres://caravan:{self.password}@127.0.0.1:{self.port}/caravan"

    def start(self) -> None:
        docker("start", self.container)
        assert postgres_stores(self.container).select("SELECT 1") == ["1"]

    def crash(self) -> None:
        docker("kill", self.container)


@contextmanager
def serving_postgres() -> Iterator[Postgres]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    password = token_hex()
    account = ["--env=POSTGRES_USER=caravan", f"--env=POSTGRES_PASSWORD={password}"]
    container = docker("create", *account, f"--publish=127.0.0.1:{port}:5432", stand_in_image("postgres"))
    try:
        postgres = Postgres(container, password, port)
        postgres.start()
        yield postgres
    finally:
        docker("rm", "--force", "--volumes", container)
