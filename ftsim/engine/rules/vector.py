"""Vector movement: a ship drifts, and then rotates, burns and pushes in the order written.

An Order's `turn` is its first rotation. A small `accelerate` is a burn, or below 0 a push astern.
A large one holds up to five steps, so that one kind of Order serves both movement systems.
"""

import math

from ftsim.engine.native.compiler import entry, kernel
from ftsim.engine.native.deferred import deferred
from ftsim.engine.referee.geometry import COS, SIN, Move, clock_point, dial, point_towards
from ftsim.engine.state import Drive
from ftsim.engine.terms import Fault, Need, Order
from ftsim.model.scenario.starts import EPSILON

AHEAD, STARBOARD, ASTERN, PORT = 0, 3, 6, 9
ROTATE = 12
"""A step is a rotation, or thrust towards one of the 12 clock points from the bow."""
_AMOUNTS, _STEPS, _PACKED = 32, 512, 1024
MOST_STEPS = 5
_TOO_MUCH = _AMOUNTS - 1
"""As a burn, more than any drive has."""


@entry
def steps_of(order: Order) -> int:
    """Those that follow its first rotation, for `next_step`."""
    accelerate = order.accelerate
    if accelerate >= _PACKED:
        return accelerate // _PACKED if accelerate % _PACKED == 0 else _TOO_MUCH
    if abs(accelerate) > _TOO_MUCH:
        return _TOO_MUCH
    return accelerate if accelerate >= 0 else ASTERN * _AMOUNTS - accelerate


@entry
def next_step(steps: int) -> tuple[int, int, int]:
    """What it is, by how much, and the steps after it."""
    return steps % _STEPS // _AMOUNTS, steps % _AMOUNTS, steps // _STEPS


@kernel
def _then(order: Order, what: int, amount: int) -> Order:
    steps, place = steps_of(order), 1
    if amount == 0:
        return order
    if steps == 0 and what == AHEAD and amount > 0:
        return Order(order.turn, amount)
    while place <= steps:
        place *= _STEPS
    if place >= _STEPS**MOST_STEPS or not 0 < amount < _TOO_MUCH:
        return Order(order.turn, _TOO_MUCH)
    return Order(order.turn, (steps + place * (what * _AMOUNTS + amount)) * _PACKED)


@entry
def then_rotate(order: Order, points: int) -> Order:
    """The order with a rotation added, to starboard or if below 0 to port."""
    if order.turn == 0 and order.accelerate == 0:
        return Order((points + 5) % 12 - 5, 0)
    return _then(order, ROTATE, points % 12)


@entry
def then_thrust(order: Order, length: int, points: int = AHEAD) -> Order:
    """The order with a burn added, or with a push this many points clockwise from the bow."""
    return _then(order, points % 12, length)


@deferred(Need.VECTOR)
def vector_fault(drive: Drive, order: Order) -> Fault:
    steps, rotations = steps_of(order), int(order.turn != 0)
    burnt = pushed = pushes = ways = 0
    while steps:
        what, amount, steps = next_step(steps)
        if what == ROTATE:
            rotations += 1
        elif what == AHEAD or (drive.any_way and what < ROTATE):
            burnt += amount
        else:
            is_new = what % 3 == 0 and what < ROTATE and not ways >> what & 1
            if not (is_new and pushes < drive.pushes and amount <= drive.longest_push):
                return Fault.BAD_PUSH
            pushed, pushes, ways = pushed + amount, pushes + 1, ways | 1 << what
    if rotations > drive.rotations or not -6 <= order.turn <= 6:
        return Fault.TOO_SHARP
    thrusters = rotations * drive.rotation_cost + pushed
    if thrusters > drive.thrusters or burnt + thrusters * drive.is_shared > drive.thrust:
        return Fault.TOO_MUCH_THRUST
    return Fault.NONE


@deferred(Need.VECTOR)
def vector_move(start: Move, order: Order) -> Move:
    """The place is exact. The new speed is the whole move, to the nearest unit."""
    east, north = start.course_x * start.speed, start.course_y * start.speed
    facing, steps = start.facing + order.turn, steps_of(order)
    while steps:
        what, amount, steps = next_step(steps)
        if what == ROTATE:
            facing += amount
        else:
            way = dial(facing + what)
            east, north = east + SIN[way] * amount, north + COS[way] * amount
    length = math.sqrt(east * east + north * north)
    course, course_x, course_y = start.course, start.course_x, start.course_y
    if length > EPSILON:
        course, course_x, course_y = point_towards(east, north), east / length, north / length
    x, y, speed = start.x + east, start.y + north, int(length + 0.5 + EPSILON)
    return Move(order, x, y, course, speed, clock_point(facing), course_x, course_y)
