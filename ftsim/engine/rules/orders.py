"""The orders that a rule file adds: those written with the helm's, and those given on firing."""

from ftsim.engine.native.compiler import kernel
from ftsim.engine.native.deferred import deferred
from ftsim.engine.referee.consulting import consult, fault
from ftsim.engine.referee.figures import AS_IT_IS, allows, most_allowed, table_if
from ftsim.engine.referee.geometry import sight
from ftsim.engine.referee.legal import flight_of
from ftsim.engine.referee.log import note
from ftsim.engine.referee.odds import defence_odds, shot_odds
from ftsim.engine.rules.damage import take_stock
from ftsim.engine.rules.reactions import react, set_gauge
from ftsim.engine.rules.review import review, set_thrust
from ftsim.engine.rules.shots import keep_shot, use
from ftsim.engine.state import Battle, Line, Sheet, Ship, System
from ftsim.engine.terms import (
    BY_SHOTS,
    BY_THRUST,
    HOLD,
    NOBODY,
    USUAL,
    Act,
    Fault,
    Happening,
    Hook,
    Moment,
    Need,
)


@kernel
def _order_fault(ship: Ship, sheet: Sheet, at: int) -> Fault:
    line = sheet.lines[at]
    if line.act != Act.GIVE:
        return Fault.WRONG_ORDER
    if line.owner != ship.id or not 0 <= line.number < len(ship.gauges):
        return Fault.NOT_ITS_SYSTEM
    gauge = ship.gauges[line.number]
    is_legal = not gauge.is_for_firing and allows(ship, gauge, line.amount, sheet, at)
    for earlier in range(at):
        is_legal &= sheet.lines[earlier].number != line.number
    return Fault.NONE if is_legal else Fault.CANNOT_GIVE


@kernel
def give_orders(battle: Battle, ship: Ship) -> None:
    """The rest of the ship's orders are then asked for with these made and paid for."""
    sheet, written, thrust = ship.command.sheet, consult(battle, Hook.GIVE_ORDERS, ship), 0
    for at in range(written):
        if fault(battle, _order_fault(ship, sheet, at)):
            return
    for at in range(written):
        gauge = ship.gauges[sheet.lines[at].number]
        gauge.value = sheet.lines[at].amount
        for cost in gauge.costs:
            if cost.payer == BY_THRUST:
                thrust += cost.amounts[gauge.value]
            else:
                payer = ship.gauges[cost.payer]
                payer.value = max(0, min(payer.most, payer.value - cost.amounts[gauge.value]))
    if written:
        review(ship)
    if thrust:
        set_thrust(ship, max(0, ship.thrust - thrust), ship.turn_limit)


@kernel
def note_gauges(ship: Ship) -> None:
    for gauge in ship.gauges:
        gauge.ordered = gauge.value


@kernel
def hide_orders(ship: Ship) -> None:
    """Put back what `note_gauges` saw, since orders are written blind."""
    for gauge in ship.gauges:
        gauge.value, gauge.ordered = gauge.ordered, gauge.value
    take_stock(ship)


@kernel
def reveal_orders(battle: Battle, ship: Ship) -> None:
    if ship.design.workings.has_orders:
        for gauge in ship.gauges:
            if not gauge.is_order:
                set_gauge(battle, gauge, gauge.ordered)
            elif gauge.value != gauge.ordered and not gauge.is_for_firing:
                gauge.value = gauge.ordered
                note(battle, Happening.ORDERS, ship.id, gauge.number, gauge.value)
        review(ship)
    react(battle, ship, Moment.ORDERS, NOBODY)


@deferred(Need.INTRICACY, writes=True)
def prepare(battle: Battle, ship: Ship, weapon: System, wanted: int) -> bool:
    """Whether it fires. If earlier shots have left too little for `wanted`, it fires less."""
    number = weapon.fit.mounting.order
    if wanted == HOLD or weapon.is_barred:
        return False
    if number != NOBODY and wanted != USUAL:
        order = ship.gauges[number]
        order.value = most_allowed(ship, order, wanted, ship.command.sheet, 0)
        weapon.odds = table_if(ship, weapon, AS_IT_IS)
        return order.value > 0
    return True


@deferred(Need.INTRICACY, writes=True)
def pay(battle: Battle, ship: Ship, weapon: System) -> None:
    """For a shot that has used up one of the weapon's own already."""
    number = weapon.fit.mounting.order
    if number != NOBODY:
        order = ship.gauges[number]
        if order.most > 1:
            note(battle, Happening.SPENDS, ship.id, number, order.value)
        for cost in order.costs:
            if cost.payer == BY_SHOTS:
                weapon.shots += 2 - cost.amounts[order.value]
                use(battle, weapon)
            else:
                payer = ship.gauges[cost.payer]
                set_gauge(battle, payer, payer.value - cost.amounts[order.value])
    react(battle, ship, Moment.FIRING, weapon.number)
    if ship.design.odds_vary:
        review(ship)


@kernel
def amount_fault(ship: Ship, line: Line) -> Fault:
    number = ship.systems[line.system].fit.mounting.order
    if line.amount == USUAL or line.amount == HOLD:
        return Fault.NONE
    is_legal = (
        number != NOBODY and ship.gauges[number].least <= line.amount <= ship.gauges[number].most
    )
    return Fault.NONE if is_legal else Fault.CANNOT_GIVE


@deferred(Need.INTRICACY, writes=True)
def discharge(battle: Battle, ship: Ship, first: int) -> None:
    """Take the shots that a ship has declared one by one, each with its amount and its costs."""
    workspace, sheet, kept = battle.workspace, ship.command.sheet, first
    shots = workspace.shots
    for at in range(first, workspace.declared):
        keep_shot(battle, ship.systems[shots[at].system])
    for at in range(first, workspace.declared):
        shot, wanted = shots[at], USUAL
        weapon, is_at_a_ship = ship.systems[shot.system], shot.target < len(battle.ships)
        for number in range(sheet.written):
            line = sheet.lines[number]
            if line.system == weapon.number and not fault(battle, amount_fault(ship, line)):
                wanted = line.amount
        mounting = weapon.fit.mounting
        if wanted == USUAL and mounting.order != NOBODY and not is_at_a_ship:
            wanted = ship.gauges[mounting.order].least
        if not prepare(battle, ship, weapon, wanted):
            continue
        shot.table = weapon.odds
        if len(mounting.tables) > 1 and is_at_a_ship:
            target = battle.ships[shot.target]
            shot.odds = shot_odds(battle.rules, weapon, target, sight(battle.rules, ship, target))
            shot.volley = weapon.fit.type * shot.odds.is_totalled
        elif len(mounting.tables) > 1:
            shot.odds = defence_odds(ship.command, ship, weapon, flight_of(battle, shot.target))
        shot.count = mounting.area.strength if is_at_a_ship else 1
        use(battle, weapon)
        pay(battle, ship, weapon)
        shots[kept], shots[at] = shot, shots[kept]
        kept += 1
    workspace.declared = kept
    if ship.design.odds_vary:
        review(ship)
