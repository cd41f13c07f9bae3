"""Where each ship of a squadron starts."""

import math

from ftsim.model.scenario.written import Formation, Squadron


def offsets(squadron: Squadron, count: int) -> list[tuple[float, float]]:
    """How far ahead and to starboard of the squadron's point, in spacings."""
    first, in_line = squadron.place_in_line or (0, count)
    return [_offset(squadron.formation, first + at, in_line) for at in range(count)]


def positions(
    squadron: Squadron, count: int, x: float, y: float, course: float
) -> list[tuple[float, float]]:
    angle = course * math.pi / 6
    sin, cos = math.sin(angle) * squadron.spacing, math.cos(angle) * squadron.spacing
    return [
        (x + round(ahead * sin + right * cos, 9), y + round(ahead * cos - right * sin, 9))
        for ahead, right in offsets(squadron, count)
    ]


def _offset(formation: Formation, number: int, count: int) -> tuple[float, float]:
    match formation:
        case "abreast":
            return 0, number - (count - 1) / 2
        case "astern":
            return -number, 0
        case "wedge":
            rank = (number + 1) // 2
            return -rank, rank if number % 2 else -rank
        case "ring":
            angle = 2 * math.pi * number / count
            return math.cos(angle), math.sin(angle)
        case "block":
            width = math.ceil(math.sqrt(count))
            return -(number // width), number % width - (width - 1) / 2
