"""Countries, regions, towns and sites in one table, with our own names laid over GeoNames."""

import re
from pathlib import Path

from . import geonames
from .cldr import COUNTRIES, EN, JA
from .files import Row, own_table
from .place import Fame, Place, plain

# Territories that GeoNames files under another country, or for which it names no usable capital.
SEATS = {
    "AC": ("SH", "Georgetown"),
    "BQ": ("BQ", "Kralendijk"),
    "CQ": ("GG", "Sark"),
    "EA": ("ES", "Ceuta"),
    "EH": ("EH", "Laayoune"),
    "IC": ("ES", "Las Palmas de Gran Canaria"),
    "PS": ("PS", "Ramallah"),
    "PW": ("PW", "Ngerulmud"),
    "TA": ("SH", "Edinburgh of the Seven Seas"),
    "TK": ("TK", "Fale old settlement"),
}
WITHOUT_TOWNS = {
    "AQ": (-77.85, 166.67, "Antarctica/McMurdo"),
    "BV": (-54.42, 3.36, "Etc/UTC"),
    "CP": (10.3, -109.22, "Etc/GMT+8"),
    "DG": (-7.31, 72.41, "Indian/Chagos"),
    "HM": (-53.1, 73.52, "Indian/Kerguelen"),
    "IO": (-7.31, 72.41, "Indian/Chagos"),
    "UM": (19.28, 166.65, "Pacific/Wake"),
}


class Gazetteer:
    def __init__(self, debian: Path) -> None:
        self.source = geonames.GeoNames(debian)
        self.regions = self.source.regions()
        for row in own_table("towns.csv"):
            town = self.town(row["country"], row["en"])
            town.rename(row["en"], row["ja"])
            town.fame = Fame.WELL_KNOWN
        for row in own_table("minor-towns.csv"):
            self.town(row["country"], row["en"]).rename(row["en"], row["ja"])
        self.areas = [self.area(row) for row in own_table("areas.csv")]
        self.capitals = self.find_capitals()
        # The American state is as likely to be meant as the country, so a request for it gets a question.
        next(region for region in self.regions if region.en == "Georgia").fame = Fame.COUNTRY

    def places(self) -> list[Place]:
        wider = [*self.countries(), *self.areas, *self.regions]
        bases = {place.town for place in wider}
        towns = [
            town
            for country in COUNTRIES
            for town in self.source.towns[country]
            if town in bases or is_worth_keeping(town)
        ]
        return sorted([*wider, *towns], key=lambda place: (-place.fame, -place.population))

    def rows(self, places: list[Place]) -> list[Row]:
        zones = {place.country: place.zone for place in places if place.kind == "country"}
        return [
            (
                place.country,
                place.kind,
                place.en,
                place.ja,
                round(place.latitude, 3),
                round(place.longitude, 3),
                "" if place.kind != "country" and place.zone == zones[place.country] else place.zone,
                place.population,
                place.fame.value,
                place.region,
                f"{place.town.country}:{place.town.en}" if place.town else "",
                "|".join(place.other_names()),
            )
            for place in places
        ]

    def town(self, country: str, names: str, near: Place | None = None) -> Place:
        town = self.source.find(country, names.split("|"), near)
        if town is None:
            raise LookupError(f"GeoNames has no {names} in {country}")
        return town

    def area(self, row: dict[str, str]) -> Place:
        area = Place(row["country"], row["kind"], "", "", float(row["latitude"]), float(row["longitude"]), "")
        area.rename(row["en"], row["ja"])
        area.town = self.town(area.country, row["town"], near=area)
        area.zone, area.fame = area.town.zone, Fame.WELL_KNOWN
        names = {plain(name) for name in area.aliases if name}
        for region in self.regions:
            if region.country == area.country and names & {plain(name) for name in region.aliases}:
                area.region, area.population = region.region, region.population
                area.aliases += [region.en, region.ja]
                self.regions.remove(region)
                break
        return area

    def find_capitals(self) -> dict[str, Place]:
        records = geonames.read("countries")
        capitals = {}
        for code in COUNTRIES:
            if code in WITHOUT_TOWNS:
                continue
            country, name = SEATS.get(code) or (code, records[code]["capital"].strip())
            capitals[code] = self.town(country, name)
            if capitals[code].population > 100_000:
                capitals[code].fame = Fame.WELL_KNOWN
        return capitals

    def countries(self) -> list[Place]:
        records = geonames.read("countries")
        own_names = {row["country"]: row for row in own_table("country-names.csv")}
        countries = []
        for code in COUNTRIES:
            capital = self.capitals.get(code)
            site = (capital.latitude, capital.longitude, capital.zone) if capital else WITHOUT_TOWNS[code]
            country = Place(code, "country", EN.territories[code], JA.territories[code], *site)
            country.population = records.get(code, {}).get("population", 0)
            country.fame, country.town = Fame.COUNTRY, capital
            if code in own_names:
                country.rename(own_names[code]["en"], own_names[code]["ja"])
            countries.append(country)
        return countries


def is_worth_keeping(town: Place) -> bool:
    """A small town with a Japanese name is usually a sight; short names would only collide with words."""
    named = town.population >= 3_000 and len(town.ja) >= (2 if town.country == "JP" else 5)
    is_district = re.search(r"\d|[(/]", town.en) is not None
    return town.fame > Fame.ORDINARY or (not is_district and (town.population >= 15_000 or named))
