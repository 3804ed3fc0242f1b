"""The page in Chromium on servers of other kinds: in memory, restarted, under a path, with authentication."""

from collections.abc import Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Page, expect

from support.browser import opened_tab
from support.page import button, chat, expect_state, plan, say, serving_guest, serving_page


@pytest.fixture(scope="module")
def guest_url() -> Iterator[str]:
    with serving_guest() as (url, _):
        yield url


def add_agent(page: Page, address: str) -> None:
    say(page, "Add an agent by its address", address)
    expect(page.locator(".preview")).to_contain_text("Asks for the date, amount and purpose")
    expect(page.locator(".agents")).not_to_contain_text("expenses")
    button(page, "Add this agent").click()
    expect(page.locator(".agents").get_by_role("article", name="expenses")).to_contain_text("Healthy")


def sign_in(page: Page, secret: str) -> None:
    page.get_by_label("Token or API key").fill(secret)
    page.keyboard.press("Enter")


def test_an_agent_is_added_chatted_with_seen_down_and_removed(browser: Browser) -> None:
    with (
        serving_guest() as (address, guest),
        serving_page({"CARAVAN_STORE": "memory"}) as (url, _),
        opened_tab(browser, url) as tab,
    ):
        page = tab.page
        page.goto("/#/agents")
        add_agent(page, address.removeprefix("http://"))
        card = page.locator(".agents").get_by_role("article", name="expenses")
        card.get_by_role("link", name="Chat").click()
        say(page, "Message expenses", "hello")
        expect(page.locator(".prose")).to_have_text("You said: hello")

        guest.stop()
        page.get_by_role("link", name="Agents").click()
        expect(card).to_contain_text("Down")
        button(card, "Remove").click()
        button(page.get_by_role("dialog"), "Remove").click()
        expect(card).to_have_count(0)
        say(page, "Add an agent by its address", address)
        expect(page.get_by_role("alert")).to_contain_text("start that agent, or correct its address")
        tab.forgive("status of 400")

        page.get_by_role("link", name="Runs").click()
        expect(page.locator(".runs li")).to_contain_text(["Chat with expenses"])


def test_history_outlives_a_restart_until_it_is_deleted(browser: Browser, tmp_path: Path) -> None:
    home = {"CARAVAN_HOME": str(tmp_path)}
    with serving_page(home) as (url, first), opened_tab(browser, url) as tab:
        page = tab.page
        plan(page, "3 days in Lisbon")
        expect_state(page, "Done")
        plan(page, "plan a trip")
        expect_state(page, "Needs your answer")
        first.kill()
        with serving_page(home, "--port", url.rpartition(":")[2]):
            page.reload()
            say(page, "Your answer", "Kyoto")
            expect_state(page, "Done")
            page.get_by_role("link", name="Runs").click()
            expect(page.locator(".runs strong")).to_have_text(["plan a trip", "3 days in Lisbon"])
            button(page, "Delete: plan a trip").click()
            button(page.get_by_role("dialog"), "Delete").click()
            expect(page.locator(".runs strong")).to_have_text(["3 days in Lisbon"])
            page.reload()
            expect(page.locator(".runs strong")).to_have_text(["3 days in Lisbon"])
            page.locator(".runs a").click()
            expect(page.locator(".step").last).to_contain_text("EUR")


def test_the_page_works_under_a_public_urls_path(browser: Browser) -> None:
    with (
        serving_page({"CARAVAN_SERVER__PUBLIC_URL": "https://trip.example/a/b"}) as (url, _),
        opened_tab(browser, url) as tab,
    ):
        tab.page.goto("/a/b")
        say(tab.page, "Your trip", "3 days in Lisbon")
        expect_state(tab.page, "Done")
        assert [it for it in tab.requests if not it.startswith(f"{url}/a/b")] == []


def test_callers_sign_in_see_their_own_and_only_administrators_add(browser: Browser, guest_url: str) -> None:
    access = {
        "CARAVAN_AUTH__TOKENS__ALICE": "alices-token",
        "CARAVAN_AUTH__API_KEYS__BOB": "bobs-key",
        "CARAVAN_AUTH__ADMINISTRATORS": "token:alice",
    }
    with serving_page(access) as (url, _), opened_tab(browser, url) as tab:
        page = tab.page
        page.goto("/#/agents")
        sign_in(page, "a guess")
        expect(page.get_by_role("alert")).to_contain_text("does not know that token")
        sign_in(page, "alices-token")
        add_agent(page, guest_url)
        chat(page, "claim a taxi ride")
        page.get_by_label("Date").fill("2027-03-04")
        page.get_by_label("Amount").fill("9")
        button(page, "Submit").click()
        expect_state(page, "Done")
        page.reload()
        expect(page.get_by_role("img", name="receipt.png")).to_have_js_property("naturalWidth", 320)
        with page.expect_download() as download:
            button(page, "Download as Markdown").click()
        assert "approved" in Path(download.value.path()).read_text()

        button(page, "Sign out token:alice").click()
        sign_in(page, "bobs-key")
        expect(page.get_by_role("heading", name="There is no such run")).to_be_visible()
        tab.forgive("status of 404")
        page.get_by_role("link", name="See your runs").click()
        expect(page.get_by_role("heading", name="No runs yet")).to_be_visible()
        page.get_by_role("link", name="Agents").click()
        expect(page.get_by_role("article", name="expenses")).to_contain_text("Healthy")
        expect(page.get_by_text("Only administrators")).to_be_visible()
        expect(button(page, "Remove").or_(button(page, "Preview"))).to_have_count(0)
        assert [it for it in tab.requests if "alices-token" in it or "bobs-key" in it] == []
