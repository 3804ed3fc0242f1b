"""The page's background map: Natural Earth's coasts, borders and rivers, and the gazetteer's main towns."""

import json
from collections.abc import Callable, Iterable
from itertools import pairwise
from pathlib import Path
from typing import Any

import shapefile
import shapely

from .place import Fame, Place

Shape = Any

# Lengths are in degrees, of about 111 km.
STEPS_PER_DEGREE = 100
COAST_TOLERANCE = 0.02
ROUGH_TOLERANCE = 0.04
REMOTE_TOLERANCE = 0.12
REMOTE = 1.0
# The page clips a line by moving its points, which would bend a long segment.
LONGEST_SEGMENT = 0.5
OFFSHORE = 0.014
LARGE_TOWN = 500_000
LEAST_RIVER_RANK = 5


def write(path: Path, places: list[Place], debian: Path) -> None:
    folder = debian / "usr/share/magics/10m"
    settled = [place for place in places if place.kind in ("city", "island")]
    borders = lines(folder / "ne_10m_admin_0_boundary_lines_land", lambda _: True)
    rivers = lines(folder / "ne_10m_rivers_lake_centerlines", lambda it: it["scalerank"] <= LEAST_RIVER_RANK)
    world = {
        "steps": STEPS_PER_DEGREE,
        "land": encode_all(shapely.get_rings(shapely.orient_polygons(land(folder, settled)))),
        "borders": encode_all(shapely.simplify(borders, COAST_TOLERANCE)),
        "rivers": encode_all(shapely.simplify(rivers, ROUGH_TOLERANCE)),
        "towns": [
            [town.en, town.ja, round(town.latitude, 2), round(town.longitude, 2)]
            for town in settled
            if town.kind == "city"
            and town.ja
            and (town.fame > Fame.ORDINARY or town.population >= LARGE_TOWN)
        ],
    }
    path.write_text(json.dumps(world, ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")


def land(folder: Path, settled: list[Place]) -> list[Shape]:
    """Finer where people live. A town that the source leaves at sea, as on an atoll, gets an islet."""
    spots = shapely.points([(place.longitude, place.latitude) for place in settled])
    towns = shapely.STRtree(spots)
    pieces = []
    for shape in shapefile.Reader(folder / "ne_10m_land").iterShapes():
        rings = [shapely.LinearRing(ring) for ring in parts(shape) if len(ring) > 3]
        areas = [(ring.is_ccw, shapely.Polygon(ring).buffer(0)) for ring in rings]
        lakes = [area for is_hole, area in areas if is_hole]
        outlines = [area for is_hole, area in areas if not is_hole]
        # An island in a lake is an outline too, so only a smaller ring can be a hole in it.
        pieces += [it - shapely.union_all([lake for lake in lakes if lake.area < it.area]) for it in outlines]
    masses = [it for it in shapely.get_parts(shapely.union_all(pieces)) if it.geom_type == "Polygon"]
    coasts = []
    for mass in masses:
        is_remote = not len(towns.query(mass.envelope, "dwithin", REMOTE)) and abs(mass.centroid.y) > 50
        tolerance = REMOTE_TOLERANCE if is_remote else COAST_TOLERANCE
        if not is_remote or mass.area > tolerance**2:
            coasts.append(mass.simplify(tolerance))
    # Rounding can shrink a speck to nothing.
    solid = [coast for coast in coasts if coast.area > OFFSHORE**2]
    ashore = set(towns.query(solid, "dwithin", OFFSHORE)[1])
    islets = [spot.buffer(OFFSHORE, 2) for index, spot in enumerate(spots) if index not in ashore]
    return [*coasts, *shapely.get_parts(shapely.union_all(islets))]


def lines(path: Path, is_wanted: Callable[[dict[str, Any]], bool]) -> Shape:
    reader = shapefile.Reader(path, encodingErrors="replace")
    # By the index, because the file of borders has gaps between its shapes.
    found = map(reader.shapeRecord, range(len(reader)))
    wanted = [part for it in found if is_wanted(it.record.as_dict()) for part in parts(it.shape)]
    return shapely.get_parts(shapely.line_merge(shapely.MultiLineString(wanted)))


def parts(shape: Shape) -> list[list[tuple[float, float]]]:
    return [shape.points[start:end] for start, end in pairwise([*shape.parts, len(shape.points)])]


def encode_all(shapes: Iterable[Shape]) -> list[str]:
    return [encode(shapely.segmentize(shape, LONGEST_SEGMENT).coords) for shape in shapes]


def encode(points: Iterable[tuple[float, float]]) -> str:
    """The encoded polyline format, with longitude first: differences, zigzagged, five bits to a letter."""
    steps = [(round(x * STEPS_PER_DEGREE), round(y * STEPS_PER_DEGREE)) for x, y in points]
    letters = []
    for before, after in pairwise([(0, 0), *steps]):
        for change in (after[0] - before[0], after[1] - before[1]):
            rest = ~(change << 1) if change < 0 else change << 1
            while rest >= 32:
                letters.append(chr(63 + 32 + rest % 32))
                rest //= 32
            letters.append(chr(63 + rest))
    return "".join(letters)
