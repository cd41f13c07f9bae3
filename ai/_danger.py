"""How likely a ship is to be stopped by another's guns, as a table that is quick to read."""

import math

import numpy as np
from numpy.typing import NDArray

from ftsim.doctrine import (
    Located,
    Odds,
    Ship,
    View,
    boxes_left,
    distance_squared,
    inner_loop,
    is_armed,
    odds_at,
    step_of,
)

Ids = NDArray[np.int64]
Numbers = NDArray[np.float64]
CELLS = 72
"""Ranges in a table. The last is out of reach."""
_FIRST_ARC = np.array([max(0, (arcs & -arcs).bit_length() - 1) for arcs in range(1 << 12)], np.int8)


def danger_of(odds: Odds, boxes: int) -> float:
    """Dangers add up, and a ship survives a total of d about e**-d of the time."""
    share = min(odds.hit, odds.worth / boxes)
    return share / (1 - 0.6 * share)


def cell_width(ship: Ship) -> float:
    return float(max(1, math.ceil(ship.design.reach / (CELLS - 2))))


@inner_loop
def cell_of(cells: float) -> int:
    """For a range of this many cells' widths. Unsigned, since it is never an index from the end."""
    return np.uint64(max(0, min(CELLS - 1, int(cells + 0.999999))))  # type: ignore[return-value]


@inner_loop
def chart_danger(view: View, ship: Ship, target: Ship, table: Numbers) -> None:
    """Fill table[arc, cell] from the guns of `ship`. The last row is its best arc at each range."""
    arcs, width, boxes = len(table) - 1, cell_width(ship), boxes_left(target)
    for weapon in ship.weapons:
        if ship.fire_controls and is_armed(weapon):
            for cell in range(min(CELLS - 1, int(weapon.fit.reach / width) + 1)):
                odds = odds_at(weapon.odds, target.profile, step_of(view.rules, cell * width))
                danger = danger_of(odds, boxes)
                for arc in range(arcs):
                    table[arc, cell] += danger * (weapon.arcs >> arc & 1)
                    table[arcs, cell] = max(table[arcs, cell], table[arc, cell])


@inner_loop
def arc_of(arcs: int) -> int:
    """The first of the arcs in a line of sight."""
    return int(_FIRST_ARC[np.uint64(arcs)])


@inner_loop
def list_nearest(ships: list[Ship], place: Located, ids: Ids) -> int:
    """Fill in the ids of the ships nearest to a place, the nearest first. Gives how many."""
    # Places in `ships` until the end, since a range is quicker to work out again than to keep.
    count, furthest = 0, math.inf
    for number in range(len(ships)):
        square = distance_squared(place, ships[number])
        if square < furthest:
            count = min(len(ids), count + 1)
            at = count - 1
            while at and distance_squared(place, ships[ids[at - 1]]) > square:
                ids[at] = ids[at - 1]
                at -= 1
            ids[at] = number
            if count == len(ids):
                furthest = distance_squared(place, ships[ids[count - 1]])
    for at in range(count):
        ids[at] = ships[ids[at]].id
    return count


def nearest_ships(ships: list[Ship], place: Located, most: int) -> Ids:
    ids = np.empty(most, np.int64)
    return ids[: list_nearest(ships, place, ids)]
