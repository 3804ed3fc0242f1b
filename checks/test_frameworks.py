"""Google ADK and Microsoft Agent Framework call our agents."""

import json
from typing import Any

from support.paths import AGENTS, CHECKS, INSTALLED
from support.process import run, serving
from support.report import UZBEKISTAN, run_caravan
from support.scripted import TOKEN, chunks, serving_scripted

NO_TELEMETRY = {"OTEL_SDK_DISABLED": "true", "AGENT_FRAMEWORK_USER_AGENT_DISABLED": "true"}


def call(framework: str, *arguments: str) -> Any:
    script = CHECKS / "sdk" / f"framework_{framework}.py"
    return json.loads(run([INSTALLED / "frameworks/bin/python", script, *arguments], NO_TELEMETRY))


def test_adk_passes_the_planners_whole_answer_to_the_currency_agent() -> None:
    with (
        serving([AGENTS["planner"], "--port", "0"]) as (planner, _),
        serving([AGENTS["currency"], "--port", "0"]) as (currency, _),
    ):
        chains = call("adk", UZBEKISTAN, planner, currency, "--shapes", "sequence", "workflow", "loop")
        plan = run_caravan("send", planner, UZBEKISTAN)["steps"][0]["text"].strip()

    for shape, chain in chains.items():
        assert chain["errors"] == [], shape
        assert chain["sent"][1].count(plan) == 1, shape
        assert "UZS" in chain["kept"][1], shape
    assert chains["workflow"]["outputs"] == [chains["workflow"]["kept"][1]]
    # In the second round, nothing that the user wrote is sent.
    loop = chains["loop"]
    assert loop["kept"][2].strip()[:200] in loop["sent"][3]


def test_adk_with_a_token_shows_every_chunk_and_passes_on_the_whole_once() -> None:
    with (
        serving_scripted(guarded=True) as (first, _),
        serving([AGENTS["currency"], "--port", "0"]) as (second, _),
    ):
        chains = call("adk", "200", first, second, "--shapes", "sequence", "workflow", "--token", TOKEN)

    for shape, chain in chains.items():
        assert chain["errors"] == [], shape
        assert "".join(chain["shown"][:200]) == chain["kept"][0] == chunks(200), shape
        assert chunks(200).strip() in chain["sent"][1], shape
        assert chain["sent"][1].count("chunk-") == 200, shape


def test_agent_framework_gets_the_answer_that_our_own_client_gets() -> None:
    with serving([AGENTS["planner"], "--port", "0"]) as (url, _):
        answers = call("microsoft", UZBEKISTAN, url, "--ways", "blocking", "streaming")
        [ours] = run_caravan("send", url, UZBEKISTAN)["steps"]

    streamed = answers["streaming"]
    for text in answers["blocking"], streamed["final"], "".join(streamed["updates"]):
        # It gives a data part as JSON text.
        assert text.startswith(ours["text"])
        assert json.loads(text.removeprefix(ours["text"])) == ours["data"]


def test_agent_framework_with_a_token_streams_and_works_in_the_background() -> None:
    with serving_scripted(guarded=True) as (url, _):
        ways = ["streaming", "background", "resumed"]
        answers = call("microsoft", "20:150", url, "--ways", *ways, "--token", TOKEN)
        refused = call("microsoft", "1", url, "--ways", "blocking")

    streamed, background = answers["streaming"], answers["background"]
    assert len(streamed["updates"]) == 20
    assert "".join(streamed["updates"]) == streamed["final"] == background["final"] == chunks(20)
    assert background["polls"] > 1
    # On attaching, it skips what the task has said so far.
    assert answers["resumed"]
    assert chunks(20).endswith(answers["resumed"])
    assert "needs a token" in refused["error"]
