"""The agents in examples/python-agents, installed from the requirements that users get."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import Any

import pytest

from support.model import marked_prompt, serving_model
from support.ollama import MODEL
from support.paths import CARAVAN, INSTALLED, ROOT
from support.process import Process, serving, started, wait_until
from support.recorder import forwarding_to, recording
from support.report import run_caravan

SEATS = ["language", "restaurant", "currency"]
MAX_TOKENS = 16


def command(seat: str) -> list[str | Path]:
    return [INSTALLED / "python-agents/bin/python", ROOT / f"examples/python-agents/{seat}.py", "--port=0"]


def example(
    seat: str, server: str, model: str, variables: Mapping[str, str] = {}
) -> AbstractContextManager[tuple[str, Process]]:
    flags = [f"--base-url={server}/v1", f"--model={model}", f"--max-tokens={MAX_TOKENS}"]
    return serving([*command(seat), *flags], variables)


def test_a_trip_and_its_follow_up_on_rust_and_three_python_frameworks(ollama: str, tmp_path: Path) -> None:
    forward = forwarding_to(ollama)
    with ExitStack() as running:
        # At any other temperature this model now and then says nothing at all.
        server = running.enter_context(recording(lambda request: forward(request | {"temperature": 0})))
        tempting_telemetry = {
            "OPENAI_API_KEY": "not-a-key",
            "LANGSMITH_TRACING": "true",
            "LANGSMITH_API_KEY": "not-a-key",
            "LANGSMITH_ENDPOINT": server.url,
            "OTEL_EXPORTER_OTLP_ENDPOINT": server.url,
            "HTTPS_PROXY": server.url,
        }
        agents = {
            it: running.enter_context(example(it, server.url, MODEL, tempting_telemetry)) for it in SEATS
        }
        variables = {
            **{f"CARAVAN_AGENTS__{seat.upper()}__URL": url for seat, (url, _) in agents.items()},
            "CARAVAN_HOME": str(tmp_path),
            "OPENAI_BASE_URL": f"{server.url}/v1",
            "CARAVAN_AGENTS__PLANNER__MODEL": f"openai/{MODEL}",
            "CARAVAN_LLM__MAX_TOKENS": str(MAX_TOKENS),
        }

        trip = run_caravan("A day in Lisbon", variables=variables)
        *planners_chats, _, _, _ = trip_chats = list(server.chats)
        follow_up = run_caravan("Make it cheaper", "--continue", trip["run"], variables=variables)

        # Exporters send what they hold at a clean exit.
        for _, process in agents.values():
            process.press_ctrl_c()
        for _, process in agents.values():
            process.finish()

    assert [step["id"] for step in trip["steps"]] == ["planner", *SEATS]
    planner, *steps = trip["steps"]
    assert planner["backend"] == f"openai/{MODEL}"
    assert "Lisbon" in json.dumps(planners_chats[-1].request) and planners_chats[-1].text.strip()
    for step, chat, next_step, next_chat in zip(
        steps, trip_chats[-3:], follow_up["steps"][1:], server.chats[-3:], strict=True
    ):
        assert chat.request["max_tokens"] == MAX_TOKENS
        assert (step["text"], next_step["text"]) == (chat.text, next_chat.text)
        assert said(chat.request) == [("user", step["prompt"])]
        exchange = [("user", step["prompt"]), ("assistant", step["text"])]
        assert said(next_chat.request) == [*exchange, ("user", next_step["prompt"])]
    for index, chat in enumerate(trip_chats[-3:], start=1):
        [(_, received)] = said(chat.request)
        # Not "once": this model may repeat an earlier answer as its own.
        assert all(it["text"].strip() and it["text"].strip() in received for it in trip["steps"][:index])
    assert server.strays == []


def said(request: Any) -> list[tuple[str, str]]:
    return [(it["role"], it["content"]) for it in request["messages"] if it["role"] != "system"]


@pytest.mark.parametrize("seat", SEATS)
def test_a_cancel_ends_the_model_call_and_a_dead_server_fails_the_task(seat: str) -> None:
    with ExitStack() as running, ExitStack() as model_running:
        model = model_running.enter_context(serving_model())
        url, agent = running.enter_context(example(seat, model.url, seat))

        # The first cancel finds the agent waiting for the model, the second busy with a chunk.
        for model.stalls, model.chunks, model.pause in [(seat, 6, 0.04), (None, 8000, 0)]:
            with started([CARAVAN, marked_prompt(1), "--agents", url]) as caravan:
                caravan.wait_for("ook")
                caravan.press_ctrl_c()
                caravan.finish(code=130)
            wait_until(lambda: model.ledger[-1].end != "open")
        assert [call.end for call in model.ledger] == ["cut", "cut"]

        model_running.close()
        with started([CARAVAN, marked_prompt(2), "--agents", url, "--json"]) as caravan:
            [step] = json.loads(caravan.finish(code=1))["steps"]
        assert step["state"] == "failed"
        assert "The connection to the model server failed." in step["error"]
        assert "Traceback" not in agent.stderr


def test_the_currency_agents_rates_come_from_its_tool() -> None:
    def call_the_tool_and_quote_it(request: Any) -> Iterator[bytes]:
        last = request["messages"][-1]
        call = {"index": 0, "id": "1", "function": {"name": "convert", "arguments": last["content"]}}
        delta = {"content": last["content"]} if last["role"] == "tool" else {"tool_calls": [call]}
        chunk = {"id": "1", "created": 0, "model": "m", "choices": [{"index": 0, "delta": delta}]}
        yield f"data: {json.dumps(chunk)}\n\n".encode()
        yield b"data: [DONE]\n\n"

    def convert(target: str) -> str:
        arguments = json.dumps({"amount": 50, "source": "EUR", "target": target})
        return str(run_caravan(arguments, "--agents", url)["steps"][0]["text"])

    with recording(call_the_tool_and_quote_it) as server, example("currency", server.url, "m") as (url, _):
        assert re.fullmatch(r"50.00 EUR = \d,\d{3}\.\d+ THB \(European Central Bank, 20.*\)", convert("thb"))
        assert convert("UZS") == "There is no rate for UZS."
        # The bank stopped quoting it in 2022.
        assert convert("RUB") == "There is no rate for RUB."


def test_a_key_in_the_environment_selects_no_model() -> None:
    with started(command("restaurant"), {"OPENAI_API_KEY": "not-a-key"}) as agent:
        agent.finish(code=2)
        assert "name a model with --model or OPENAI_MODEL" in agent.stderr
