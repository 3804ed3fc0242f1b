"""The document that `caravan --json` prints, and what must hold in it."""

import json
from collections.abc import Mapping
from typing import Any

from support.paths import AGENTS, CARAVAN
from support.process import run

UZBEKISTAN = "ウズベキスタンへの一泊の旅行を計画してください。"

Report = dict[str, Any]


def run_caravan(*arguments: str, variables: Mapping[str, str] = {}) -> Report:
    report: Report = json.loads(run([CARAVAN, *arguments, "--json"], variables, seconds=600))
    return report


def assert_blackboard(report: Report) -> None:
    """Every step completed, and was sent the request and each earlier answer, whole and once."""
    assert report["state"] == "completed"
    for index, step in enumerate(report["steps"]):
        assert step["state"] == "completed", step
        assert step["text"].strip(), step
        assert report["prompt"] in step["prompt"], step
        for earlier in report["steps"][:index]:
            assert step["prompt"].count(earlier["text"].strip()) == 1, (earlier["id"], step)


def assert_trip(report: Report, country: str, currency: str) -> None:
    assert_blackboard(report)
    assert [step["id"] for step in report["steps"]] == list(AGENTS)
    planner, language, restaurant, money = (step["data"] for step in report["steps"])
    assert planner["destination"]["country"] == language["country"] == restaurant["country"] == country
    assert money["currency"] == currency
