"""The repository's compose file as a project of its own, away from the developer's `.env` and containers."""

import json
import shutil
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import ProxyHandler, build_opener
from uuid import uuid4

from support.model import Model, serving_model
from support.paths import AGENTS, CHECKS, INSTALLED, ROOT
from support.process import PATIENCE_SECONDS, Process, started

FREE_PORTS = {f"CARAVAN_{name.upper()}_PORT": "0" for name in ["serve", *AGENTS]}
# The services that `up` starts.
PORTS = dict(zip(["caravan", *AGENTS], range(10000, 10005), strict=True))
# The name of a container that is down would be looked up outside the machine.
NO_LOOKUPS = {"dns": ["127.0.0.1"]}
# Containers reach the model through its socket, so it listens on no interface of the host.
RELAY = """
listen model
    bind :8000
    timeout connect 5s
    timeout client 5m
    timeout server 5m
    server host /model/socket
"""


@dataclass
class Project:
    name: str
    folder: Path
    engine: str
    # With none, compose finds `docker-compose.yml` and its override.
    files: list[str] = field(default_factory=list)
    program: tuple[str, ...] = ("docker", "compose")

    def start(
        self, *arguments: str, shell: Mapping[str, str] = FREE_PORTS, stdin: int = subprocess.DEVNULL
    ) -> AbstractContextManager[Process]:
        command = [*self.program, "--project-name", self.name, "--project-directory", str(self.folder)]
        command += [f"--file={self.folder / name}" for name in self.files]
        return started([*command, *arguments], {**self.docker_variables(), **shell}, stdin)

    def docker_variables(self) -> dict[str, str]:
        return {"DOCKER_HOST": self.engine, "DOCKER_CONFIG": str(self.folder / "docker")}

    def compose(
        self, *arguments: str, shell: Mapping[str, str] = FREE_PORTS, seconds: int = PATIENCE_SECONDS
    ) -> str:
        with self.start(*arguments, shell=shell) as process:
            return process.finish(seconds=seconds)

    def override(self, services: dict[str, Any]) -> None:
        (self.folder / "docker-compose.override.yml").write_text(json.dumps({"services": services}))

    def write_env(self, *uncommented: str, **filled_in: str) -> None:
        """Copies `.env.example` to `.env` and edits it as a user would. Each edit must find its line."""
        lines = (ROOT / ".env.example").read_text().splitlines()
        for start in uncommented:
            [index] = (index for index, line in enumerate(lines) if line.startswith(f"#{start}"))
            lines[index] = lines[index].removeprefix("#")
        for name, value in filled_in.items():
            matching = (index for index, line in enumerate(lines) if line.lstrip("#").startswith(f"{name}="))
            lines[next(matching)] = f"{name}={value}"
        (self.folder / ".env").write_text("\n".join(lines) + "\n")

    def containers(self) -> dict[str, Any]:
        """What the engine knows of each service's container."""
        ids = self.compose("ps", "--all", "--quiet").split()
        details = json.loads(docker("inspect", *ids)) if ids else []
        return {it["Config"]["Labels"]["com.docker.compose.service"]: it for it in details}

    def orchestrator(self, *arguments: str, code: int = 0) -> Any:
        """What the command line prints with `--json`."""
        with self.start("run", "--rm", "orchestrator", *arguments, "--json") as run:
            return json.loads(run.finish(code))

    def server_url(self) -> str:
        return self.urls_from_host(["caravan"])["caravan"]

    def urls_from_host(self, services: Iterable[str] = AGENTS) -> dict[str, str]:
        containers = self.containers()
        ports = {agent: containers[agent]["NetworkSettings"]["Ports"].values() for agent in services}
        return {agent: f"http://127.0.0.1:{bound[0]['HostPort']}" for agent, [bound] in ports.items()}

    def backends(self) -> dict[str, str]:
        """The model that each agent's card names."""
        cards = {agent: card_at(url) for agent, url in self.urls_from_host().items()}
        return {
            agent: it["capabilities"]["extensions"][0]["params"]["backend"] for agent, it in cards.items()
        }


@contextmanager
def fresh_project(image: str | None = None) -> Iterator[Project]:
    """A project with no `.env`. Given an image, it uses that one instead of building."""
    with TemporaryDirectory(prefix="caravan-check-") as name:
        engine = docker("context", "inspect", "--format", "{{.Endpoints.docker.Host}}")
        project = Project(f"caravan-check-{uuid4().hex[:8]}", Path(name), engine)
        shutil.copytree(ROOT / "config", project.folder / "config")
        for file in ("docker-compose.yml", "docker-compose.replicas.yml"):
            shutil.copy(ROOT / file, project.folder / file)
        plugins = project.folder / "docker/cli-plugins"
        plugins.mkdir(parents=True)
        for plugin in ("docker-compose", "docker-buildx"):
            (plugins / plugin).symlink_to(INSTALLED / "compose/bin" / plugin)
        if image:
            docker("tag", image, project.name)
        try:
            yield project
        finally:
            project.compose("--profile", "*", "down", "--volumes", "--remove-orphans")
            if docker("images", "--quiet", project.name):
                docker("rmi", project.name)


@contextmanager
def relayed_model() -> Iterator[tuple[Model, dict[str, Any]]]:
    """The stand-in model, and the service through which containers reach it."""
    with (
        TemporaryDirectory(prefix="caravan-check-") as folder,
        serving_model(Path(folder, "socket")) as model,
    ):
        model.url = "http://model:8000"
        Path(folder, "relay.cfg").write_text(RELAY)
        mounts = [
            f"{folder}/socket:/model/socket",
            f"{folder}/relay.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro",
        ]
        yield model, {"model": {"image": stand_in_image("haproxy"), "volumes": mounts}}


def docker(*arguments: str) -> str:
    return subprocess.check_output(["docker", *arguments], text=True).strip()


def stand_in_image(*arguments: str | Path) -> str:
    return subprocess.check_output([CHECKS / "stand-in-image", *arguments], text=True).strip()


def card_at(url: str) -> Any:
    with build_opener(ProxyHandler({})).open(f"{url}/.well-known/agent-card.json", timeout=10) as response:
        return json.load(response)
