"""The `scripted` example agent, open or behind a token."""

from contextlib import AbstractContextManager

from support.paths import SCRIPTED
from support.process import Process, serving

TOKEN = "secret"


def serving_scripted(*, guarded: bool = False) -> AbstractContextManager[tuple[str, Process]]:
    return serving([SCRIPTED, "--port", "0"], {"CARAVAN_AUTH__TOKENS__ALICE": TOKEN} if guarded else {})


def chunks(count: int) -> str:
    return "".join(f"chunk-{number:09} " for number in range(count))
