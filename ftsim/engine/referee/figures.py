"""Reading a rule file's formulas from their tables, and which of its orders are legal."""

from typing import NamedTuple

from ftsim.engine.native.compiler import entry, kernel
from ftsim.engine.native.deferred import deferred
from ftsim.engine.referee.geometry import is_within
from ftsim.engine.state import Axis, Figure, Gauge, Line, OddsTable, Sheet, Ship, System
from ftsim.engine.terms import BY_SHOTS, BY_THRUST, NOBODY, Act, Need, Reading


class WhatIf(NamedTuple):
    """An order that is only being weighed."""

    gauge: int
    amount: int
    is_paid: bool


AS_IT_IS = WhatIf(NOBODY, 0, False)


@kernel
def counts(ship: Ship, gauge: Gauge) -> bool:
    """A lost system's gauges do nothing for its ship."""
    return gauge.system == NOBODY or ship.systems[gauge.system].working


@kernel
def _value(ship: Ship, gauge: Gauge, what_if: WhatIf) -> int:
    if gauge.number == what_if.gauge:
        return what_if.amount
    if what_if.is_paid:
        for cost in ship.gauges[what_if.gauge].costs:
            if cost.payer == gauge.number:
                return max(0, min(gauge.most, gauge.value - cost.amounts[what_if.amount]))
    return gauge.value


@kernel
def _lent(ship: Ship, type_: int) -> int:
    count = 0
    for friend in ship.side.in_play:
        if friend is ship or friend.design.workings.lends:
            for system in friend.systems:
                if system.fit.type == type_ and system.working:
                    count += is_within(ship, friend, system.fit.lends_within)
    return count


@kernel
def _read(axis: Axis, ship: Ship, what_if: WhatIf) -> int:
    reading, record, total = axis.reading, ship.record, 0
    if reading < Reading.SHOTS:
        numbers = (ship.drive_hits, ship.generators, ship.speed, record.turned, ship.damage)
        more = (ship.armour, ship.fire_controls, record.turn, record.taken, record.overflow)
        return numbers[reading] if reading < len(numbers) else more[reading - len(numbers)]
    for member in axis.members:
        if reading == Reading.SHOTS:
            is_fresh = (
                len(record.watches) and record.watches[member].hits < ship.systems[member].hits
            )
            total += record.watches[member].shots if is_fresh else ship.systems[member].shots
        elif reading == Reading.WORKING:
            total += ship.systems[member].working
        elif reading == Reading.NEARBY:
            total += _lent(ship, member)
        elif reading == Reading.OWN or counts(ship, ship.gauges[member]):
            total += _value(ship, ship.gauges[member], what_if)
    return total


@deferred(Need.INTRICACY)
def _place(figure: Figure, ship: Ship, what_if: WhatIf) -> int:
    place = 0
    for axis in figure.axes:
        place += axis.offsets[min(_read(axis, ship, what_if), len(axis.offsets) - 1)]
    return place


@kernel
def look_up(figure: Figure, ship: Ship, what_if: WhatIf) -> int:
    return figure.values[_place(figure, ship, what_if) if len(figure.axes) else 0]


@kernel
def table_if(ship: Ship, weapon: System, what_if: WhatIf) -> OddsTable:
    """For a weapon that has a mounting."""
    mounting = weapon.fit.mounting
    return mounting.tables[look_up(mounting.table, ship, what_if)]


@kernel
def _spent(ship: Ship, lines: list[Line], written: int, gauge: Gauge, payer: int) -> int:
    """By the orders on a sheet, other than this one. Shots are each weapon's own."""
    spent = 0
    for at in range(written * (payer != BY_SHOTS)):
        line = lines[at]
        number = line.number if line.act == Act.GIVE else NOBODY
        if line.act == Act.AIM or line.act == Act.LAUNCH:
            number = ship.systems[line.system].fit.mounting.order
        if number != NOBODY and number != gauge.number and line.amount >= 0:
            for cost in ship.gauges[number].costs:
                spent += cost.amounts[line.amount] if cost.payer == payer else 0
    return spent


@deferred(Need.INTRICACY)
def _allows(ship: Ship, gauge: Gauge, amount: int, sheet: Sheet, written: int) -> bool:
    if not (gauge.is_order and gauge.least <= amount <= gauge.most and counts(ship, gauge)):
        return False
    for cost in gauge.costs:
        if cost.payer == BY_THRUST:
            has = ship.thrust
        elif cost.payer == BY_SHOTS:
            has = ship.systems[gauge.system].shots
        else:
            has = ship.gauges[cost.payer].value
        if cost.amounts[amount] > max(
            0, has - _spent(ship, sheet.lines, written, gauge, cost.payer)
        ):
            return False
    return look_up(gauge.allowed, ship, WhatIf(gauge.number, amount, False)) != 0


@entry
def allows(ship: Ship, gauge: Gauge, amount: int, sheet: Sheet, written: int) -> bool:
    """Whether it may be ordered, on top of the first `written` lines of a sheet."""
    return _allows(ship, gauge, amount, sheet, written)


@entry
def most_allowed(ship: Ship, gauge: Gauge, up_to: int, sheet: Sheet, written: int) -> int:
    """0 if no amount is."""
    for amount in range(min(up_to, gauge.most), gauge.least - 1, -1):
        if _allows(ship, gauge, amount, sheet, written):
            return amount
    return 0
