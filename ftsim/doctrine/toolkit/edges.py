"""Staying on the table, and leaving it by the right edge."""

from ftsim.engine.native.compiler import entry, kernel, subroutine
from ftsim.engine.referee.geometry import Located
from ftsim.engine.referee.legal import is_loaded
from ftsim.engine.rules.movement import Move, braking_distance, hard_turn, move_after, travel
from ftsim.engine.state import Ship, View
from ftsim.engine.terms import EAST, NORTH, SOUTH, WEST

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
def _has_yet_to_launch(view: View, ship: Ship) -> bool:
    waits = False
    for bay in ship.bays:
        waits |= is_loaded(view, ship, bay)
    return waits and view.rules.carrier_holds_steady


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
        if past + braking_distance(move.speed, design.thrusts[hits]) <= 0:
            break
        over = _overshoot(view, move, edges, design.thrusts[hits], design.turn_limits[hits])
        if over == 0:
            break
        risk = LOST + over if hits == ship.drive_hits else over / (over + 5)
    if risk < LOST and _has_yet_to_launch(view, ship):
        over = _overshoot(view, move_after(move, 0, 0), edges, ship.thrust, ship.turn_limit)
        risk = max(risk, over / (over + 2))
    return risk
