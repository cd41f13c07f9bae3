"""What stands between a hit and the hull: gauges that soak it, and armour by layer and arc."""

from typing import NamedTuple

from ftsim.engine.native.compiler import kernel
from ftsim.engine.native.deferred import deferred
from ftsim.engine.native.memory.lowering import resize
from ftsim.engine.referee.draws import For, roll
from ftsim.engine.referee.figures import counts
from ftsim.engine.referee.log import note
from ftsim.engine.state import Battle, Plate, Ship
from ftsim.engine.terms import Happening, Need, Regrowth, Route

_MOST = 1 << 30


class Blow(NamedTuple):
    depth: int
    """How many layers it has passed already."""
    armour: int
    rest: int
    """What goes by its weapon's route."""
    hull: int


@kernel
def absorb(ship: Ship, on_armour: int, on_hull: int) -> int:
    """With one plain layer. Gives the damage that reached the hull."""
    stopped = min(on_armour, ship.armour)
    ship.armour -= stopped
    ship.damage += on_armour - stopped + on_hull
    return on_armour - stopped + on_hull


@kernel
def face(battle: Battle, ship: Ship, arc: int) -> None:
    """Begin an attack through this arc. A layer that is empty by now does not count as one."""
    record, count = ship.record, 0
    record.taken, record.overflow, record.arc = 0, 0, arc
    resize(record.struck, len(record.plates))
    for plate in record.plates:
        record.struck[count] = plate
        count += plate.boxes > 0 and plate.arcs >> arc & 1
    resize(record.struck, count)


@kernel
def _strip(ship: Ship, plate: Plate, damage: int) -> int:
    """Gives what it cannot hold. Boxes that may grow back go first."""
    stopped = min(damage, plate.boxes)
    scarred = min(stopped, plate.regenerating)
    plate.boxes, ship.armour = plate.boxes - stopped, ship.armour - stopped
    plate.regenerating, plate.scars = plate.regenerating - scarred, plate.scars + scarred
    return damage - stopped


@kernel
def _through_plates(ship: Ship, blow: Blow, route: int) -> int:
    plates, passing, rest = ship.record.struck, blow.armour, blow.rest
    for at in range(blow.depth, len(plates)):
        if at > blow.depth and route != Route.NONE:
            share = rest if route == Route.NEXT else min(rest, blow.armour)
            passing, rest = passing + share, rest - share
        passing = _strip(ship, plates[at], passing)
        if route == Route.EACH:
            passing, rest = 0, rest + passing
    ship.damage += passing + rest + blow.hull
    return passing + rest + blow.hull


@kernel
def _soak(battle: Battle, ship: Ship, blow: Blow, weapon_type: int) -> Blow:
    """What is left keeps its proportions, rounded in favour of armour."""
    left = total = blow.armour + blow.rest + blow.hull
    for gauge in ship.gauges:
        is_harm_it_stops = (
            len(gauge.soaks) and gauge.soaks[weapon_type] and gauge.arcs >> ship.record.arc & 1
        )
        if is_harm_it_stops and (weapon_type or blow.armour) and counts(ship, gauge):
            soaked = min(left, gauge.value)
            gauge.value, left = gauge.value - soaked, left - soaked
            ship.side.survey.screens += soaked * battle.surveying
            if soaked:
                note(battle, Happening.SOAKS, ship.id, gauge.number, soaked)
    if left == total:
        return blow
    armour = -(-left * blow.armour // total)
    rest = -(-left * (blow.armour + blow.rest) // total) - armour
    return Blow(blow.depth, armour, rest, left - armour - rest)


@deferred(Need.INTRICACY, writes=True)
def take(battle: Battle, ship: Ship, blow: Blow, route: int, weapon_type: int) -> int:
    """After `face`. Gives the damage that reached the hull."""
    record, total = ship.record, blow.armour + blow.rest + blow.hull
    left = _soak(battle, ship, blow, weapon_type) if ship.design.workings.soaks else blow
    unsoaked = left.armour + left.rest + left.hull
    if route == Route.SYSTEMS:
        record.system_hits, record.has_news = record.system_hits + unsoaked, True
        return 0
    record.taken = min(_MOST, record.taken + total)
    record.overflow = min(_MOST, record.overflow + unsoaked)
    boxes = ship.armour
    if len(record.plates):
        dealt = _through_plates(ship, left, route)
    else:
        dealt = absorb(ship, left.armour, left.rest + left.hull)
    ship.side.survey.armour += (boxes - ship.armour) * battle.surveying
    return dealt


@kernel
def regenerate(battle: Battle, ship: Ship) -> None:
    """A die for each lost box that may grow back."""
    faces, before, dice = battle.rules.options.regeneration, ship.armour, For.REGROWTH.value
    for plate in ship.record.plates:
        for _ in range(plate.scars):
            dice += 1
            result = faces[roll(battle.luck ^ ship.key, dice, len(faces)) - 1]
            plate.scars -= result != Regrowth.NOTHING
            if result == Regrowth.RESTORED:
                plate.boxes, plate.regenerating = plate.boxes + 1, plate.regenerating + 1
                ship.armour += 1
    if ship.armour > before:
        note(battle, Happening.REGROWS, ship.id, 0, ship.armour - before)
