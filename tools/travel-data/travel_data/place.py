"""One entry of the gazetteer."""

import math
import unicodedata
from dataclasses import dataclass, field
from enum import IntEnum


class Fame(IntEnum):
    """How strongly a place claims its name against others of that name."""

    ORDINARY = 0
    WELL_KNOWN = 1
    COUNTRY = 2


@dataclass(eq=False)
class Place:
    country: str
    kind: str
    en: str
    ja: str
    latitude: float
    longitude: float
    zone: str
    population: int = 0
    region: str = ""
    fame: Fame = Fame.ORDINARY
    town: "Place | None" = None
    aliases: list[str] = field(default_factory=list)

    def rename(self, en: str, ja: str) -> None:
        """Takes `|`-separated names; the first of each is printed, and the former names stay as aliases."""
        self.aliases += [self.en, self.ja, *en.split("|"), *ja.split("|")]
        self.en, self.ja = en.split("|")[0], ja.split("|")[0]

    def other_names(self) -> list[str]:
        distinct = {plain(name): name for name in self.aliases if name}
        return [name for key, name in distinct.items() if key not in (plain(self.en), plain(self.ja))]

    def km_to(self, latitude: float, longitude: float) -> float:
        """A flat-earth estimate, good enough to pick the nearest of several."""
        east = (longitude - self.longitude) * math.cos(math.radians(latitude))
        return 111.2 * math.hypot(latitude - self.latitude, east)


def plain(name: str) -> str:
    """Lower case without Latin accents."""
    letters = unicodedata.normalize("NFD", name.casefold())
    return "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")
