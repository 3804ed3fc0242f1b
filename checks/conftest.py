"""The outside parts, each started only if a selected check needs it."""

import signal
from collections.abc import Iterator
from contextlib import ExitStack

import pytest
from playwright.sync_api import Browser

pytest.register_assert_rewrite("support")

from support.browser import running_chromium  # noqa: E402
from support.compose import Project, docker, fresh_project, stand_in_image  # noqa: E402
from support.model import Model, serving_model  # noqa: E402
from support.ollama import serving_ollama  # noqa: E402
from support.paths import AGENTS, CARAVAN, ROOT  # noqa: E402
from support.postgres import Postgres, serving_postgres  # noqa: E402
from support.sdk import SDKS, Sdk  # noqa: E402

FULL_BUILD_SECONDS = 3600


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--full-image", action="store_true", help="compile the image from source")
    parser.addoption("--chaos-runs", type=int, default=80, help="runs in all chaos scenarios together")
    parser.addoption("--chaos-seed", type=int, default=1, help="chooses the kills' moments and victims")


def pytest_configure() -> None:
    # So that a run that is told to stop still stops its servers and containers.
    signal.signal(signal.SIGTERM, signal.default_int_handler)


@pytest.fixture(params=SDKS, ids=lambda sdk: sdk.version)
def sdk(request: pytest.FixtureRequest) -> Sdk:
    chosen: Sdk = request.param
    return chosen


@pytest.fixture
def model() -> Iterator[Model]:
    with serving_model() as model:
        yield model


@pytest.fixture
def postgres() -> Iterator[Postgres]:
    with serving_postgres() as postgres:
        yield postgres


# Playwright runs an event loop for as long as it is open, which other modules' checks must not meet.
@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with running_chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def ollama() -> Iterator[str]:
    with serving_ollama() as url:
        yield url


@pytest.fixture(scope="session")
def image(request: pytest.FixtureRequest) -> Iterator[str]:
    """The image that a first `docker compose up` builds."""
    with ExitStack() as cleanup:
        debian = stand_in_image("debian")
        if request.config.getoption("--full-image"):
            bases = {"RUST_IMAGE": stand_in_image("rust")}
        else:
            binaries = stand_in_image("binaries", CARAVAN, *AGENTS.values())
            cleanup.callback(docker, "rmi", binaries)
            bases = {"RUST_IMAGE": debian, "BINARIES": binaries}
        project = cleanup.enter_context(fresh_project())
        project.override(
            {"planner": {"build": {"context": str(ROOT), "args": {"RUNTIME_IMAGE": debian, **bases}}}}
        )
        with project.start("up", "--no-start") as build:
            print(f"\nThe build's progress is in {build.folder / 'stdout'}")
            build.finish(seconds=FULL_BUILD_SECONDS)
        yield project.name


@pytest.fixture
def project(image: str) -> Iterator[Project]:
    with fresh_project(image) as project:
        yield project
