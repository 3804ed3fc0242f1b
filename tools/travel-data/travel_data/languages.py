"""The languages of each country: CLDR's figures, corrected to what a traveller should be told."""

from dataclasses import dataclass
from functools import cache

from babel.languages import get_territory_language_info

from .cldr import COUNTRIES, EN, JA
from .files import Row, own_table

STATUSES = {"official": "official", "de_facto_official": "de-facto", "official_regional": "regional"}
LEAST_SHARE = {"official": 0, "de-facto": 0, "regional": 3, "spoken": 10}
# Unknown, or dialects whose speakers use the standard language with visitors.
LEFT_OUT = {"aln", "bar", "nds", "und", "vls"}
JAPANESE_NAMES = {
    "apc": "レバント・アラビア語",
    "apd": "スーダン・アラビア語",
    "mey": "ハッサニヤ・アラビア語",
    "zgh": "タマジクト語（ベルベル語）",
}


@dataclass
class Spoken:
    code: str
    status: str
    share: str


def rows() -> list[Row]:
    codes = {language.code for country in COUNTRIES for language in spoken_in(country)}
    return [(code, EN.languages[code], JAPANESE_NAMES.get(code, JA.languages.get(code))) for code in codes]


@cache
def spoken_in(country: str) -> list[Spoken]:
    """Official languages come first; within a status, corrected ones lead and the rest go by share."""
    shares: dict[str, float] = {}
    statuses: dict[str, str] = {}
    figures = get_territory_language_info(country)
    for tag in sorted(figures, key=lambda tag: (-share_of(figures[tag]), tag)):
        # CLDR counts each script of a language apart.
        code = tag.split("_")[0]
        shares.setdefault(code, share_of(figures[tag]))
        if statuses.get(code, "spoken") == "spoken":
            statuses[code] = STATUSES.get(str(figures[tag]["official_status"]), "spoken")
    statuses = {code: status for code, status in statuses.items() if shares[code] >= LEAST_SHARE[status]}
    corrected = corrections().get(country, {})
    statuses = corrected | {code: status for code, status in statuses.items() if code not in corrected}
    languages = [
        Spoken(code, status, f"{shares[code]:.3g}" if code in shares else "")
        for code, status in statuses.items()
        if status != "none" and code not in LEFT_OUT and code in EN.languages
    ]
    return sorted(languages, key=lambda language: language.status not in ("official", "de-facto"))


def share_of(figures: dict[str, float | str | None]) -> float:
    return float(figures["population_percent"] or 0)


@cache
def corrections() -> dict[str, dict[str, str]]:
    return {
        row["country"]: dict(entry.split(":") for entry in row["languages"].split())
        for row in own_table("languages.csv")
    }
