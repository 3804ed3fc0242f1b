"""Reads the inputs and writes the tables."""

import csv
import json
from collections.abc import Iterable, Sequence
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
Row = Sequence[object]


def own_table(name: str) -> list[dict[str, str]]:
    with (ROOT / "tables" / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def package_path(package: str, path: str) -> Path:
    return Path(str(distribution(package).locate_file(path)))


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def write_table(path: Path, rows: Iterable[Row]) -> None:
    """The crate binary-searches the first column in place, so rows are sorted by it and never quoted."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n", quoting=csv.QUOTE_NONE, quotechar=None)
        writer.writerows(sorted(rows, key=lambda row: str(row[0])))
