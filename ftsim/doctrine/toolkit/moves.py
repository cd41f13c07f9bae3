"""Steering under either movement system, and the few vector moves that are worth weighing."""

import math

import numpy as np

from ftsim.engine.native.compiler import entry, kernel
from ftsim.engine.native.deferred import deferred
from ftsim.engine.referee.geometry import (
    COS,
    SIN,
    Located,
    Move,
    Point,
    bearing,
    dial,
    edges_crossed,
    offset,
    point_towards,
)
from ftsim.engine.rules.burns import burn_along, burn_for, spare_burn
from ftsim.engine.rules.movement import drifts, legal_moves, nearest_order, standing
from ftsim.engine.state import Drive, Ship, View
from ftsim.engine.terms import Need, Order

_AT_SPEED, _ROUND_THE_CLOCK = range(2)
_NO_THRUST, _HALF, _FULL = range(3)
_ANY_FACING = 12
_LIKELY = np.array(
    [
        (_AT_SPEED, 0, _FULL, 0),
        (_ROUND_THE_CLOCK, 0, _NO_THRUST, 0),
        *((_AT_SPEED, 0, _FULL, aside) for aside in (_ANY_FACING, 2, -2)),
        *((_ROUND_THE_CLOCK, points, _FULL, 0) for points in range(0, 12, 2)),
        *((_AT_SPEED, 0, _FULL, aside) for aside in (1, -1)),
        *((_ROUND_THE_CLOCK, points, _FULL, _ANY_FACING) for points in range(1, 12)),
        *((_ROUND_THE_CLOCK, points, _FULL, 0) for points in range(1, 12, 2)),
        *((_AT_SPEED, 0, _FULL, aside) for aside in (3, -3)),
        *((_ROUND_THE_CLOCK, points, _HALF, 0) for points in range(0, 12, 3)),
    ]
)
"""Each: what it burns for, how many points from the place, how hard, and how far aside it faces."""
FEW, SOME, MANY = 5, 13, len(_LIKELY)
"""How far down that list to look."""


@kernel
def _change_for(start: Move, place: Located, speed: float) -> tuple[float, float]:
    """Of velocity, to be making for a place at this speed, or if below 0 backing away."""
    east, north = place.x - start.x, place.y - start.y
    scale = speed / max(1e-9, math.sqrt(east * east + north * north))
    return east * scale - start.course_x * start.speed, north * scale - start.course_y * start.speed


@entry
def burn_towards(ship: Ship, start: Move, place: Located, speed: float) -> Move:
    """Under vector movement: face the place as seen from `start`, and make for it at this speed."""
    east, north = _change_for(start, place, speed)
    face = start.facing + bearing(start, place)
    return burn_for(ship.drive, start, east, north, face)


@entry
def steer_for(ship: Ship, goal: Located, speed: int) -> Order:
    """Turn as far as may be towards the goal, and spend what thrust is left on reaching `speed`."""
    if ship.is_vector:
        return burn_towards(ship, standing(ship), goal, float(max(0, int(speed)))).order
    return nearest_order(ship, bearing(ship, goal), max(0, int(speed)) - ship.speed)


@deferred(Need.VECTOR)
def _likely_move(drive: Drive, start: Move, place: Point, speed: float, number: int) -> Move:
    to_x = place.x - start.x - start.course_x * start.speed
    to_y = place.y - start.y - start.course_y * start.speed
    aim, points, share, aside = (
        _LIKELY[number, 0],
        _LIKELY[number, 1],
        _LIKELY[number, 2],
        _LIKELY[number, 3],
    )
    reach = spare_burn(drive, 2)
    if aim == _AT_SPEED:
        east, north = _change_for(start, place, speed)
        point, reach = point_towards(east, north), min(reach, int(abs(east) + abs(north)))
    else:
        point = point_towards(to_x, to_y) + points
        length = (0, max(1, reach // 2), drive.thrust)[share]
        east, north, reach = (
            length * SIN[dial(point)],
            length * COS[dial(point)],
            min(reach, length),
        )
    if aside == _ANY_FACING:
        face = start.facing if drive.any_way else point
    else:
        face = aside + point_towards(
            to_x - reach * SIN[dial(point)], to_y - reach * COS[dial(point)]
        )
    return burn_along(drive, start, east, north, point, face)


@entry
def likely_move(ship: Ship, start: Move, place: Located, speed: float, number: int) -> Move:
    """Under vector movement: one of MANY moves for a ship that has its eye on a place.

    The FEW make for the place at this speed, or drift. SOME add burns all round that end facing it,
    and the rest add burns that give up the facing to go further.
    """
    if not 0 <= number < MANY:
        raise IndexError("there is no such move")
    return _likely_move(ship.drive, start, Point(place.x, place.y), float(speed), number)


@entry
def likely_moves(view: View, ship: Ship, place: Located, speed: float, count: int) -> list[Move]:
    """The first `count` of those under vector movement, and otherwise every legal move."""
    if not ship.is_vector:
        return legal_moves(view, ship)
    here = standing(ship)
    return [likely_move(ship, here, place, speed, number) for number in range(count)]


@entry
def ahead_on_course(move: Move, place: Located) -> float:
    """How far a place lies ahead along the way that a ship is going, whichever way it faces."""
    if drifts(move):
        return (place.x - move.x) * move.course_x + (place.y - move.y) * move.course_y
    return offset(move, place)[0]


@entry
def pace_error(move: Move, place: Located, speed: float) -> float:
    """How far it is from that speed. A drift must also be towards the place, or below 0 away."""
    if drifts(move):
        east, north = _change_for(move, place, speed)
        return math.sqrt(east * east + north * north)
    return abs(move.speed - speed)


@entry
def on_table(view: View, place: Located) -> bool:
    """Always true in open space."""
    return edges_crossed(view.table, place) == 0
