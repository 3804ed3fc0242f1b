"""`caravan serve` with a foreign agent beside it, and the things that a user does on its page."""

import socket
import socketserver
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from threading import Thread

from playwright.sync_api import Locator, Page, expect

from support.paths import CARAVAN, CHECKS, INSTALLED
from support.process import Process, serving

Served = tuple[str, Process]


def serving_page(variables: Mapping[str, str] = {}, *flags: str) -> AbstractContextManager[Served]:
    return serving([CARAVAN, "serve", *(flags or ["--port", "0"])], variables)


def serving_guest() -> AbstractContextManager[Served]:
    return serving([INSTALLED / "a2a-sdk-0.3.26/bin/python", CHECKS / "sdk/page_guest.py"])


def heard(guest: Process, what: str) -> list[object]:
    return [line[what] for line in guest.json_lines() if what in line]


def button(page: Page | Locator, name: str) -> Locator:
    return page.get_by_role("button", name=name, exact=True)


def say(page: Page, label: str, text: str) -> None:
    page.get_by_role("textbox", name=label).fill(text)
    page.keyboard.press("Enter")


def plan(page: Page, text: str) -> None:
    page.goto("/#/")
    say(page, "Your trip", text)


def chat(page: Page, text: str) -> None:
    page.goto("/#/chat/expenses")
    expect(page.get_by_role("heading", name="Chat with expenses")).to_be_visible()
    say(page, "Message expenses", text)
    page.wait_for_url("**/run/*")


def expect_state(page: Page, state: str) -> None:
    expect(page.locator(".run-state")).to_have_text(state)


class Relay(socketserver.ThreadingTCPServer):
    """Passes connections on to a server, unless it is cut."""

    def __init__(self, url: str) -> None:
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self._port, self._is_cut = int(url.rpartition(":")[2]), False
        self._ends: list[socket.socket] = []

    def cut(self) -> None:
        self._is_cut = True
        _hang_up(*self._ends)

    def mend(self) -> None:
        self._is_cut = False

    def finish_request(self, request: object, client_address: object) -> None:
        assert isinstance(request, socket.socket)
        if not self._is_cut:
            with socket.create_connection(("127.0.0.1", self._port)) as server:
                self._ends += [request, server]
                Thread(target=_copy, args=(server, request), daemon=True).start()
                _copy(request, server)


@contextmanager
def relayed(url: str) -> Iterator[Relay]:
    with Relay(url) as relay:
        Thread(target=relay.serve_forever, daemon=True).start()
        try:
            yield relay
        finally:
            relay.cut()
            relay.shutdown()


def _copy(source: socket.socket, sink: socket.socket) -> None:
    with suppress(OSError):
        while received := source.recv(65536):
            sink.sendall(received)
    _hang_up(source, sink)


def _hang_up(*ends: socket.socket) -> None:
    for end in ends:
        with suppress(OSError):
            end.shutdown(socket.SHUT_RDWR)
