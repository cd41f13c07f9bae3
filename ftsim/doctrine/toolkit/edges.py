"""Staying on the table, and leaving it by the right edge."""

import math

from ftsim.engine.native.compiler import entry, kernel, subroutine
from ftsim.engine.native.deferred import deferred
from ftsim.engine.referee.geometry import Located, Move, Point
from ftsim.engine.referee.legal import is_loaded
from ftsim.engine.rules.burns import braking
from ftsim.engine.rules.movement import braking_distance, hard_turn, move_after, travel
from ftsim.engine.state import Drive, Ship, View
from ftsim.engine.terms import EAST, NORTH, SOUTH, WEST, Need

EDGES = NORTH | EAST | SOUTH | WEST
LOST = 100.0
"""The least edge risk of a move after which a ship cannot stay on the table."""
_FAR = 1e9


@entry
def beyond(view: View, place: Located, edges: int) -> float:
    """How far a place lies past the worst of these edges of the table. Negative on the table."""
    north = place.y - view.table.height if edges & NORTH else -_FAR
    east = place.x - view.table.width if edges & EAST else -_FAR
    south = -place.y if edges & SOUTH else -_FAR
    west = -place.x if edges & WEST else -_FAR
    return max(max(north, east), max(south, west))


@entry
def turn_to_edge(edge: int, course: int, limit: int) -> int:
    """The turn, of at most `limit` points, towards the course that runs straight at an edge."""
    way = 3 * (edge == EAST) + 6 * (edge == SOUTH) + 9 * (edge == WEST)
    return max(-limit, min(limit, (way - course + 17) % 12 - 5))


@subroutine
def _overshoot(view: View, move: Move, edges: int, thrust: int, limit: int) -> float:
    """How far off the table a ship must go, if it turns hard for a while and then brakes."""
    least = _FAR
    for side in range(2):
        ahead, worst = move, 0.0
        for _ in range(7):
            stop = travel(ahead, 0, braking_distance(ahead.speed, thrust))
            least = min(least, max(worst, beyond(view, stop, edges)))
            if least == 0:
                return 0.0
            ahead = hard_turn(ahead, -limit if side else limit, thrust)
            worst = max(worst, beyond(view, ahead, edges))
            if worst >= least:
                break
    return least


@kernel
def stopping_distance(drive: Drive, speed: float) -> float:
    """Under vector movement, with a little to spare for the rounding of speeds."""
    first, later = braking(drive)
    left = max(0.0, speed - first)
    return left + braking_distance(left, later) + min(0.5, left)


@deferred(Need.VECTOR)
def _drift_overshoot(view: View, move: Move, edges: int, drive: Drive) -> float:
    """It need only shed its speed towards these edges: both ways at once, or one way first."""
    east, north = move.course_x * move.speed, move.course_y * move.speed
    east *= (edges & (EAST if east > 0 else WEST)) != 0
    north *= (edges & (NORTH if north > 0 else SOUTH)) != 0
    speed, rate = max(1e-9, math.sqrt(east * east + north * north)), max(0.5, braking(drive)[1])
    share, wait = stopping_distance(drive, speed) / speed, abs(east * north) / rate
    across, up = stopping_distance(drive, abs(east)), stopping_distance(drive, abs(north))
    least = beyond(view, Point(move.x + share * east, move.y + share * north), edges)
    for x, y in ((across + wait, up), (across, up + wait)):
        stop = Point(move.x + math.copysign(x, east), move.y + math.copysign(y, north))
        least = min(least, beyond(view, stop, edges))
    return max(0.0, least)


@kernel
def _must_overshoot(view: View, ship: Ship, move: Move, edges: int, hits: int) -> float:
    design = ship.design
    if ship.is_vector:
        return _drift_overshoot(view, move, edges, design.drives[hits])
    return _overshoot(view, move, edges, design.thrusts[hits], design.turn_limits[hits])


@kernel
def _has_yet_to_launch(view: View, ship: Ship) -> bool:
    waits = False
    for bay in ship.bays:
        waits |= is_loaded(view, ship, bay)
    return waits and ship.design.holds_steady


@entry
def edge_risk(view: View, ship: Ship, move: Move) -> float:
    """0 if safe, LOST or more if the ship cannot stay on the table, and between them under 1.

    That is if a drive hit would carry it off, or the steady turn that a carrier needs to launch.
    """
    way_out = ship.side.goal.exit * ship.is_runner
    if not view.table.bounded or beyond(view, move, way_out) > 0:
        return 0.0
    edges, design, risk = EDGES & ~way_out, ship.design, 0.0
    past = beyond(view, move, edges)
    if past > 0:
        return 10 * LOST + past
    # With one drive hit, and then if that is not safe, as it is.
    for hits in range(max(1, ship.drive_hits), ship.drive_hits - 1, -1):
        if not ship.is_vector and past + braking_distance(move.speed, design.thrusts[hits]) <= 0:
            break
        over = _must_overshoot(view, ship, move, edges, hits)
        if over == 0:
            break
        risk = LOST + over if hits == ship.drive_hits else over / (over + 5)
    if risk < LOST and _has_yet_to_launch(view, ship):
        over = _must_overshoot(view, ship, move_after(move, 0, 0), edges, ship.drive_hits)
        risk = max(risk, over / (over + 2))
    return risk
