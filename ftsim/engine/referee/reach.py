"""What a blast or a strip reaches. The engine resolves by this, and doctrines plan with it."""

import math

from ftsim.engine.native.compiler import entry, kernel
from ftsim.engine.referee.geometry import Located, Point, distance, gap_squared, is_inside
from ftsim.engine.state import Area
from ftsim.model.scenario.starts import EPSILON


@kernel
def far_end(start: Located, through: Located, length: float) -> Point:
    share = length / max(EPSILON, distance(start, through))
    return Point(start.x + (through.x - start.x) * share, start.y + (through.y - start.y) * share)


@entry
def strength_at(area: Area, strength: int, start: Located, end: Located, place: Located) -> int:
    """How many times a thing here is attacked. A blast starts and ends at its centre."""
    squared = gap_squared(start, end, place)
    along = (place.x - start.x) * (end.x - start.x) + (place.y - start.y) * (end.y - start.y)
    length = distance(start, end)
    if not (is_inside(squared, area.radius) and -EPSILON <= along <= length * (length + EPSILON)):
        return 0
    faded = math.ceil((math.sqrt(squared) - EPSILON) / area.fades) - 1 if area.fades else 0
    return max(0, strength - max(0, faded))
