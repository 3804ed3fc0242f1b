"""What the stores hold, read with SQL and not through the product."""

import json
import sqlite3
import subprocess
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from time import monotonic, sleep
from typing import Any

from support.model import Step, mark_in

# Each task with its first batch, which holds the request.
_OPENINGS = "a2a_tasks JOIN a2a_batches b ON task_id = id AND b.version = 0"


@dataclass
class Stores:
    # Gives the first column of each row.
    select: Callable[[str], list[str]]

    def working(self) -> list[str]:
        return self.select("SELECT agent || ' ' || id FROM a2a_tasks WHERE state IN ('submitted', 'working')")

    def tasks_by_run_and_agent(self) -> Counter[tuple[str, str]]:
        rows = self.select(f"SELECT agent || ' ' || entries FROM {_OPENINGS} WHERE agent <> 'caravan'")
        return Counter((mark_in(row), row.split()[0]) for row in rows)

    def has(self, step: Step) -> bool:
        tasks = f"SELECT id FROM {_OPENINGS} WHERE agent = '{step.agent}' AND entries LIKE '%{step.mark}%'"
        batches = self.select(f"SELECT entries FROM a2a_batches WHERE task_id IN ({tasks})")
        entries = (entry for batch in batches for entry in json.loads(batch) if isinstance(entry, dict))
        return any(entry.get("step", {}).get("key") == step.key for entry in entries)


def in_sqlite(path: Path, query: str) -> list[Any]:
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, timeout=30)) as database:
        return [row[0] for row in database.execute(query)]


def sqlite_stores(home: Path) -> Stores:
    return Stores(lambda query: [row for path in home.glob("*.db") for row in in_sqlite(path, query)])


def postgres_stores(container: str) -> Stores:
    def select(query: str) -> list[str]:
        """Outwaits a restart."""
        deadline = monotonic() + 30
        command = ["docker", "exec", container, "psql", "--username=caravan", "-At", "--command", query]
        while (done := subprocess.run(command, capture_output=True, encoding="utf-8")).returncode:
            assert monotonic() < deadline, done.stderr
            sleep(0.2)
        return done.stdout.split("\n")[:-1]

    return Stores(select)
