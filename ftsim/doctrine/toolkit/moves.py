"""The simplest steering."""

from ftsim.engine.native.compiler import entry
from ftsim.engine.referee.geometry import Located, bearing, edges_crossed
from ftsim.engine.rules.movement import nearest_order
from ftsim.engine.state import Ship, View
from ftsim.engine.terms import Order


@entry
def steer_for(ship: Ship, goal: Located, speed: int) -> Order:
    """Turn as far as may be towards the goal, and spend what thrust is left on reaching `speed`."""
    return nearest_order(ship, bearing(ship, goal), max(0, int(speed)) - ship.speed)


@entry
def on_table(view: View, place: Located) -> bool:
    """Always true in open space."""
    return edges_crossed(view.table, place) == 0
