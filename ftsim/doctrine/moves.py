"""A ship's possible moves. A doctrine that plans with these need not know the movement rules."""

from typing import NamedTuple

from ftsim.engine.compiler import entry
from ftsim.engine.geometry import Located, bearing, edges_crossed, travel
from ftsim.engine.legal import order_fault
from ftsim.engine.state import Ship, View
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
def move_of(ship: Ship, order: Order) -> Move:
    speed = ship.speed + order.accelerate
    x, y, course = travel(ship, order.turn, float(speed))
    return Move(order, x, y, course, speed)


@entry
def coast(ship: Ship) -> Move:
    """Where the ship ends if it keeps its course and speed."""
    return move_of(ship, STEADY)


@entry
def legal_moves(view: View, ship: Ship) -> list[Move]:
    """Every move that a ship of either side could order now. Coasting comes first."""
    moves = [coast(ship)]
    widest = 6 if ship.speed == 0 else min(6, ship.turn_limit)
    for turn in range(-widest, widest + 1):
        spare = max(0, ship.thrust - abs(turn))
        for accelerate in range(-min(spare, ship.speed), spare + 1):
            order = Order(turn, accelerate)
            if (turn or accelerate) and order_fault(view.rules, ship, order) == Fault.NONE:
                moves.append(move_of(ship, order))
    return moves


@entry
def steer_for(ship: Ship, goal: Located, speed: int) -> Order:
    """Turn as far as may be towards the goal, and spend what thrust is left on reaching `speed`."""
    turn = max(-ship.turn_limit, min(ship.turn_limit, bearing(ship, goal)))
    spare = ship.thrust - abs(turn)
    return Order(turn, max(-spare, min(spare, max(0, int(speed)) - ship.speed)))


@entry
def on_table(view: View, place: Located) -> bool:
    return edges_crossed(view.table, place) == 0
