"""National public holidays: one row for each holiday, with all its dates."""

import re
from collections import defaultdict

import holidays

from .cldr import COUNTRIES
from .files import Row, own_table

YEARS = range(2026, 2031)
REMARK = re.compile(r" \(((?:observed|estimated|, )+)\)")


def rows() -> list[Row]:
    translated = {row["en"]: row["ja"] for row in own_table("holiday-names.csv")}
    supported = holidays.list_supported_countries()
    return [row for code in COUNTRIES if code in supported for row in country_rows(code, translated)]


def country_rows(code: str, translated: dict[str, str]) -> list[Row]:
    english = holidays.country_holidays(code, years=YEARS, language="en_US")
    in_japanese = "ja" in english.supported_languages
    japanese = holidays.country_holidays(code, years=YEARS, language="ja") if in_japanese else None
    dates: dict[tuple[str, str], list[str]] = defaultdict(list)
    for day in sorted(english):
        for name in english.get_list(day):
            en = REMARK.sub("", name)
            ja = japanese[day] if japanese else translated.get(en, "")
            if "observed" in name:
                en, ja = f"{en} (observed)", ja and f"{ja}の振替休日"
            dates[en, ja].append(f"{day}?" if "estimated" in name else str(day))
    return [(code, en, ja, " ".join(days)) for (en, ja), days in dates.items()]
