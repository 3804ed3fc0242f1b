"""A loopback server that keeps every request, in front of a model server or in place of one."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler
from typing import Any

from support.loopback import serving_http
from support.process import PATIENCE_SECONDS

# From a chat request to the lines of its event stream.
Reply = Callable[[Any], Iterable[bytes]]


@dataclass
class Chat:
    request: Any
    # What the model wrote.
    text: str = ""


@dataclass
class Recorder:
    url: str = ""
    chats: list[Chat] = field(default_factory=list)
    # Any other request, also one that came to it as a proxy. It is refused.
    strays: list[str] = field(default_factory=list)


def forwarding_to(url: str) -> Reply:
    def reply(request: Any) -> Iterator[bytes]:
        with closing(HTTPConnection(url.removeprefix("http://"), timeout=PATIENCE_SECONDS)) as server:
            server.request("POST", "/v1/chat/completions", json.dumps(request))
            response = server.getresponse()
            assert response.status == 200, response.read()
            yield from response

    return reply


@contextmanager
def recording(reply: Reply) -> Iterator[Recorder]:
    recorder = Recorder()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            if self.path != "/v1/chat/completions":
                return self.do_GET()
            chat = Chat(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            recorder.chats.append(chat)
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for line in reply(chat.request):
                if line.startswith(b"data: {"):
                    for choice in json.loads(line.removeprefix(b"data: "))["choices"]:
                        chat.text += choice["delta"].get("content") or ""
                self.wfile.write(line)

        def do_GET(self) -> None:
            recorder.strays.append(self.requestline)
            self.send_error(403)

        do_CONNECT = do_GET

    with serving_http(Handler) as url:
        recorder.url = url
        yield recorder
