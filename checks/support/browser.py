"""Debian's Chromium, in tabs that fail their check on a console error or a request to another host."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from playwright.sync_api import Browser, ConsoleMessage, Page, expect, sync_playwright

PATIENCE_MILLISECONDS = 30_000
DESKTOP = {"width": 1280, "height": 860}
PHONE = {"width": 390, "height": 844}
# Chromium's own services reach for the network too, and no name is to resolve for them.
NO_NAMES = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"


@dataclass
class Tab:
    page: Page
    errors: list[str] = field(default_factory=list)
    requests: list[str] = field(default_factory=list)

    def forgive(self, words: str) -> None:
        """Chromium logs each failed request, also those that a check brings about."""
        assert any(words in error for error in self.errors), f"no error holds {words!r}: {self.errors}"
        self.errors[:] = [error for error in self.errors if words not in error]


@contextmanager
def running_chromium() -> Iterator[Browser]:
    program = shutil.which("chromium")
    assert program, "the page's checks need chromium; checks/install installs it"
    expect.set_options(timeout=PATIENCE_MILLISECONDS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=[NO_NAMES])


@contextmanager
def opened_tab(browser: Browser, origin: str, **options: Any) -> Iterator[Tab]:
    """An empty tab in a new profile. `options` are those of Playwright's `new_context`."""
    settings: dict[str, Any] = {"base_url": origin, "viewport": DESKTOP, "locale": "en-GB", **options}
    with browser.new_context(**settings) as context:
        context.set_default_timeout(PATIENCE_MILLISECONDS)
        tab = Tab(context.new_page())

        def note(message: ConsoleMessage) -> None:
            if message.type == "error":
                tab.errors.append(message.text)

        context.on("console", note)
        context.on("weberror", lambda error: tab.errors.append(str(error.error)))
        context.on("request", lambda request: tab.requests.append(request.url))
        yield tab
        assert tab.errors == []
        assert [url for url in tab.requests if not url.removeprefix("blob:").startswith(f"{origin}/")] == []
