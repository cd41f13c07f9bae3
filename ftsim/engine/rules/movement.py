"""How ships move: which orders are legal, and where each one ends.

The engine, the doctrines and the replay all ask here, so nothing else knows the movement system.
"""

from typing import NamedTuple

from ftsim.engine.native.compiler import either, entry, kernel
from ftsim.engine.referee.geometry import COS, SIN, Facing, Position, dial
from ftsim.engine.state import Rules, Ship, View
from ftsim.engine.terms import Fault, Order

STEADY = Order(0, 0)


class Move(NamedTuple):
    """An order, and where it leaves the ship."""

    order: Order
    x: float
    y: float
    course: int
    speed: int


@entry
def can_pivot(rules: Rules, speed: int) -> bool:
    """Whether a ship that stays at this speed may take any course."""
    return speed == 0 and rules.halted_pivot


@entry
def order_fault(rules: Rules, ship: Ship, order: Order) -> Fault:
    turn, accelerate = order.turn, order.accelerate
    if can_pivot(rules, ship.speed) and accelerate == 0 and -6 <= turn <= 6:
        return Fault.NONE
    if not -ship.turn_limit <= turn <= ship.turn_limit:
        return Fault.TOO_SHARP
    if not abs(turn) - ship.thrust <= accelerate <= ship.thrust - abs(turn):
        return Fault.TOO_MUCH_THRUST
    return Fault.BACKWARDS if ship.speed + accelerate < 0 else Fault.NONE


@entry
def travel(start: Facing, turn: int, length: float) -> Position:
    """Half the turn, rounded towards zero, then half the move; then the rest of each."""
    midway, course = dial(start.course + (turn + (turn < 0)) // 2), dial(start.course + turn)
    x = start.x + (SIN[midway] + SIN[course]) * length / 2
    y = start.y + (COS[midway] + COS[course]) * length / 2
    return Position(x, y, either(course == 0, 12, course))


@entry
def move_of(ship: Ship, order: Order) -> Move:
    """Where an order leaves the ship."""
    speed = ship.speed + order.accelerate
    x, y, course = travel(ship, order.turn, float(speed))
    return Move(order, x, y, course, speed)


@entry
def move_after(move: Move, turn: int, accelerate: int) -> Move:
    """A further move, for looking ahead. Whether the ship has the thrust is not checked."""
    speed = max(0, move.speed + accelerate)
    x, y, course = travel(move, turn, float(speed))
    return Move(Order(turn, speed - move.speed), x, y, course, speed)


@entry
def coast(ship: Ship) -> Move:
    """Where the ship ends if it keeps its course and speed."""
    return move_of(ship, STEADY)


@entry
def widest_turn(view: View, ship: Ship) -> int:
    """The most points that it can turn now, which for a halted ship may be all the way round."""
    return 6 if can_pivot(view.rules, ship.speed) else min(6, ship.turn_limit)


@entry
def spare_thrust(ship: Ship, turn: int) -> int:
    """What a turn leaves for changing speed."""
    return max(0, ship.thrust - abs(turn)) if abs(turn) <= ship.turn_limit else 0


@entry
def nearest_order(ship: Ship, turn: int, accelerate: int) -> Order:
    """As much of the turn as the ship can make under way, then of the change of speed."""
    turn = max(-ship.turn_limit, min(ship.turn_limit, turn))
    spare = ship.thrust - abs(turn)
    return Order(turn, max(-spare, min(spare, accelerate)))


@entry
def legal_moves(view: View, ship: Ship) -> list[Move]:
    """Every move that a ship of either side could order now. Coasting comes first."""
    widest, count = widest_turn(view, ship), 1
    for turn in range(-widest, widest + 1):
        spare = spare_thrust(ship, turn)
        count += min(spare, ship.speed) + spare + (turn != 0)
    moves, count = [coast(ship)] * count, 1
    for turn in range(-widest, widest + 1):
        spare = spare_thrust(ship, turn)
        for accelerate in range(-min(spare, ship.speed), spare + 1):
            if turn or accelerate:
                moves[count] = move_of(ship, Order(turn, accelerate))
                count += 1
    return moves


@entry
def few_moves(view: View, ship: Ship, speed: float) -> list[Move]:
    """A legal move for each turn, at the nearest speed to this one that it leaves thrust for."""
    widest = widest_turn(view, ship)
    moves = [coast(ship)] * (2 * widest + 1)
    for turn in range(-widest, widest + 1):
        spare = spare_thrust(ship, turn)
        accelerate = max(-spare, min(spare, max(0, int(speed + 0.5)) - ship.speed))
        moves[turn + widest] = move_of(ship, Order(turn, accelerate))
    return moves


@kernel
def braking_distance(speed: int, thrust: int) -> float:
    """How much further a ship goes while it spends all this thrust on stopping."""
    rate = thrust if thrust else 0.5
    turns = int(speed / rate)
    return turns * (speed - rate * (turns + 1) / 2)


@kernel
def hard_turn(move: Move, turn: int, thrust: int) -> Move:
    """A further move, by a drive of this thrust that brakes with what the turn leaves."""
    return move_after(move, turn, min(0, abs(turn) - thrust))


@kernel
def carry_out(ship: Ship, share: float) -> None:
    """Make this share of the move that the ship has ordered."""
    ship.speed += ship.accelerate
    ship.x, ship.y, ship.course = travel(ship, ship.turn, ship.speed * share)


@entry
def midway(ship: Ship) -> Position:
    """Where a ship that has just moved was halfway through its move."""
    return travel(ship, 0, -ship.speed / 2)
