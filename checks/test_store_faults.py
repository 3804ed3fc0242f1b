"""A store that really fails gives one clear line, and what it held is whole afterwards."""

import json
import os
import re
import sqlite3
import subprocess
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pytest

from support import rpc
from support.agent import serving_agent
from support.model import Model, marked_prompt
from support.paths import AGENTS, CARAVAN
from support.postgres import Postgres
from support.process import Process, run, started, wait_until
from support.report import run_caravan
from support.stores import Stores, in_sqlite, postgres_stores, sqlite_stores
from support.trips import Trips

FULL = "its disk (is full|has room)"
LOCKED = "is locked by another program"
DAMAGED = "is damaged"
DOWN = "cannot be reached"
TRIP = "3 days in Lisbon"


@pytest.fixture
def small_disk(tmp_path: Path) -> Iterator[Path]:
    sudo = ["sudo"] if os.getuid() else []
    options = f"size=8m,mode=700,uid={os.getuid()}"
    subprocess.run([*sudo, "mount", "-t", "tmpfs", "-o", options, "tmpfs", str(tmp_path)], check=True)
    yield tmp_path
    subprocess.run([*sudo, "umount", "--lazy", str(tmp_path)], check=True)


def fill(disk: Path) -> Path:
    with suppress(OSError), (disk / "ballast").open("wb", buffering=0) as ballast:
        for _ in range(4096):
            ballast.write(bytes(4096))
    assert os.statvfs(disk).f_bavail == 0
    return disk / "ballast"


def assert_fails_with(process: Process, cause: str) -> None:
    process.finish(code=1, seconds=90)
    # Indented lines are progress notes, such as that the run is waiting for the store.
    progress = ("  ", "[planner · ", "[language · ", "To go on from here: ")
    said = "\n".join(line for line in process.stderr.splitlines() if not line.startswith(progress))
    assert re.fullmatch(f"error: .*{cause}.*", said), process.stderr


def assert_neither_starts(variables: Mapping[str, str], cause: str) -> None:
    with (
        started([CARAVAN, TRIP], variables) as caravan,
        started([AGENTS["currency"], "--port", "0"], variables) as agent,
    ):
        assert_fails_with(caravan, cause)
        assert_fails_with(agent, cause)


def assert_refuses_work(url: str, cause: str) -> None:
    error = rpc.call(url, "message/send", message=rpc.message(marked_prompt(99)))["error"]["message"]
    assert re.search(cause, error) and "\n" not in error, error


def shown(report: dict[str, object], variables: Mapping[str, str]) -> object:
    return json.loads(run([CARAVAN, "show", str(report["run"]), "--json"], variables))


@contextmanager
def failing_in_mid_run(
    variables: dict[str, str], model: Model, stores: Stores
) -> Iterator[Callable[[str], None]]:
    """Holds a run in its second step. The block breaks the store, names the cause to expect, and mends it."""
    trips = Trips(variables | model.variables(), model, stores)
    with serving_agent(AGENTS["currency"], variables) as agent:
        model.stalls = "language"
        with trips.wave(1):
            wait_until(model.stalled)

            def expect(cause: str) -> None:
                model.stalls = None
                assert_refuses_work(agent.url, cause)
                [caravan] = trips.underway.values()
                assert_fails_with(caravan, cause)

            yield expect
        figures = trips.audit()
        assert figures["resumes"] == 1
        assert figures["repeats"] <= 1
        assert rpc.send(agent.url, TRIP)["status"]["state"] == "completed"


def in_one_file(folder: Path) -> dict[str, str]:
    return {"CARAVAN_STORE": f"sqlite:{folder}/shared.db"}


def test_a_disk_that_is_full_at_the_start(small_disk: Path) -> None:
    variables = in_one_file(small_disk)
    before = run_caravan(TRIP, variables=variables)
    ballast = fill(small_disk)

    assert_neither_starts(variables, FULL)

    ballast.unlink()
    assert shown(before, variables) == before
    assert in_sqlite(small_disk / "shared.db", "PRAGMA integrity_check") == ["ok"]


def test_a_disk_that_fills_in_mid_run(small_disk: Path, model: Model) -> None:
    with failing_in_mid_run(in_one_file(small_disk), model, sqlite_stores(small_disk)) as expect:
        ballast = fill(small_disk)
        expect(FULL)
        ballast.unlink()

    assert in_sqlite(small_disk / "shared.db", "PRAGMA integrity_check") == ["ok"]


def test_a_file_that_is_locked_at_the_start(tmp_path: Path) -> None:
    variables = in_one_file(tmp_path)
    before = run_caravan(TRIP, variables=variables)

    with closing(sqlite3.connect(tmp_path / "shared.db")) as other_program:
        other_program.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        assert_neither_starts(variables, LOCKED)

    assert shown(before, variables) == before


def test_a_file_that_is_locked_in_mid_run(tmp_path: Path, model: Model) -> None:
    with (
        failing_in_mid_run(in_one_file(tmp_path), model, sqlite_stores(tmp_path)) as expect,
        closing(sqlite3.connect(tmp_path / "shared.db")) as other_program,
    ):
        other_program.execute("BEGIN EXCLUSIVE")
        expect(LOCKED)


@pytest.mark.parametrize("damage", ["header", "pages", "truncated"])
def test_a_damaged_file_is_left_as_it_is(tmp_path: Path, damage: str) -> None:
    variables, file = in_one_file(tmp_path), tmp_path / "shared.db"
    before = run_caravan(TRIP, variables=variables)
    whole = file.read_bytes()
    damaged = {
        "header": b"?" * 100 + whole[100:],
        "pages": whole[:4096].ljust(len(whole), b"?"),
        "truncated": whole[: len(whole) // 2],
    }[damage]
    file.write_bytes(damaged)

    assert_neither_starts(variables, DAMAGED)

    assert file.read_bytes() == damaged
    file.write_bytes(whole)
    assert shown(before, variables) == before


def test_a_database_that_is_down_at_the_start(postgres: Postgres) -> None:
    variables = {"CARAVAN_STORE": postgres.url}
    before = run_caravan(TRIP, variables=variables)
    postgres.crash()

    assert_neither_starts(variables, f"postgres://127.0.0.1:{postgres.port}/caravan {DOWN}")

    postgres.start()
    assert shown(before, variables) == before


def test_a_database_that_goes_down_in_mid_run(postgres: Postgres, model: Model) -> None:
    variables = {"CARAVAN_STORE": postgres.url, "CARAVAN_TASKS__LEASE_SECONDS": "2"}
    with failing_in_mid_run(variables, model, postgres_stores(postgres.container)) as expect:
        postgres.crash()
        expect(DOWN)
        postgres.start()
