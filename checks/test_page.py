"""The page in Chromium, against `caravan serve` and an agent on the official Python SDK."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Page, Request, Route, expect

from support.browser import PHONE, opened_tab
from support.page import (
    Served,
    button,
    chat,
    expect_state,
    heard,
    plan,
    relayed,
    say,
    serving_guest,
    serving_page,
)
from support.process import Process, wait_until

WHOLE = "The first half, the middle and the end."


@pytest.fixture(scope="module")
def served_guest() -> Iterator[Served]:
    with serving_guest() as served:
        yield served


@pytest.fixture
def guest(served_guest: Served) -> Process:
    return served_guest[1]


@pytest.fixture(scope="module")
def url(served_guest: Served) -> Iterator[str]:
    with serving_page({"CARAVAN_AGENTS__EXPENSES__URL": served_guest[0]}) as (url, _):
        yield url


@pytest.fixture
def page(browser: Browser, url: str) -> Iterator[Page]:
    with opened_tab(browser, url) as tab:
        yield tab.page


def downloaded(page: Page, name: str) -> tuple[str, str]:
    with page.expect_download() as download:
        page.get_by_role("button", name=name).click()
    return download.value.suggested_filename, Path(download.value.path()).read_text()


def lose_next_response(page: Page, url: str) -> None:
    def lose(route: Route) -> None:
        route.fetch()
        route.fulfill(json={"error": {"message": "The response was lost"}})

    page.route(f"{url}/", lose, times=1)


def test_a_trip_is_planned_by_keyboard_followed_up_and_traced(page: Page) -> None:
    page.goto("/")
    button(page, "A week in Peru for two").press("Enter")
    expect(page.get_by_role("radio", name="All at once")).to_be_checked()
    page.keyboard.press("Enter")
    expect_state(page, "Done")
    expect(page.locator(".step h3:first-child:not(.prose *)")).to_have_text(
        ["Plan", "Language", "Food", "Money"]
    )
    expect(page.locator(".step").last).to_contain_text(re.compile(r"Done.*\d m?s.*PEN", re.DOTALL))

    say(page, "Follow-up", "make it 2 nights")
    expect(page.get_by_role("heading", level=1)).to_have_text("make it 2 nights")
    expect_state(page, "Done")
    expect(page.get_by_role("link", name="A week in Peru for two")).to_be_visible()
    expect(page.locator(".trip-panel.plan")).to_contain_text("Peru")
    assert "BEGIN:VEVENT" in downloaded(page, "Calendar")[1]

    page.get_by_role("link", name="Timeline").click()
    steps = json.loads(downloaded(page, "Download as JSON")[1])["steps"]
    assert (steps[0]["data"]["nights"], steps[0]["data"]["destination"]["country"]) == (2, "PE")
    page.get_by_role("button", name="Food: Done").click()
    assert page.locator("details[open] pre").text_content() == steps[2]["prompt"]
    expect(page.locator(".moment span")).to_have_text(["Run: Submitted", "Run: Working", "Run: Done"])


def test_a_draft_that_was_sent_back_is_on_the_timeline(page: Page) -> None:
    page.goto("/")
    button(page, "4 days in Paris for under 600 euros, vegetarian").click()
    say(page, "Your trip", "4 nights in Lisbon, budget 250 dollars")
    expect_state(page, "Done")
    page.get_by_role("link", name="Timeline").click()
    page.get_by_role("button", name="Plan: Sent back").first.click()
    expect(page.locator("details[open] .draft")).to_contain_text("Lisbon")
    page.get_by_role("button", name="Plan: Done").click()
    expect(page.locator("details[open]").last).to_contain_text("It was sent back because")


def test_a_question_gets_a_reply_box(page: Page) -> None:
    plan(page, "plan a trip")
    expect_state(page, "Needs your answer")
    expect(page.get_by_role("textbox", name="Your answer")).to_be_focused()
    page.keyboard.type("Lisbon")
    page.reload()
    button(page, "Reply").click()
    expect_state(page, "Done")
    expect(page.locator(".bubble").last).to_have_text("Lisbon")
    expect(page.locator(".step").first).to_contain_text("Lisbon")


def test_a_japanese_browser_on_a_phone_gets_japanese_and_its_ime_keeps_enter(
    browser: Browser, url: str
) -> None:
    with opened_tab(browser, url, locale="ja-JP", viewport=PHONE) as tab:
        page = tab.page
        page.goto("/")
        page.get_by_role("textbox", name="旅の希望").fill("台北に")
        ime = page.context.new_cdp_session(page)
        ime.send("Input.imeSetComposition", {"text": "にはく", "selectionStart": 3, "selectionEnd": 3})
        ime.send(
            "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 13}
        )
        ime.send("Input.insertText", {"text": "2泊"})
        # As Safari reports it.
        ime.send(
            "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229}
        )
        page.keyboard.type("3日")
        page.keyboard.press("Enter")
        expect_state(page, "完了")
        expect(page.get_by_role("heading", level=1)).to_have_text("台北に2泊3日")
        assert tab.requests.count(f"{url}/") == 2, "the page, and one message"
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

        button(page, "English").click()
        page.reload()
        expect_state(page, "Done")
        expect(page.locator("html")).to_have_attribute("lang", "en")


def test_a_reload_mid_run_picks_up_where_it_was(page: Page, guest: Process) -> None:
    chat(page, "wait reload")
    expect(page.locator(".prose")).to_have_text("The first half")
    page.reload()
    expect(page.locator(".prose")).to_have_text("The first half")
    expect(page.locator(".step")).to_have_attribute("aria-busy", "true")
    (guest.folder / "reload").touch()
    expect_state(page, "Done")
    expect(page.locator(".prose")).to_have_text(WHOLE)
    expect(page.locator("[aria-live=polite]")).to_contain_text("expenses: Done")
    assert heard(guest, "prompt").count("wait reload") == 1

    say(page, "Message expenses", "thank you")
    expect(page.locator(".prose")).to_have_text([WHOLE, "You said: thank you"])


def test_a_dropped_connection_loses_and_repeats_nothing(browser: Browser, url: str, guest: Process) -> None:
    with relayed(url) as relay, opened_tab(browser, relay.url) as tab:
        page = tab.page
        chat(page, "wait drop")
        expect(page.locator(".prose")).to_have_text("The first half")
        relay.cut()
        expect(page.locator(".notice")).to_contain_text("The connection was lost")
        (guest.folder / "drop-middle").touch()
        relay.mend()
        expect(page.locator(".prose")).to_have_text("The first half, the middle")
        expect(page.locator(".notice")).to_be_hidden()
        (guest.folder / "drop").touch()
        expect(page.locator(".prose")).to_have_text(WHOLE)
        tab.forgive("net::ERR_")


def test_stop_reaches_the_agent_and_resume_goes_on(page: Page, guest: Process) -> None:
    before = len(heard(guest, "canceled"))
    chat(page, "wait stop")
    expect(page.locator(".prose")).to_have_text("The first half")
    button(page, "Stop").click()
    expect_state(page, "Stopped")
    wait_until(lambda: len(heard(guest, "canceled")) == before + 1)
    (guest.folder / "stop").touch()
    button(page, "Resume").click()
    expect_state(page, "Done")
    expect(page.locator(".prose")).to_have_text(WHOLE)


def test_the_tenth_running_run_streams_and_the_earlier_streams_are_closed(page: Page, guest: Process) -> None:
    streams: set[Request] = set()
    page.on("request", lambda request: streams.add(request) if request.url.endswith("/updates") else None)
    page.on("requestfailed", lambda request: streams.discard(request))
    for _ in range(10):
        chat(page, "wait ten")
        expect(page.locator(".prose")).to_have_text("The first half")
    assert [stream.url.split("/")[-2] for stream in streams] == [page.url.split("/")[-1]]
    (guest.folder / "ten").touch()
    expect(page.locator(".prose")).to_have_text(WHOLE)


def test_a_foreign_agents_form_is_filled_and_its_image_and_data_are_shown(page: Page, guest: Process) -> None:
    chat(page, "claim a taxi ride")
    expect(page.get_by_text("Fill in what is missing")).to_be_visible()
    page.get_by_label("Date").fill("2027-03-04")
    button(page, "Submit").click()
    expect(page.get_by_label("Amount")).to_be_focused()
    page.keyboard.type("23.50")
    page.keyboard.press("Enter")
    expect_state(page, "Done")
    claim = {"request_id": "r-1", "date": "2027-03-04", "amount": "23.50", "purpose": "Taxi"}
    assert heard(guest, "filled")[-1] == claim
    expect(page.get_by_role("img", name="receipt.png")).to_have_js_property("naturalWidth", 320)
    for branch in ["Data", "claim"]:
        page.locator(".tree summary", has_text=branch).click()
    expect(page.locator(".leaf", has_text="purpose")).to_contain_text("Taxi")


def test_a_bare_schema_is_a_form_whose_values_keep_their_types(page: Page, guest: Process) -> None:
    chat(page, "book a room")
    page.get_by_label("room").select_option("double")
    page.get_by_label("breakfast").check()
    page.get_by_label("parking").check()
    page.get_by_label("code").fill("lower")
    button(page, "Submit").click()
    expect(page.get_by_label("code")).to_be_focused()
    page.get_by_label("code").fill("A-B")
    button(page, "Submit").click()
    expect_state(page, "Done")
    booking = {"guests": 2, "room": "double", "breakfast": True, "extras": ["parking"]}
    assert heard(guest, "filled")[-1] == {**booking, "contact": {"code": "A-B"}}


def test_a_form_in_an_answer_is_sent_as_a_follow_up(page: Page, guest: Process) -> None:
    chat(page, "offer")
    page.get_by_label("room").select_option("single")
    button(page, "Submit").click()
    expect(page.locator(".prose").last).to_contain_text("You said")
    assert json.loads(str(heard(guest, "prompt")[-1]))["room"] == "single"


def test_a_form_keeps_what_is_typed_and_alters_nothing(page: Page, guest: Process) -> None:
    chat(page, "visit")
    expect(page.locator(".question")).to_contain_text("REF-77")
    expect(page.get_by_label("price")).to_have_attribute("placeholder", "$20")
    page.get_by_label("who").fill("me")
    page.get_by_label("pin").fill("secret")
    assert "secret" not in page.evaluate("JSON.stringify(sessionStorage)")
    page.reload()
    button(page, "Submit").click()
    expect_state(page, "Done")
    assert heard(guest, "filled")[-1] == {"who": "me", "notes": "one\ntwo", "at": "10:30:15"}
    expect(page.get_by_role("textbox", name="Message expenses")).to_be_focused()


def test_data_parts_do_not_overwrite_each_other(page: Page) -> None:
    chat(page, "hotels")
    expect(page.locator(".leaf .string")).to_have_text(['"Alpha"', '"Beta"'])
    page.get_by_role("link", name="Timeline").click()
    [step] = json.loads(downloaded(page, "Download as JSON")[1])["steps"]
    assert (step["data"], step["data_parts"]) == ({"hotel": "Beta"}, [{"hotel": "Alpha"}, {"hotel": "Beta"}])


def test_the_same_words_answer_a_second_question_after_a_lost_response(page: Page, url: str) -> None:
    chat(page, "ask")
    lose_next_response(page, url)
    say(page, "Your answer", "ask")
    expect(page.locator(".bubble.theirs")).to_have_count(1)
    expect(page.get_by_role("textbox", name="Your answer")).to_have_value("")
    say(page, "Your answer", "ask")
    expect(page.locator(".bubble.theirs")).to_have_count(2)


def test_a_lost_response_and_a_reload_start_one_run(page: Page, url: str, guest: Process) -> None:
    page.goto("/#/chat/expenses")
    lose_next_response(page, url)
    say(page, "Message expenses", "only once")
    expect(page.locator(".notice")).to_contain_text("The response was lost")
    page.reload()
    button(page, "Send").click()
    expect_state(page, "Done")
    assert heard(guest, "prompt").count("only once") == 1


def test_what_is_typed_during_a_send_stays(page: Page, url: str) -> None:
    chat(page, "hello")
    expect_state(page, "Done")
    held: list[Route] = []
    page.route(f"{url}/", lambda route: held.append(route))
    with page.expect_request(f"{url}/"):
        say(page, "Message expenses", "first")
    page.keyboard.type(" second")
    held[0].continue_()
    expect(page.locator(".prose").last).to_have_text("You said: first")
    expect(page.get_by_role("textbox", name="Message expenses")).to_have_value("second")


def test_a_question_takes_no_keys_from_a_text_and_outlives_a_stop(page: Page, guest: Process) -> None:
    chat(page, "ask typing")
    expect_state(page, "Working")
    page.get_by_role("textbox", name="Message expenses").fill("half a")
    (guest.folder / "typing").touch()
    expect(page.locator(".question")).to_be_focused()
    button(page, "Stop").click()
    expect(button(page, "Resume")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".question h2")).to_have_text("A question from “expenses”")
    expect(page.locator(".step .badge")).to_have_text("Needs your answer")
    say(page, "Your answer", "yes")
    expect(page.locator(".step .prose")).to_have_text("You said: yes")
    expect(page.get_by_role("textbox", name="Message expenses")).to_have_value("half a")


def test_colours_follow_the_browser_until_they_are_switched(page: Page) -> None:
    page.emulate_media(color_scheme="dark")
    page.goto("/")
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 24, 26)")
    button(page, "Switch between light and dark").click()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(248, 246, 241)")


def test_a_hidden_tab_gives_up_its_stream_and_catches_up(page: Page, guest: Process) -> None:
    # Headless Chromium never hides a tab.
    hide = """hidden => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    chat(page, "wait hidden")
    expect(page.locator(".prose")).to_have_text("The first half")
    with page.expect_event("requestfailed", lambda request: request.url.endswith("/updates")):
        page.evaluate(hide, True)
    (guest.folder / "hidden").touch()
    page.evaluate(hide, False)
    expect(page.locator(".prose")).to_have_text(WHOLE)


def test_nothing_that_an_agent_sends_runs_or_loads(page: Page) -> None:
    chat(page, "hostile")
    expect_state(page, "Done")
    card = page.locator(".step")
    expect(card).to_contain_text("<script>window.ran = true</script>")
    expect(card.locator("strong")).to_have_text("still bold")
    card.locator(".tree summary").click()
    expect(card.locator(".leaf .key")).to_contain_text("<img src=x")
    expect(card.locator("script, img, iframe, object, svg:not(.icon)")).to_have_count(0)
    expect(card.locator("a[href]")).to_have_text(["a remote image", "remote.png"])
    for words in ["a script link", "script.txt"]:
        card.get_by_text(words).click()
    for name in ["drawing.svg", "disguised.png", "page.html"]:
        saved_as, content = downloaded(page, name)
        assert (saved_as, "window.ran" in content) == (name, True)
    assert (page.evaluate("window.ran"), len(page.context.pages)) == (None, 1)
