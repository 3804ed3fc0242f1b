"""The command line that the three agents share."""

import argparse
import os
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Model:
    """A model on any server that speaks OpenAI's Chat Completions."""

    name: str
    base_url: str
    max_tokens: int | None
    api_key: str = field(repr=False)


@dataclass(frozen=True)
class Options:
    host: str
    port: int
    public_url: str | None
    deadline: float
    model: Model


def read_options(description: str, default_port: int) -> Options:
    parser = argparse.ArgumentParser(description=description)
    add = parser.add_argument
    add("--model", default=os.getenv("OPENAI_MODEL"), help="the model's name (default: OPENAI_MODEL)")
    add("--base-url", default=os.getenv("OPENAI_BASE_URL"), help="its server (default: OPENAI_BASE_URL)")
    add("--max-tokens", type=int, help="cut an answer off at this length")
    add("--deadline", type=float, default=300, help="seconds for one answer (default: %(default)s)")
    add("--host", default="127.0.0.1", help="default: %(default)s")
    add("--port", type=int, default=default_port, help="0 takes a free one (default: %(default)s)")
    add("--public-url", help="the address on the card, if callers use another than host and port")
    flags = parser.parse_args()
    if not flags.model:
        parser.error("name a model with --model or OPENAI_MODEL")
    if not (flags.base_url or "").startswith(("http://", "https://")):
        parser.error("give a URL such as http://127.0.0.1:11434/v1 with --base-url or OPENAI_BASE_URL")
    # A local server needs no key, but the client libraries insist on one.
    api_key = os.getenv("OPENAI_API_KEY") or "no-key"
    model = Model(flags.model, flags.base_url, flags.max_tokens, api_key)
    return Options(flags.host, flags.port, flags.public_url, flags.deadline, model)
