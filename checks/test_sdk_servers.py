"""`caravan --agents` runs a blackboard over servers built on the Python SDKs."""

from contextlib import ExitStack

from support.paths import AGENTS, CARAVAN
from support.process import serving, started
from support.report import UZBEKISTAN, assert_blackboard, run_caravan
from support.sdk import SDKS, Sdk


def chunks_for(speaker: str) -> list[str]:
    """Cut in mid-word and with a repeat, so that a joiner or a dropped duplicate shows."""
    return [f"{speaker} says: Samar", "kand ", "青の都", "!", "!", "\n\n", f"  over from {speaker}."]


def test_every_style_of_answer_reaches_the_next_prompts(sdk: Sdk) -> None:
    # The last seat is there to receive the answer of the one before it.
    styles = ["chunks", "no-streaming", "artifact-per-chunk", "message", "chunks"]
    answers = [chunks_for(f"seat {number}") for number in range(len(styles))]
    with ExitStack() as running:
        servers = [running.enter_context(sdk.serve(*script)) for script in zip(styles, answers, strict=True)]

        report = run_caravan(UZBEKISTAN, "--agents", ",".join(url for url, _ in servers))

        received = [[line["prompt"] for line in it.json_lines() if "prompt" in line] for _, it in servers]
    assert [step["text"] for step in report["steps"]] == ["".join(chunks) for chunks in answers]
    assert received == [[step["prompt"]] for step in report["steps"]]
    assert_blackboard(report)


def test_all_three_sdks_share_a_run_with_our_agents() -> None:
    with ExitStack() as running:
        servers = [
            serving([AGENTS["planner"], "--port", "0"]),
            *(sdk.serve("chunks", chunks_for(sdk.version)) for sdk in SDKS),
            serving([AGENTS["currency"], "--port", "0"]),
        ]
        report = run_caravan(UZBEKISTAN, "--agents", ",".join(running.enter_context(it)[0] for it in servers))

    assert_blackboard(report)
    _, *theirs, currency = report["steps"]
    assert [step["text"] for step in theirs] == ["".join(chunks_for(sdk.version)) for sdk in SDKS]
    assert currency["data"]["currency"] == "UZS"


def test_ctrl_c_reaches_the_servers_cancel(sdk: Sdk) -> None:
    with (
        sdk.serve("endless", ["still thinking\n"]) as (url, server),
        started([CARAVAN, UZBEKISTAN, "--agents", url]) as caravan,
    ):
        caravan.wait_for("still thinking")
        caravan.press_ctrl_c()
        caravan.finish(code=130)

        _, task, canceled = server.json_lines()
        assert canceled == {"canceled": task["task"]}


def test_an_exception_in_mid_stream_fails_the_step_promptly(sdk: Sdk) -> None:
    with (
        sdk.serve("raises", ["half a thought\n"]) as (url, server),
        started([CARAVAN, UZBEKISTAN, "--agents", url]) as caravan,
    ):
        caravan.wait_for("half a thought")
        caravan.finish(code=1, seconds=20)

        assert "error: raises: " in caravan.stderr
        assert sum("prompt" in line for line in server.json_lines()) == 1
