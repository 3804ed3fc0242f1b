"""Google ADK uses the whole team as one agent."""

import pytest

from support.paths import AGENTS, CARAVAN
from support.process import serving
from support.report import UZBEKISTAN, run_caravan
from test_frameworks import call


@pytest.mark.parametrize("workflow", ["sequential", "parallel", "reviewed"])
def test_adk_keeps_every_step_once_and_in_order(workflow: str) -> None:
    with (
        serving([CARAVAN, "serve", "--port", "0", "--workflow", workflow]) as (team, _),
        serving([AGENTS["currency"], "--port", "0"]) as (currency, _),
    ):
        chain = call("adk", UZBEKISTAN, team, currency, "--shapes", "sequence")["sequence"]
    answers = [step["text"].strip() for step in run_caravan(UZBEKISTAN, "--workflow", workflow)["steps"]]

    assert chain["errors"] == []
    for text in chain["kept"][0], chain["sent"][1]:
        assert [text.count(answer) for answer in answers] == [1] * len(answers)
        assert sorted(answers, key=text.index) == answers
