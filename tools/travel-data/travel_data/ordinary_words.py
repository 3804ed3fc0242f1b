"""Place names that are also everyday words, and so need a clear cue to count as places."""

import re
from pathlib import Path

from .files import Row
from .place import Fame, Place, plain

# The dictionary also lists "china", "japan" and "berlin", which no traveller means as words.
WELL_KNOWN_BUT_ORDINARY = {
    *("bath", "bled", "buffalo", "chad", "cork", "hue", "java", "jersey", "jordan", "la", "male", "nice"),
    *("petra", "phoenix", "pyramids", "reunion", "split", "turkey", "us", "victoria", "emirates", "lax"),
    *("キャンディ", "コーク", "ゴール", "スプリット", "フェニックス", "ブレッド", "マスカット", "ロス"),
    *("日光", "高山"),
}


def ordinary_words(places: list[Place], debian: Path) -> list[Row]:
    words = (debian / "usr/share/dict/american-english").read_text(encoding="utf-8").split()
    dictionary = {word for word in words if word.islower()}
    ordinary, well_known = set(), set()
    for place in places:
        for name in (place.en, *place.aliases):
            parts = re.split("[ -]", plain(name))
            if all(part in dictionary for part in parts):
                ordinary.add(" ".join(parts))
                if place.fame > Fame.ORDINARY or (place.kind == "region" and place.country == "US"):
                    well_known.add(" ".join(parts))
    return [(name,) for name in ordinary - well_known | WELL_KNOWN_BUT_ORDINARY]
