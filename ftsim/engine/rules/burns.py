"""Choosing among vector orders, which are too many to try one by one."""

from ftsim.engine.native.compiler import either, kernel
from ftsim.engine.native.deferred import deferred
from ftsim.engine.referee.geometry import COS, SIN, Move, dial, point_towards, turn_between
from ftsim.engine.rules.vector import (
    AHEAD,
    ASTERN,
    PORT,
    STARBOARD,
    then_rotate,
    then_thrust,
    vector_fault,
    vector_move,
)
from ftsim.engine.state import Drive
from ftsim.engine.terms import Fault, Need, Order

_AIM = 0.95
"""Of a burn, what is sure to act along a course that lies between clock points."""


@kernel
def spare_burn(drive: Drive, rotations: int) -> int:
    return max(0, drive.thrust - rotations * drive.rotation_cost * drive.is_shared)


@kernel
def spare_push(drive: Drive, rotations: int, burn: int) -> int:
    spare = drive.thrusters - rotations * drive.rotation_cost - burn * drive.is_shared
    return max(0, min(drive.longest_push, spare)) if drive.pushes and not drive.any_way else 0


@kernel
def braking(drive: Drive) -> tuple[float, float]:
    """The speed that it can shed in a first turn, in which it may have to rotate, and after."""
    if not (drive.rotations or drive.any_way):
        return 0.0, 0.0
    return _AIM * spare_burn(drive, int(not drive.any_way)), _AIM * drive.thrust


@kernel
def _burn_and_push(
    drive: Drive, facing: int, turn: int, way: int, east: float, north: float
) -> tuple[float, int, int, int]:
    """For a burn this many points from the bow: the square of what it misses by, and its steps."""
    rotations = int(turn != 0) if drive.any_way else int(way != 0) + int(way != turn)
    sin, cos = SIN[dial(facing + way)], COS[dial(facing + way)]
    burn = max(0, min(spare_burn(drive, rotations), int(east * sin + north * cos + 0.5)))
    if burn == 0 or rotations > drive.rotations:
        burn, rotations = 0, int(turn != 0)
    east, north, most = east - burn * sin, north - burn * cos, spare_push(drive, rotations, burn)
    if most == 0:
        return east * east + north * north, burn, ASTERN, 0
    sin, cos = SIN[dial(facing + turn)], COS[dial(facing + turn)]
    astern, right = -east * sin - north * cos, east * cos - north * sin
    side = either(astern > abs(right), ASTERN, either(right > 0, STARBOARD, PORT))
    wanted = max(astern, abs(right))
    push = min(most, int(wanted + 0.5))
    return east * east + north * north - push * (2 * wanted - push), burn, side, push


@deferred(Need.VECTOR)
def burn_along(drive: Drive, start: Move, east: float, north: float, point: int, face: int) -> Move:
    """As `burn_for`, given the clock point that is nearest to the change."""
    turn = turn_between(start.facing, face) if drive.rotations else 0
    way = turn_between(start.facing, point)
    miss, burn, side, push = _burn_and_push(drive, start.facing, turn, way, east, north)
    # A burn that is a little off the mark can be the longer for saving a rotation.
    if way != 0 and way != turn and not drive.any_way:
        other = either(abs(way) < abs(turn_between(turn, way)), 0, turn)
        plan = _burn_and_push(drive, start.facing, turn, other, east, north)
        if plan[0] <= miss + 1e-9:
            way, (miss, burn, side, push) = other, plan
    way = either(burn > 0, way, turn)
    if drive.any_way:
        order = then_rotate(then_thrust(Order(0, 0), burn, way), turn)
    else:
        order = then_thrust(then_rotate(Order(way, burn), turn - way), push, side)
    return vector_move(start, order)


@kernel
def burn_for(drive: Drive, start: Move, east: float, north: float, face: int) -> Move:
    """The move that ends facing this way, if it can rotate, and comes near this change of velocity.

    It burns before rotating, after, or between two rotations, and pushes with what is left.
    """
    return burn_along(drive, start, east, north, point_towards(east, north), face)


@kernel
def hard_burn(drive: Drive, start: Move, east: float, north: float) -> Move:
    """The nearest to this change, however it leaves the ship facing."""
    point = point_towards(east, north)
    return burn_along(drive, start, east, north, point, start.facing if drive.any_way else point)


@deferred(Need.VECTOR)
def vector_moves(drive: Drive, start: Move) -> list[Move]:
    """Every legal move of one burn or one push, with or without a rotation on either side of it."""
    moves = [vector_move(start, Order(0, 0))]
    for turn in range(-5, 7):
        if turn and drive.rotations:
            moves.append(vector_move(start, Order(turn, 0)))
        for way in range(-5, 7):
            for length in range(1, drive.thrust + 1):
                if drive.any_way:
                    order = then_rotate(then_thrust(Order(0, 0), length, way), turn)
                else:
                    order = then_rotate(then_thrust(Order(way, 0), length, AHEAD), turn - way)
                if vector_fault(drive, order) == Fault.NONE:
                    moves.append(vector_move(start, order))
        if turn == 0 or drive.rotations:
            for side in (STARBOARD, ASTERN, PORT):
                for length in range(1, spare_push(drive, int(turn != 0), 0) + 1):
                    moves.append(vector_move(start, then_thrust(Order(turn, 0), length, side)))
    return moves
