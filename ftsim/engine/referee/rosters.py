"""Ships and flights coming into play and leaving it."""

from ftsim.engine.native.compiler import kernel
from ftsim.engine.native.memory.lowering import resize
from ftsim.engine.referee.log import note
from ftsim.engine.state import Battle, Flight, Mine, Ship
from ftsim.engine.terms import NOBODY, Fate, Happening


@kernel
def call_the_roll[Unit: (Ship, Flight, Mine)](roster: list[Unit], everyone: list[Unit]) -> None:
    resize(roster, len(everyone))
    present = 0
    for unit in everyone:
        roster[present] = unit
        present += unit.in_play
    resize(roster, present)


@kernel
def is_lost(ship: Ship) -> bool:
    """Destroyed, or as good as."""
    return (ship.fate == Fate.DESTROYED) | (ship.fate >= Fate.STRUCK)


@kernel
def remove_ship(battle: Battle, ship: Ship, fate: Fate) -> None:
    side = ship.side
    side.to_come -= ship.fate == Fate.NOT_ARRIVED
    side.runners -= ship.is_runner
    ship.in_play, ship.fate = False, fate
    call_the_roll(side.in_play, side.ships)
    if is_lost(ship):
        side.points_lost += ship.design.points
        side.mass_lost += ship.design.mass
        happening = Happening.DESTROYED if fate == Fate.DESTROYED else Happening.LOST
        note(battle, happening, ship.id, fate.value, 0)
    else:
        side.escaped += 1
        side.exited += fate == Fate.EXITED and ship.is_runner
        note(battle, Happening.LEAVES, ship.id, fate.value, 0)


@kernel
def set_flying(flight: Flight, flying: bool) -> None:
    flight.in_play, flight.target, flight.foe = flying, NOBODY, NOBODY
    flight.screening = NOBODY
    call_the_roll(flight.side.flying, flight.side.flights)


@kernel
def expire(battle: Battle, flight: Flight) -> None:
    flight.craft.tally.expired += flight.size
    note(battle, Happening.EXPIRES, flight.id, 0, flight.size)
    flight.size = 0
    set_flying(flight, False)
