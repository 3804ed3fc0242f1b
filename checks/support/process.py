"""Child processes that see none of the developer's environment and never outlive their check."""

import json
import os
import re
import signal
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, sleep
from typing import Any

Command = Sequence[str | Path]

PATIENCE_SECONDS = 120


@dataclass
class Process:
    handle: subprocess.Popen[bytes]
    folder: Path

    @property
    def stdout(self) -> str:
        return (self.folder / "stdout").read_text("utf-8", "replace")

    @property
    def stderr(self) -> str:
        return (self.folder / "stderr").read_text("utf-8", "replace")

    def json_lines(self) -> list[Any]:
        """The lines of stdout that are complete so far."""
        return [json.loads(line) for line in self.stdout.split("\n")[:-1]]

    def wait_for(self, pattern: str) -> re.Match[str]:
        deadline = monotonic() + PATIENCE_SECONDS
        while True:
            can_still_print = self.handle.poll() is None and monotonic() < deadline
            if match := re.search(pattern, self.stdout) or re.search(pattern, self.stderr):
                return match
            assert can_still_print, self._story(f"did not print {pattern!r}")
            sleep(0.02)

    def finish(self, code: int = 0, seconds: float = PATIENCE_SECONDS) -> str:
        """Waits for this exit code, and gives stdout."""
        with suppress(subprocess.TimeoutExpired):
            self.handle.wait(seconds)
        actual = self.handle.returncode
        assert actual == code, self._story("timed out" if actual is None else f"exited {actual}, not {code}")
        return self.stdout

    def press_ctrl_c(self) -> None:
        os.killpg(self.handle.pid, signal.SIGINT)

    def kill(self) -> bool:
        """Whether it was still running."""
        self.handle.kill()
        return self.handle.wait() == -signal.SIGKILL

    def stop(self) -> None:
        if self.handle.poll() is not None:
            return
        os.killpg(self.handle.pid, signal.SIGTERM)
        try:
            self.handle.wait(10)
        except subprocess.TimeoutExpired:
            os.killpg(self.handle.pid, signal.SIGKILL)
            self.handle.wait()

    def _story(self, what: str) -> str:
        return f"{self.handle.args!r} {what}\n--- stdout\n{self.stdout}\n--- stderr\n{self.stderr}"


@contextmanager
def started(
    command: Command, variables: Mapping[str, str] = {}, stdin: int = subprocess.DEVNULL
) -> Iterator[Process]:
    """Starts a process in an empty folder that is also its home, so that it finds no key."""
    with TemporaryDirectory(prefix="caravan-check-") as name:
        folder = Path(name)
        homes = {"HOME": name, "CARAVAN_HOME": str(folder / "caravan")}
        environment = {"PATH": os.environ["PATH"], **homes, "CARAVAN_OFFLINE": "1", **variables}
        with (folder / "stdout").open("wb") as stdout, (folder / "stderr").open("wb") as stderr:
            handle = subprocess.Popen(
                command,
                env=environment,
                cwd=folder,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
            )
        process = Process(handle, folder)
        try:
            yield process
        finally:
            process.stop()


def run(command: Command, variables: Mapping[str, str] = {}, seconds: float = PATIENCE_SECONDS) -> str:
    with started(command, variables) as process:
        return process.finish(seconds=seconds)


@contextmanager
def serving(command: Command, variables: Mapping[str, str] = {}) -> Iterator[tuple[str, Process]]:
    """Starts a server that says which port it took, and gives its URL."""
    with started(command, variables) as process:
        address = process.wait_for(r"[Ll]istening on (?:http://)?(127\.0\.0\.1:\d+)\s")[1]
        yield f"http://{address}", process


def wait_until(holds: Callable[[], object], seconds: float = 30, pause: float = 0.02) -> None:
    deadline = monotonic() + seconds
    while not holds():
        assert monotonic() < deadline, f"still not so after {seconds} s"
        sleep(pause)
