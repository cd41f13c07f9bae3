"""How ships move: which orders are legal, and where each one ends.

The engine, the doctrines and the replay all ask here. Cinematic movement is written out, and vector
movement is handed on to vector.py and burns.py.
"""

from ftsim.engine.native.compiler import either, entry, kernel
from ftsim.engine.native.deferred import deferred
from ftsim.engine.native.tuples import field_or
from ftsim.engine.referee.geometry import (
    COS,
    SIN,
    Facing,
    Located,
    Move,
    Position,
    clock_point,
    dial,
    facing_of,
    gap_squared,
)
from ftsim.engine.rules.burns import burn_for, hard_burn, spare_burn, spare_push, vector_moves
from ftsim.engine.rules.vector import vector_fault, vector_move
from ftsim.engine.state import Rules, Ship, View
from ftsim.engine.terms import Fault, Need, Order

STEADY = Order(0, 0)
_course_x, _course_y = field_or("course_x", 0.0), field_or("course_y", 0.0)
_short_first_leg = field_or("short_first_leg", False)


@entry
def drifts(thing: Facing) -> bool:
    """Whether it is a ship, or a ship's move, under vector movement."""
    return (_course_x(thing) != 0) | (_course_y(thing) != 0)


@entry
def standing(ship: Ship) -> Move:
    """Where the ship is now, as a move to look ahead from."""
    x, y, course_x, course_y = ship.x, ship.y, ship.course_x, ship.course_y
    return Move(STEADY, x, y, ship.course, ship.speed, ship.facing, course_x, course_y)


@entry
def can_pivot(rules: Rules, speed: int) -> bool:
    """Whether a ship that stays at this speed may take any course."""
    return speed == 0 and rules.halted_pivot


@entry
def order_fault(rules: Rules, ship: Ship, order: Order) -> Fault:
    if ship.is_vector:
        return vector_fault(ship.drive, order)
    turn, accelerate = order.turn, order.accelerate
    if can_pivot(rules, ship.speed) and accelerate == 0 and -6 <= turn <= 6:
        return Fault.NONE
    if not -ship.turn_limit <= turn <= ship.turn_limit:
        return Fault.TOO_SHARP
    if not abs(turn) - ship.thrust <= accelerate <= ship.thrust - abs(turn):
        return Fault.TOO_MUCH_THRUST
    return Fault.BACKWARDS if ship.speed + accelerate < 0 else Fault.NONE


@kernel
def _sail(start: Facing, turn: int, length: float) -> Position:
    """Half the turn, rounded towards zero, then half the move; then the rest of each."""
    midway, course = dial(start.course + (turn + (turn < 0)) // 2), dial(start.course + turn)
    x = start.x + (SIN[midway] + SIN[course]) * length / 2
    y = start.y + (COS[midway] + COS[course]) * length / 2
    return Position(x, y, either(course == 0, 12, course))


@entry
def travel(start: Facing, turn: int, length: float) -> Position:
    """Where a move of this length ends, and facing which way. A turn does not bend a drift."""
    if drifts(start):
        x, y = start.x + _course_x(start) * length, start.y + _course_y(start) * length
        return Position(x, y, clock_point(facing_of(start) + turn))
    return _sail(start, turn, length)


@kernel
def _sail_ship(ship: Ship, turn: int, length: float) -> Position:
    """A short first leg gives its odd half to the second."""
    x, y, course = _sail(ship, turn, length)
    if ship.short_first_leg:
        odd, midway = length / 2 - int(length / 2), dial(ship.course + (turn + (turn < 0)) // 2)
        x, y = x + odd * (SIN[course] - SIN[midway]), y + odd * (COS[course] - COS[midway])
    return Position(x, y, course)


@kernel
def _cinematic_move(ship: Ship, order: Order) -> Move:
    speed = ship.speed + order.accelerate
    x, y, course = _sail_ship(ship, order.turn, float(speed))
    return Move(order, x, y, course, speed, course)


@entry
def move_of(ship: Ship, order: Order) -> Move:
    """Where an order leaves the ship."""
    if ship.is_vector:
        return vector_move(standing(ship), order)
    return _cinematic_move(ship, order)


@entry
def heading_of(move: Move) -> tuple[float, float]:
    """A step of 1 along its course, east and north."""
    if drifts(move):
        return move.course_x, move.course_y
    return SIN[dial(move.course)], COS[dial(move.course)]


@entry
def move_after(move: Move, turn: int, accelerate: int) -> Move:
    """A further move, for looking ahead. Whether the ship has the thrust is not checked."""
    if drifts(move):
        return vector_move(move, Order(turn, accelerate))
    speed = max(0, move.speed + accelerate)
    x, y, course = _sail(move, turn, float(speed))
    return Move(Order(turn, speed - move.speed), x, y, course, speed, course)


@entry
def coast(ship: Ship) -> Move:
    """Where the ship ends if it keeps its course and speed."""
    if ship.is_vector:
        x, y = ship.x + ship.course_x * ship.speed, ship.y + ship.course_y * ship.speed
        return Move(
            STEADY, x, y, ship.course, ship.speed, ship.facing, ship.course_x, ship.course_y
        )
    x, y, course = _sail(ship, 0, float(ship.speed))
    return Move(STEADY, x, y, course, ship.speed, course)


@entry
def widest_turn(view: View, ship: Ship) -> int:
    """The most points that it can turn now, which for a halted ship may be all the way round."""
    return 6 if can_pivot(view.rules, ship.speed) else min(6, ship.turn_limit)


@entry
def spare_thrust(ship: Ship, turn: int) -> int:
    """What a turn leaves for changing speed."""
    if ship.is_vector:
        return spare_burn(ship.drive, int(turn != 0))
    return max(0, ship.thrust - abs(turn)) if abs(turn) <= ship.turn_limit else 0


@entry
def nearest_order(ship: Ship, turn: int, accelerate: int) -> Order:
    """As much of the turn as the ship can make under way, then of the change of speed."""
    turn = max(-ship.turn_limit, min(ship.turn_limit, turn))
    if ship.is_vector:
        astern = spare_push(ship.drive, int(turn != 0), 0)
        return Order(turn, max(-astern, min(spare_thrust(ship, turn), accelerate)))
    spare = ship.thrust - abs(turn)
    return Order(turn, max(-spare, min(spare, accelerate)))


@entry
def legal_moves(view: View, ship: Ship) -> list[Move]:
    """Every move that a ship of either side could order now. Coasting comes first.

    Under vector movement it leaves out orders with more than one burn or push.
    """
    if ship.is_vector:
        return vector_moves(ship.drive, standing(ship))
    widest, count = widest_turn(view, ship), 1
    for turn in range(-widest, widest + 1):
        spare = spare_thrust(ship, turn)
        count += min(spare, ship.speed) + spare + (turn != 0)
    moves, count = [_cinematic_move(ship, STEADY)] * count, 1
    for turn in range(-widest, widest + 1):
        spare = spare_thrust(ship, turn)
        for accelerate in range(-min(spare, ship.speed), spare + 1):
            if turn or accelerate:
                moves[count] = _cinematic_move(ship, Order(turn, accelerate))
                count += 1
    return moves


@entry
def few_moves(view: View, ship: Ship, speed: float) -> list[Move]:
    """A legal move for each turn, at the nearest speed to this one that it leaves thrust for.

    Under vector movement, one for each clock point: the nearest to flying that way at this speed.
    """
    if ship.is_vector:
        here = standing(ship)
        east, north = ship.course_x * ship.speed, ship.course_y * ship.speed
        return [
            burn_for(ship.drive, here, speed * SIN[way] - east, speed * COS[way] - north, way)
            for way in range(12)
        ]
    widest = widest_turn(view, ship)
    moves = [coast(ship)] * (2 * widest + 1)
    for turn in range(-widest, widest + 1):
        spare = spare_thrust(ship, turn)
        accelerate = max(-spare, min(spare, max(0, int(speed + 0.5)) - ship.speed))
        moves[turn + widest] = _cinematic_move(ship, Order(turn, accelerate))
    return moves


@kernel
def braking_distance(speed: float, thrust: float) -> float:
    """How much further a ship goes while it spends all this thrust on stopping."""
    rate = thrust if thrust else 0.5
    turns = int(speed / rate)
    return turns * (speed - rate * (turns + 1) / 2)


@kernel
def hard_turn(move: Move, turn: int, thrust: int) -> Move:
    """A further move, by a drive of this thrust that brakes with what the turn leaves."""
    return move_after(move, turn, min(0, abs(turn) - thrust))


@kernel
def swerve(ship: Ship, move: Move, side: int) -> Move:
    """A further move that gets it as far to starboard (1) or port (-1) as may be, or brakes (0)."""
    if not ship.is_vector:
        return hard_turn(move, side * min(3, ship.turn_limit), ship.thrust)
    if side == 0:
        return hard_burn(ship.drive, move, -move.course_x * move.speed, -move.course_y * move.speed)
    thrust = float(side * ship.thrust)
    return hard_burn(ship.drive, move, move.course_y * thrust, -move.course_x * thrust)


@deferred(Need.VECTOR, writes=True)
def _carry_out_drift(ship: Ship, share: float) -> None:
    move, short = vector_move(standing(ship), Order(ship.turn, ship.accelerate)), 1 - share
    ship.x, ship.y = move.x - (move.x - ship.x) * short, move.y - (move.y - ship.y) * short
    ship.course, ship.facing, ship.speed = move.course, move.facing, move.speed
    ship.course_x, ship.course_y = move.course_x, move.course_y


@kernel
def carry_out(ship: Ship, share: float) -> None:
    """Make this share of the move that the ship has ordered."""
    if ship.is_vector:
        _carry_out_drift(ship, share)
    else:
        ship.speed += ship.accelerate
        ship.x, ship.y, ship.course = _sail_ship(ship, ship.turn, ship.speed * share)
        ship.facing = ship.course


@entry
def midway(ship: Ship | Move) -> Position:
    """Where a ship that has just moved was halfway through its move."""
    odd = ship.speed % 2 * (_short_first_leg(ship) and not drifts(ship))
    return travel(ship, 0, -(ship.speed + odd) / 2)


@kernel
def closest_pass(start: Located, end: Ship | Move, place: Located) -> float:
    """The square of how near a ship came to a place, on its way from `start`."""
    via = midway(end)
    return min(gap_squared(start, via, place), gap_squared(via, end, place))
