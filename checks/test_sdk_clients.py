"""The Python SDKs' clients call our agents."""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

import pytest

from support.paths import AGENTS, SCRIPTED
from support.process import serving
from support.report import UZBEKISTAN, run_caravan
from support.scripted import chunks
from support.sdk import Sdk


@pytest.fixture(scope="module")
def urls() -> Iterator[dict[str, str]]:
    with ExitStack() as servers:
        programs = {**AGENTS, "scripted": SCRIPTED}
        yield {name: servers.enter_context(serving([it, "--port", "0"]))[0] for name, it in programs.items()}


def text_of(events: list[dict[str, Any]]) -> str:
    return "".join(event["text"] for event in events)


@pytest.mark.parametrize("agent", AGENTS)
def test_streams_the_answer_that_our_own_client_gets(sdk: Sdk, urls: dict[str, str], agent: str) -> None:
    events = sdk.call(urls[agent], "stream", text=UZBEKISTAN)

    [ours] = run_caravan("send", urls[agent], UZBEKISTAN)["steps"]
    assert events[-1]["state"] == "completed"
    assert "ウズベ" in text_of(events)
    assert text_of(events) == ours["text"]
    assert [data for event in events for data in event["data"]] == [ours["data"]]


def test_streams_a_burst_and_gets_the_task_afterwards(sdk: Sdk, urls: dict[str, str]) -> None:
    events = sdk.call(urls["scripted"], "stream", text="500")
    [task] = sdk.call(urls["scripted"], "get", task=events[0]["task"])

    assert events[-1]["state"] == task["state"] == "completed"
    assert text_of(events) == task["text"] == chunks(500)


def test_outlasts_a_silence_of_twice_the_read_timeout(sdk: Sdk, urls: dict[str, str]) -> None:
    events = sdk.call(urls["scripted"], "stream", text="2:10000")

    first, second = (event for event in events if event["text"])
    assert second["at"] - first["at"] > 8
    assert (text_of(events), events[-1]["state"]) == (chunks(2), "completed")


def test_cancels_a_working_task(sdk: Sdk, urls: dict[str, str]) -> None:
    with sdk.start_call(urls["scripted"], "stream", text="sleep") as stream:
        task = stream.wait_for(r'"task": "([^"]+)"')[1]
        [canceled] = sdk.call(urls["scripted"], "cancel", task=task)
        stream.finish()

        assert canceled["state"] == stream.json_lines()[-1]["state"] == "canceled"


def test_answers_a_question(sdk: Sdk, urls: dict[str, str]) -> None:
    question = sdk.call(urls["planner"], "stream", text="plan a trip")[-1]
    assert question["state"] == "input-required"
    assert question["note"].strip()

    task, context = question["task"], question["context"]
    events = sdk.call(urls["planner"], "stream", text="Lisbon", task=task, context=context)

    assert (events[-1]["task"], events[-1]["state"]) == (task, "completed")
    assert "Lisbon" in text_of(events)
