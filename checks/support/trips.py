"""Runs of `caravan` side by side, resumed until they are done, and what must hold for them afterwards."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from signal import SIGKILL
from typing import Any

from support.model import Call, Model, Step, mark_in, marked_prompt
from support.paths import AGENTS, CARAVAN
from support.process import PATIENCE_SECONDS, Process, run, started, wait_until
from support.report import assert_trip
from support.stores import Stores

# The planner chooses places, and each agent advises.
CALLS_PER_RUN = 1 + len(AGENTS)
MOST_RESUMES = 3


@dataclass
class Trips:
    variables: Mapping[str, str]
    model: Model
    stores: Stores
    figures: Counter[str] = field(default_factory=Counter)
    underway: dict[str, Process] = field(default_factory=dict)
    # What `caravan` said when it ended in failure without being killed.
    errors: list[str] = field(default_factory=list)
    _marks: list[str] = field(default_factory=list)
    _undisturbed: list[Any] = field(default_factory=list)
    _running: ExitStack = field(default_factory=ExitStack)

    def __post_init__(self) -> None:
        self.model.is_stored = self.stores.has
        with self.wave(1):
            pass
        assert [call.end for call in self.model.ledger] == ["finished"] * CALLS_PER_RUN
        assert all("take it easy" in text for text, _ in self._undisturbed)
        self.figures.clear()

    @contextmanager
    def wave(self, size: int) -> Iterator[None]:
        """Starts runs for the block to disturb, and then sees each one to its end."""
        with self._running:
            for _ in range(size):
                prompt = marked_prompt(len(self._marks))
                self._marks.append(mark_in(prompt))
                self._start(prompt, prompt)
            yield
            for resumes in range(MOST_RESUMES + 1):
                for process in self.underway.values():
                    process.handle.wait(PATIENCE_SECONDS)
                assert resumes < MOST_RESUMES or all(it.finish() for it in self.underway.values())
                self.resume_those_that_ended()
        self.figures["runs"] += size

    def resume_those_that_ended(self) -> None:
        broken = []
        for prompt, process in list(self.underway.items()):
            if process.handle.poll() == 0:
                self._assert_whole(json.loads(self.underway.pop(prompt).stdout))
            elif process.handle.returncode is not None:
                broken.append(prompt)
                if process.handle.returncode != -SIGKILL:
                    self.errors.append(process.stderr)
        stored = json.loads(run([CARAVAN, "runs", "--json"], self.variables)) if broken else []
        for prompt in broken:
            ids = [it["run"] for it in stored if it["prompt"] == prompt]
            self.figures["resumes" if ids else "started again, as nothing was stored yet"] += 1
            self._start(prompt, *(["resume", *ids] if ids else [prompt]))

    def audit(self) -> Counter[str]:
        """Asserts that nothing is left over or was paid for twice, and says why each repeat was made."""
        wait_until(lambda: all(call.end != "open" for call in self.model.ledger))
        assert self.stores.working() == []
        one_each = Counter((mark, agent) for mark in self._marks for agent in AGENTS)
        assert self.stores.tasks_by_run_and_agent() == one_each
        assert [call for call in self.model.ledger if call.was_stored] == []

        figures, latest = self.figures.copy(), dict[Step, Call]()
        for call in self.model.ledger[CALLS_PER_RUN:]:
            figures["model calls"] += 1
            if earlier := latest.get(call.step):
                figures["repeats"] += 1
                why = "of a cut call" if earlier.end == "cut" else "of a call sent whole but not stored"
                figures[f"repeats {why}"] += 1
            latest[call.step] = call
        assert len(latest) == CALLS_PER_RUN * figures["runs"]
        # Otherwise `was_stored` could be false for want of looking in the right place.
        assert all(self.stores.has(step) for step in list(latest)[-CALLS_PER_RUN:])
        return figures

    def _start(self, prompt: str, *arguments: str) -> None:
        command = started([CARAVAN, *arguments, "--json"], self.variables)
        self.underway[prompt] = self._running.enter_context(command)

    def _assert_whole(self, report: Any) -> None:
        assert_trip(report, country="PT", currency="EUR")
        answers = json.dumps([(step["text"], step["data"]) for step in report["steps"]])
        unmarked = json.loads(answers.replace(mark_in(report["prompt"]), "MARK"))
        self._undisturbed = self._undisturbed or unmarked
        assert unmarked == self._undisturbed


def url_variables(urls: Mapping[str, str]) -> dict[str, str]:
    return {f"CARAVAN_AGENTS__{agent.upper()}__URL": url for agent, url in urls.items()}
