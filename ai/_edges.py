"""Staying on the table, and leaving it by the right edge."""

from ftsim.doctrine import EAST, NORTH, SOUTH, WEST, Move, Order, Ship, View, travel
from ftsim.engine.geometry import Located

EDGES = NORTH | EAST | SOUTH | WEST
LOST = 100.0
"""The least edge risk of a move after which a ship cannot stay on the table."""
_FAR = 1e9


def then(move: Move, turn: int, accelerate: int) -> Move:
    """The move after this one. Whether the ship has the thrust for it is not checked."""
    speed = max(0, move.speed + accelerate)
    x, y, course = travel(move, turn, float(speed))
    return Move(Order(turn, speed - move.speed), x, y, course, speed)


def beyond(view: View, place: Located, edges: int) -> float:
    """How far a place lies past the worst of these edges. Negative on the table."""
    table = view.table
    return max(
        max(
            place.y - table.height if edges & NORTH else -_FAR, -place.y if edges & SOUTH else -_FAR
        ),
        max(place.x - table.width if edges & EAST else -_FAR, -place.x if edges & WEST else -_FAR),
    )


def turn_to_exit(exit_edge: int, course: int, limit: int) -> int:
    """The turn, of at most `limit` points, towards the course that runs straight at an edge."""
    way = 3 * (exit_edge == EAST) + 6 * (exit_edge == SOUTH) + 9 * (exit_edge == WEST)
    return max(-limit, min(limit, (way - course + 17) % 12 - 5))


def _braking_distance(speed: int, thrust: int) -> float:
    turns = speed // max(1, thrust)
    return turns * (speed - max(1, thrust) * (turns + 1) / 2)


def _overshoot(view: View, move: Move, thrust: int, limit: int) -> float:
    """How far off the table a ship must go, if it turns hard for a while and then brakes."""
    edges, least = EDGES & ~view.goal.exit, _FAR
    for turn in (limit, -limit):
        ahead, worst = move, 0.0
        for _ in range(7):
            stop = travel(ahead, 0, _braking_distance(ahead.speed, thrust))
            least = min(least, max(worst, beyond(view, stop, edges)))
            ahead = then(ahead, turn, limit - thrust)
            worst = max(worst, beyond(view, ahead, edges))
            if worst >= least:
                break
    return least


def edge_risk(view: View, ship: Ship, move: Move) -> float:
    """0 if safe, under 1 if a drive hit would carry the ship off the table, else LOST or more."""
    if not view.table.bounded or beyond(view, move, view.goal.exit) > 0:
        return 0.0
    past = beyond(view, move, EDGES & ~view.goal.exit)
    if past > 0:
        return 10 * LOST + past
    if past + _braking_distance(move.speed, ship.thrust // 2) <= 0:
        return 0.0
    risk, design = 0.0, ship.design
    for hits in (min(1, ship.drive_hits + 1), ship.drive_hits):
        over = _overshoot(view, move, design.thrusts[hits], design.turn_limits[hits])
        if over == 0:
            break
        risk = LOST + over if hits == ship.drive_hits else over / (over + 5)
    return risk
