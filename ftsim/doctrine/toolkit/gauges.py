"""Reading a rule file's gauges, and giving the orders that it adds."""

from ftsim.doctrine.toolkit.orders import write
from ftsim.engine.build.parts import key_of
from ftsim.engine.native.compiler import entry
from ftsim.engine.referee.figures import allows, counts, most_allowed
from ftsim.engine.state import Gauge, Ship, System, View
from ftsim.engine.terms import NOBODY, Act
from ftsim.model.reading.names import plain


def named(name: str) -> int:
    """At the top of a file: what `gauge.name` is for the gauge or order that a rule file names."""
    return key_of(plain(name))


@entry
def level(ship: Ship, name: int) -> int:
    """The total of a ship's gauges or orders of this name, but for those of lost systems."""
    total = 0
    for gauge in ship.gauges:
        total += gauge.value * (gauge.name == name and counts(ship, gauge))
    return total


@entry
def can_give(view: View, ship: Ship, order: Gauge, amount: int) -> bool:
    """Whether `give` or `spend` would be legal, given what the ship has ordered so far."""
    return allows(ship, order, amount, view.sheet, view.sheet.written)


@entry
def most_to_give(view: View, ship: Ship, order: Gauge) -> int:
    """The greatest such amount, or 0."""
    return most_allowed(ship, order, order.most, view.sheet, view.sheet.written)


@entry
def give(view: View, order: Gauge, amount: int) -> None:
    """In `give_orders`."""
    line = write(view, Act.GIVE)
    line.owner, line.system, line.number, line.amount = order.owner, NOBODY, order.number, amount


@entry
def spend(view: View, weapon: System, amount: int) -> None:
    """After `aim` or `launch`: how much to fire, of a weapon's order. 0 holds its fire."""
    for at in range(view.sheet.written):
        if view.sheet.lines[at].system == weapon.number:
            view.sheet.lines[at].amount = amount
