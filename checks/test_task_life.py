"""Real processes that are stopped, taken over, asked and canceled."""

import os
import pty
from pathlib import Path
from time import monotonic

from support import rpc
from support.agent import serving_agent
from support.model import Model, marked_prompt
from support.paths import AGENTS, CARAVAN, SCRIPTED
from support.process import serving, started, wait_until
from support.stores import in_sqlite


def chunks(count: int) -> str:
    return "".join(f"chunk-{number:09} " for number in range(count))


def test_sigterm_drains_and_the_next_start_finishes_the_rest(tmp_path: Path) -> None:
    def state(task: str) -> str:
        return str(in_sqlite(tmp_path / "scripted.db", f"SELECT state FROM a2a_tasks WHERE id = '{task}'")[0])

    with serving_agent(SCRIPTED, {"CARAVAN_HOME": str(tmp_path)}) as agent:
        short, long = (rpc.send(agent.url, script, blocking=False)["id"] for script in ["15:100", "65:100"])

        agent.process.handle.terminate()
        agent.process.finish(seconds=8)
        assert (state(short), state(long)) == ("completed", "working")

        agent.start_again()
        wait_until(lambda: state(long) == "completed")
        assert [rpc.text_of([rpc.get(agent.url, task)]) for task in (short, long)] == [chunks(15), chunks(65)]


def test_a_second_process_on_the_same_file_takes_over_within_two_seconds(
    tmp_path: Path, model: Model
) -> None:
    variables = {"CARAVAN_HOME": str(tmp_path), **model.variables()}
    with (
        serving_agent(AGENTS["language"], variables | {"OPENAI_API_KEY": "first"}) as first,
        serving_agent(AGENTS["language"], variables | {"OPENAI_API_KEY": "second"}) as second,
    ):
        undisturbed = rpc.text_of([rpc.send(first.url, marked_prompt(0))])
        model.stalls = "language"
        task = rpc.send(first.url, marked_prompt(0), blocking=False)["id"]
        wait_until(model.stalled)

        assert first.process.kill()
        wait_until(lambda: model.ledger[-1].caller == "second", seconds=2)

        model.stalls = None
        wait_until(lambda: rpc.get(second.url, task)["status"]["state"] == "completed")
        assert rpc.text_of([rpc.get(second.url, task)]) == undisturbed


def test_a_question_is_answered_at_the_terminals_prompt() -> None:
    keyboard, terminal = pty.openpty()
    with (
        os.fdopen(keyboard, "wb", buffering=0) as keys,
        os.fdopen(terminal, "rb"),
        started([CARAVAN, "Plan a trip for 3 days"], stdin=terminal) as caravan,
    ):
        caravan.wait_for(r"\n> $")
        keys.write(b"Lisbon\n")
        answers = caravan.finish()

        assert caravan.stderr.count("\n> ") == 1
    assert all(word in answers for word in ["Lisbon", "Portuguese", "EUR"])


def test_a_cancel_at_chunk_50_closes_the_model_connection_within_a_second(model: Model) -> None:
    model.chunks, model.pause, model.stalls = 100, 0.005, "language"
    with serving([AGENTS["language"], "--port", "0"], model.variables()) as (url, _):
        task = rpc.send(url, marked_prompt(0), blocking=False)["id"]
        wait_until(model.stalled)

        began = monotonic()
        canceled = rpc.call(url, "tasks/cancel", id=task)["result"]

        [call] = model.ledger
        wait_until(lambda: call.end != "open")
        assert (canceled["status"]["state"], call.end, call.chunks_sent) == ("canceled", "cut", 50)
        assert call.ended_at - began < 1
