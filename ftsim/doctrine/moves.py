"""A ship's possible moves. A doctrine that plans with these need not know the movement rules."""

from typing import NamedTuple

from ftsim.engine.compiler import entry
from ftsim.engine.geometry import Located, bearing, edges_crossed, travel
from ftsim.engine.state import Ship, View
from ftsim.engine.terms import Order

STEADY = Order(0, 0)


class Move(NamedTuple):
    """An order, and where it leaves the ship."""

    order: Order
    x: float
    y: float
    course: int
    speed: int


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
    return 6 if ship.speed == 0 and view.rules.halted_pivot else min(6, ship.turn_limit)


@entry
def spare_thrust(ship: Ship, turn: int) -> int:
    """What a turn leaves for changing speed."""
    return max(0, ship.thrust - abs(turn)) if abs(turn) <= ship.turn_limit else 0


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


@entry
def steer_for(ship: Ship, goal: Located, speed: int) -> Order:
    """Turn as far as may be towards the goal, and spend what thrust is left on reaching `speed`."""
    turn = max(-ship.turn_limit, min(ship.turn_limit, bearing(ship, goal)))
    spare = ship.thrust - abs(turn)
    return Order(turn, max(-spare, min(spare, max(0, int(speed)) - ship.speed)))


@entry
def on_table(view: View, place: Located) -> bool:
    """Always true in open space."""
    return edges_crossed(view.table, place) == 0
