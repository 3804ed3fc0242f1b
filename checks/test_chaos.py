"""SIGKILL at random moments loses nothing, and repeats no model call whose result was stored."""

import re
from contextlib import ExitStack
from pathlib import Path
from random import Random
from time import sleep

import pytest

from support.agent import Agent, serving_agent
from support.model import Model
from support.paths import AGENTS
from support.process import wait_until
from support.stores import sqlite_stores
from support.trips import CALLS_PER_RUN, Trips, url_variables

# Who is killed. With `bundled`, the agents run inside the orchestrator.
SCENARIOS = ["orchestrator", "agents", "both", "bundled"]
SIDE_BY_SIDE = 10
AGENT_IS_DOWN = "error: .*(cannot reach|lost the connection to) http"


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_runs_outlive_kills(scenario: str, model: Model, tmp_path: Path, pytestconfig: pytest.Config) -> None:
    seed = pytestconfig.getoption("--chaos-seed")
    random = Random(f"{seed} {scenario}")
    variables = {"CARAVAN_HOME": str(tmp_path), **model.variables()}
    with ExitStack() as running:
        programs = {} if scenario == "bundled" else AGENTS
        agents = {name: running.enter_context(serving_agent(it, variables)) for name, it in programs.items()}
        urls = url_variables({name: agent.url for name, agent in agents.items()})
        trips = Trips(variables | urls, model, sqlite_stores(tmp_path))

        while trips.figures["runs"] < pytestconfig.getoption("--chaos-runs") / len(SCENARIOS):
            calls_before = len(model.ledger)
            with trips.wave(SIDE_BY_SIDE):
                # Moments count model calls, so they cover a run on a machine of any speed. Zero is its start.
                moments = random.choices(range(SIDE_BY_SIDE * CALLS_PER_RUN), k=random.randint(1, 2))
                for moment in sorted(moments):
                    wait_for_calls(trips, calls_before + moment)
                    sleep(random.uniform(0, 1.2 * model.chunks * model.pause))
                    kill(scenario, trips, agents, random)
                    trips.resume_those_that_ended()

        figures = trips.audit()
    print(f"\n{scenario}, seed {seed}: {dict(figures)}, {len(trips.errors)} failed and went on")
    # A resume must not cover up any failure but that of an agent which was down.
    assert [error for error in trips.errors if not re.search(AGENT_IS_DOWN, error)] == []
    if scenario == "orchestrator":
        assert figures["resumes"] > 0
        assert figures["repeats"] == 0
    else:
        assert figures["repeats of a cut call"] > 0, "no kill hit a model call"


def wait_for_calls(trips: Trips, count: int) -> None:
    def has_come() -> bool:
        trips.resume_those_that_ended()
        return len(trips.model.ledger) >= count

    wait_until(has_come, seconds=60, pause=0.005)


def kill(scenario: str, trips: Trips, agents: dict[str, Agent], random: Random) -> None:
    """Of the agents, the one that called the model last dies, and each other one with a chance of a third."""
    busy = trips.model.ledger[-1].step.agent
    unlucky = [agent for name, agent in agents.items() if random.random() < 1 / 3 or name == busy]
    victims = [] if scenario == "orchestrator" else unlucky
    for agent in victims:
        assert agent.process.kill(), agent.process.stderr
        trips.figures["agents killed"] += 1
    if scenario != "agents":
        trips.figures["orchestrators killed"] += sum(process.kill() for process in trips.underway.values())
    for agent in victims:
        agent.start_again()
