"""An OTLP collector, and a server's metrics as Prometheus's parser reads them."""

import json
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from typing import Any
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from support.paths import CHECKS, INSTALLED
from support.process import Process, run, serving

_OBSERVER = [INSTALLED / "observing/bin/python", CHECKS / "sdk/observer.py"]


def serving_collector() -> AbstractContextManager[tuple[str, Process]]:
    """Its `json_lines()` are the spans."""
    return serving([*_OBSERVER, "collect"])


def fetch(url: str, headers: Mapping[str, str] = {}, body: Any = None) -> tuple[int, str]:
    data = None if body is None else json.dumps(body).encode()
    request = Request(url, data, {"Content-Type": "application/json", **headers})
    try:
        with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
            return response.status, response.read().decode()
    except HTTPError as refusal:
        return refusal.code, refusal.read().decode()


def scrape(url: str, headers: Mapping[str, str] = {}) -> Callable[..., float]:
    """Gives the sum of a metric's series that have these labels. There has to be one."""
    status, text = fetch(f"{url}/metrics", headers)
    assert status == 200, text
    samples = [json.loads(line) for line in run([*_OBSERVER, "parse", text]).splitlines()]

    def total(metric: str, **wanted: str) -> float:
        values = [it for name, labels, it in samples if name == metric and wanted.items() <= labels.items()]
        assert values, f"no {metric} with {wanted} in\n{text}"
        return float(sum(values))

    return total
