"""Rolling a ship over, so that its port and starboard arcs change places."""

from ftsim.engine.native.compiler import entry, kernel
from ftsim.engine.native.deferred import deferred
from ftsim.engine.referee.consulting import consult, fault
from ftsim.engine.referee.legal import can_roll
from ftsim.engine.referee.log import note
from ftsim.engine.rules.damage import take_stock
from ftsim.engine.state import Battle, Rules, Ship
from ftsim.engine.terms import Act, Fault, Happening, Hook, Need


@entry
def mirrored(rules: Rules, arcs: int) -> int:
    count, swapped = 2 * len(rules.arc_sines), 0
    for arc in range(count):
        swapped |= (arcs >> arc & 1) << (count - arc) % count
    return swapped


@kernel
def _turn_over(battle: Battle, ship: Ship) -> None:
    ship.is_inverted = not ship.is_inverted
    for system in ship.systems:
        system.arcs = mirrored(battle.rules, system.arcs)


@deferred(Need.ROLLING, writes=True)
def begin_roll(battle: Battle, ship: Ship) -> bool:
    """If its doctrine orders a roll, its helm is asked with that made and paid for."""
    if consult(battle, Hook.ROLL_OVER, ship) == 0:
        return False
    if ship.command.sheet.lines[0].act != Act.ROLL or ship.command.sheet.written > 1:
        return not fault(battle, Fault.WRONG_ORDER)
    if not can_roll(ship.command, ship):
        return not fault(battle, Fault.CANNOT_ROLL)
    _turn_over(battle, ship)
    design = ship.design
    if ship.is_vector:
        ship.drive = design.rolling_drives[ship.drive_hits]
        if design.odds_vary:
            ship.drive = design.workings.rolling_drives[ship.thrust]
        ship.thrust, ship.turn_limit = ship.drive.thrust, 6 * (ship.drive.rotations > 0)
    else:
        ship.thrust -= design.roll_cost
        ship.turn_limit -= design.roll_cost
    return True


@deferred(Need.ROLLING, writes=True)
def hide_roll(battle: Battle, ship: Ship) -> None:
    """Until ships move, since orders are written blind. A jump leaves no thrust for it."""
    if not battle.fault:
        _turn_over(battle, ship)
        take_stock(ship)
        ship.rolls = not ship.jump


@kernel
def roll_if_ordered(battle: Battle, ship: Ship) -> None:
    if ship.rolls:
        ship.rolls = False
        _turn_over(battle, ship)
        note(battle, Happening.ROLLS, ship.id, 0, ship.is_inverted)
