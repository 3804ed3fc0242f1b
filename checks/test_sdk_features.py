"""REST, listing and bearer tokens, with the Python SDKs."""

from dataclasses import replace

import pytest

from support.report import run_caravan
from support.scripted import TOKEN, chunks, serving_scripted
from support.sdk import SDKS, Sdk

CURRENT = SDKS[-1]
REST = replace(CURRENT, client="client_v1_rest.py", server="server_v1_rest.py")


def test_streams_gets_and_cancels_over_rest() -> None:
    with serving_scripted(guarded=True) as (url, _):
        events = REST.call(url, "stream", text="50", token=TOKEN)
        [task] = REST.call(url, "get", task=events[0]["task"], token=TOKEN)
        with REST.start_call(url, "stream", text="sleep", token=TOKEN) as stream:
            [canceled] = REST.call(url, "cancel", task=stream.wait_for(r'"task": "([^"]+)"')[1], token=TOKEN)
            stream.finish()

    assert "".join(event["text"] for event in events) == task["text"] == chunks(50)
    assert (events[-1]["state"], canceled["state"]) == ("completed", "canceled")


@pytest.mark.parametrize("binding", ["JSONRPC", "HTTP+JSON"])
def test_lists_a_conversation_newest_first_in_pages(binding: str) -> None:
    with serving_scripted() as (url, _):
        pages = replace(CURRENT, client="list_v1.py").call(url, binding)

    assert pages == [{"texts": [chunks(2)], "total": 2}, {"texts": [chunks(1)], "total": 2}]


def test_finds_on_the_card_how_to_send_its_token(sdk: Sdk) -> None:
    with serving_scripted(guarded=True) as (url, _):
        events = sdk.call(url, "stream", text="3", token=TOKEN)
        with sdk.start_call(url, "get", task=events[0]["task"]) as stranger:
            stranger.finish(code=1)
            assert "401 Unauthorized" in stranger.stderr or "needs a token" in stranger.stderr

    assert ("".join(event["text"] for event in events), events[-1]["state"]) == (chunks(3), "completed")


@pytest.mark.parametrize("style", ["chunks", "no-streaming", "message"])
def test_our_client_calls_a_server_that_offers_only_rest(style: str) -> None:
    with REST.serve(style, ["Samar", "kand ", "青の都"]) as (url, _):
        [step] = run_caravan("send", url, "Where to?")["steps"]

    assert (step["state"], step["text"]) == ("completed", "Samarkand 青の都")
