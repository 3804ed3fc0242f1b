"""Memory, disk and writes stay in proportion under load. The figures come from Linux's /proc."""

import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from time import monotonic

import pytest

from support import rpc
from support.paths import AGENTS, SCRIPTED
from support.process import Process, serving, wait_until
from support.stores import in_sqlite

ROUNDS = 10
ROUND = (["50 USD in EUR"] * 9 + ["What money do I need?"]) * 100
STATES = (["completed"] * 9 + ["input-required"]) * 100


def counter(process: Process, file: str, name: str) -> int:
    [value] = re.findall(rf"^{name}:\s+(\d+)", Path(f"/proc/{process.handle.pid}/{file}").read_text(), re.M)
    return int(value)


@pytest.mark.parametrize("store", ["memory", "sqlite"])
def test_ten_thousand_tasks_level_off_and_expire(store: str, tmp_path: Path) -> None:
    variables = {"CARAVAN_HOME": str(tmp_path), "CARAVAN_TASKS__KEEP_SECONDS": "1"}
    flags = ["--store", "memory"] if store == "memory" else []
    memory, disk = [], []
    with (
        serving([AGENTS["currency"], "--port", "0", *flags], variables) as (url, agent),
        ThreadPoolExecutor(4) as callers,
    ):

        def is_gone(task: str) -> bool:
            return bool(
                rpc.call(url, "tasks/get", id=task).get("error", {}).get("code") == rpc.TASK_NOT_FOUND
            )

        ids = []
        for _ in range(ROUNDS):
            tasks = list(callers.map(lambda text: rpc.send(url, text), ROUND))
            assert [task["status"]["state"] for task in tasks] == STATES
            ids += [task["id"] for task in tasks]
            # So that a round sets the peak, however fast the machine is.
            wait_until(partial(is_gone, ids[-1]), seconds=10, pause=0.1)
            memory.append(counter(agent, "status", "RssAnon"))
            disk.append(sum(file.stat().st_size for file in tmp_path.glob("*.db*")) // 1024)

        assert all(callers.map(is_gone, ids[8::10] + ids[9::10]))
    print(f"\n{store}: KiB of memory {memory}, of disk {disk}")
    # A task takes over 1 KiB, so keeping those of the later half would add over 5,000.
    half = ROUNDS // 2
    assert max(memory[half:]) - max(memory[:half]) < 2000
    assert max(disk[half:]) - max(disk[:half]) < 2000
    assert (min(disk) > 0) == (store == "sqlite")


def stream_into_store(chunks: int, home: Path) -> tuple[int, int]:
    """The bytes that the agent wrote, and those that the store holds. Nobody listens, so no socket counts."""
    file = home / "scripted.db"
    with serving([SCRIPTED, "--port", "0"], {"CARAVAN_HOME": str(home)}) as (url, agent):
        before, began = counter(agent, "io", "wchar"), monotonic()
        task = rpc.send(url, f"{chunks}:1:200", blocking=False)["id"]
        wait_until(lambda: in_sqlite(file, "SELECT state FROM a2a_tasks") == ["completed"])
        written, seconds = counter(agent, "io", "wchar") - before, monotonic() - began

        assert len(rpc.text_of([rpc.get(url, task)])) == chunks * 200
        commits = in_sqlite(file, "SELECT length(entries) FROM a2a_batches")
    print(f"\n{chunks} chunks: {len(commits)} commits of {sum(commits)} bytes, {written} written")
    assert len(commits) <= 3 + 4 * seconds
    return written, sum(commits)


def test_ten_times_the_chunks_write_about_ten_times_the_bytes(tmp_path: Path) -> None:
    few_written, few_stored = stream_into_store(200, tmp_path / "few")
    many_written, many_stored = stream_into_store(2000, tmp_path / "many")

    assert 8 < many_stored / few_stored < 11
    assert 3 < many_written / few_written < 20
