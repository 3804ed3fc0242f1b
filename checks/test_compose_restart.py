"""A run on port 10000 whose containers go away in its second step."""

from collections.abc import Iterator

import pytest

from support import rpc
from support.compose import NO_LOOKUPS, Project, fresh_project, relayed_model
from support.model import Model, marked_prompt
from support.paths import AGENTS
from support.process import wait_until
from support.report import assert_trip
from support.trips import CALLS_PER_RUN


@pytest.fixture(scope="module")
def stack(image: str) -> Iterator[tuple[Project, Model]]:
    with relayed_model() as (model, relay), fresh_project(image) as project:
        agents = dict.fromkeys(AGENTS, {"environment": model.variables(), **NO_LOOKUPS})
        project.override(relay | agents | {"caravan": NO_LOOKUPS})
        project.write_env(OPENAI_API_KEY="not-a-key")
        project.compose("up", "--wait")
        yield project, model


@pytest.mark.parametrize(
    ("command", "cut_calls"),
    [("kill caravan", 0), (f"restart caravan {' '.join(AGENTS)}", 1), ("down", 1)],
    ids=["kill", "restart", "down"],
)
def test_the_run_ends_whole_unasked(stack: tuple[Project, Model], command: str, cut_calls: int) -> None:
    project, model = stack
    model.ledger.clear()
    model.stalls = "language"
    run = rpc.send(project.server_url(), marked_prompt(1), blocking=False)["id"]
    wait_until(model.stalled)

    project.compose(*command.split())
    project.compose("up", "--wait")
    url = project.server_url()
    assert rpc.get(url, run)["status"]["state"] == "working", rpc.get(url, run)["status"]
    model.stalls = None
    wait_until(lambda: rpc.get(url, run)["status"]["state"] != "working")

    report = project.orchestrator("show", run)
    assert_trip(report, country="PT", currency="EUR")
    text = rpc.text_of([rpc.get(url, run)])
    assert all(text.count(step["text"]) == 1 for step in report["steps"])
    assert sorted(call.end for call in model.ledger) == ["cut"] * cut_calls + ["finished"] * CALLS_PER_RUN
