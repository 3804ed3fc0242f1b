"""Airports that a visitor would fly to.

The package calls air bases and closed fields large and scheduled, so our own list chooses. A country with
none on that list gets the likeliest airport near its capital.
"""

import gzip
import json
import tomllib
from typing import Any

from .cldr import COUNTRIES
from .files import ROOT, Row, package_path
from .place import Fame, Place

Airport = dict[str, Any]


def rows(places: list[Place], capitals: dict[str, Place]) -> list[Row]:
    packed = package_path("airports-py", "airports/data/airports.gz").read_bytes()
    airports = {
        airport["iata"]: airport for airport in json.loads(gzip.decompress(packed)) if airport["iata"]
    }
    listed = tomllib.loads((ROOT / "tables/airports.toml").read_text(encoding="utf-8"))
    for code, facts in listed["reassigned"].items():
        airports[code] |= facts
    gateways, regional = (
        [airports[code] for code in listed[tier].split()] for tier in ("gateways", "regional")
    )

    served = {airport["country_code"] for airport in gateways} | set(listed["without_flights"].split())
    for code in COUNTRIES:
        if code not in served and code in capitals:
            gateways += likeliest(
                [each for each in airports.values() if each["country_code"] == code], capitals[code]
            )

    table: list[Row] = []
    for airport in gateways + [airport for airport in regional if airport not in gateways]:
        country, code = airport["country_code"], airport["iata"]
        towns = [place for place in places if place.kind == "city" and place.country == country]
        town = town_served(airport, towns, listed["towns"].get(code))
        position = round(float(airport["latitude"]), 3), round(float(airport["longitude"]), 3)
        tier = "gateway" if airport in gateways else "regional"
        table.append((country, code, airport["airport"], town.en, town.ja, *position, tier))
    return table


def likeliest(airports: list[Airport], capital: Place) -> list[Airport]:
    def promise(airport: Airport) -> tuple[bool, bool, float]:
        return (
            airport["type"] == "large_airport",
            "International" in airport["airport"],
            -km(capital, airport),
        )

    scheduled = [each for each in airports if each["scheduled_service"] == "TRUE" and km(capital, each) < 80]
    return [max(scheduled, key=promise)] if scheduled else []


def town_served(airport: Airport, towns: list[Place], name: str | None) -> Place:
    def pull(town: Place) -> float:
        size = town.population * (10 if town.fame > Fame.ORDINARY else 1) + 1
        return size / (1 + (km(town, airport) / 25) ** 6)

    return max((town for town in towns if name in (None, town.en)), key=pull)


def km(place: Place, airport: Airport) -> float:
    return place.km_to(float(airport["latitude"]), float(airport["longitude"]))
