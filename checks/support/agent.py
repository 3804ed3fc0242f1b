"""An agent's binary that can be ended and started again on the same port."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from support.process import serving


class Agent:
    def __init__(self, program: Path, variables: Mapping[str, str], running: ExitStack) -> None:
        self._program, self._variables, self._running = program, variables, running
        self.url, self.process = running.enter_context(serving([program, "--port", "0"], variables))

    def start_again(self) -> None:
        self._running.close()
        command: list[str | Path] = [self._program, "--port", self.url.rpartition(":")[2]]
        _, self.process = self._running.enter_context(serving(command, self._variables))


@contextmanager
def serving_agent(program: Path, variables: Mapping[str, str]) -> Iterator[Agent]:
    with ExitStack() as running:
        yield Agent(program, variables, running)
