"""How much a weapon fires, and where blasts and strips go, if a doctrine does not say."""

from ftsim.doctrine.toolkit.edges import LOST
from ftsim.doctrine.toolkit.forecast import boxes_left, target_value
from ftsim.doctrine.toolkit.hazards import move_risk
from ftsim.doctrine.toolkit.orders import launch
from ftsim.doctrine.toolkit.ordnance import expected_at, flak, punch
from ftsim.engine.native.compiler import entry, kernel
from ftsim.engine.native.deferred import deferred
from ftsim.engine.referee.figures import WhatIf, allows, table_if
from ftsim.engine.referee.geometry import Point, Sight, distance, is_within, sight, towards
from ftsim.engine.referee.legal import can_place
from ftsim.engine.referee.odds import odds_at
from ftsim.engine.referee.reach import far_end, strength_at
from ftsim.engine.rules.movement import coast
from ftsim.engine.state import Flight, Gauge, Ship, System, View
from ftsim.engine.terms import BY_SHOTS, HOLD, NOBODY, Act, Need

USUAL_THRIFT = 0.3
_OWN_GOAL = 1.5
"""What damage to a friend counts for, against the same to an enemy."""
_WORTH_A_MARKER = 0.12
"""The least share of its punch that a marker must promise, or thrice that for a ship's only one."""


@kernel
def _kept_worth(ship: Ship, weapon: System, order: Gauge, amount: int) -> float:
    """The most that what this amount uses up could do later. What would overflow is free."""
    total = 0.0
    for cost in order.costs:
        paid = float(cost.amounts[amount])
        if cost.payer == BY_SHOTS:
            total += paid * weapon.fit.best_worth / max(1, cost.amounts[order.most])
        else:
            payer = ship.gauges[cost.payer]
            total += payer.worth * max(
                0.0, paid - max(0.0, payer.value + payer.regain - payer.most)
            )
    return total


@kernel
def _amount(view: View, ship: Ship, at: int, line: Sight, thrift: float) -> int:
    aimed = view.sheet.lines[at]
    weapon, target = ship.systems[aimed.system], view.ships[aimed.target]
    order, best, most = ship.gauges[weapon.fit.mounting.order], HOLD, 0.0
    has_time = view.turn < view.turns and not target.side.goal.exit
    thrift *= has_time * max(0.0, 1 - 1.5 * ship.damage / ship.design.hull)
    for amount in range(order.least, order.most + 1):
        if allows(ship, order, amount, view.sheet, at):
            table = table_if(ship, weapon, WhatIf(order.number, amount, False))
            gain = min(
                odds_at(table, target.profile + line.slant, line.step).worth,
                2.0 * boxes_left(target),
            )
            gain -= thrift * _kept_worth(ship, weapon, order, amount)
            if gain > most:
                best, most = amount, gain
    return best


@kernel
def _harms_friends(view: View, ship: Ship, weapon: System, target: Ship) -> bool:
    """More than it does the enemy."""
    area, start, end = (
        weapon.fit.mounting.area,
        Point(target.x, target.y),
        Point(target.x, target.y),
    )
    if area.is_strip:
        start, end = Point(ship.x, ship.y), far_end(ship, target, weapon.fit.reach)
    balance = 0.0
    for other in view.ships:
        if other.in_play and not (area.is_strip and other is ship):
            worth = strength_at(area, area.strength, start, end, other) * target_value(view, other)
            balance += worth * (
                _OWN_GOAL * (not area.spares_friends) if other.side is ship.side else -1
            )
    return balance > 0


@deferred(Need.INTRICACY)
def _spend_wisely(view: View, ship: Ship, thrift: float) -> None:
    for at in range(view.sheet.written):
        aimed = view.sheet.lines[at]
        if aimed.act != Act.AIM or aimed.target >= len(view.ships):
            continue
        weapon, target = ship.systems[aimed.system], view.ships[aimed.target]
        mounting = weapon.fit.mounting
        if mounting.order != NOBODY:
            aimed.amount = _amount(view, ship, at, sight(view.rules, ship, target), thrift)
        if mounting.area.radius and _harms_friends(view, ship, weapon, target):
            aimed.amount = HOLD
        if mounting.stalls and move_risk(view, ship, coast(ship)) >= LOST:
            aimed.amount = HOLD


@entry
def spend_wisely(view: View, ship: Ship, thrift: float) -> None:
    """In `fire`, after aiming: settle how much each weapon fires, and hold any that would hurt us.

    A point is kept unless it does this share of what it would on the weapon's best shot.
    """
    if ship.design.workings.fires_in_detail:
        _spend_wisely(view, ship, float(thrift))


@kernel
def _promise(view: View, ship: Ship, marker: Flight, place: Point) -> float:
    """The worth of a burst here, with each ship anywhere near where it is expected."""
    area, total = marker.craft.area, 0.0
    for other in view.ships:
        doubt = 1 + (other.thrust + other.speed * min(2, other.turn_limit) / 3) / 2
        if other.in_play and is_within(place, other, area.radius + doubt + other.speed):
            gap = area.radius - distance(place, expected_at(view, other, 0, 1))
            worth = max(0.0, min(1.0, 0.5 + gap / (2 * doubt))) * target_value(view, other)
            worth *= min(punch(marker, other), float(boxes_left(other)))
            if other.side is ship.side:
                total -= worth * _OWN_GOAL * (not area.spares_friends)
            else:
                total += worth * max(0.3, 1 - flak(marker, other) / marker.craft.size)
    return total


@deferred(Need.INTRICACY)
def place_marker(view: View, ship: Ship, launcher: System, marker: Flight) -> None:
    """An aimed salvo at the ship worth most, or a burst where it catches enemies and no friend."""
    craft, best, most = marker.craft, Point(0.0, 0.0), 0.0
    for enemy in view.enemies:
        worth = min(punch(marker, enemy), float(boxes_left(enemy))) * target_value(view, enemy)
        if len(craft.aimed):
            is_worth_it = (
                3 * distance(ship, enemy) <= 2 * craft.move or 2 * ship.damage >= ship.design.hull
            )
            if worth > most and is_worth_it and can_place(view, ship, launcher, enemy):
                best, most = Point(enemy.x, enemy.y), worth
        elif is_within(ship, enemy, craft.move + craft.area.radius + enemy.speed):
            goal = expected_at(view, enemy, 0, 1)
            least = _WORTH_A_MARKER * worth * (3 if launcher.shots > 0 else 1)
            for beyond in (0.0, 0.5, 0.9):
                length = distance(coast(ship), goal) + beyond * craft.area.radius
                place = towards(ship, far_end(coast(ship), goal, length), craft.move)
                score = (
                    _promise(view, ship, marker, place)
                    if can_place(view, ship, launcher, place)
                    else 0.0
                )
                if score > max(most, least):
                    best, most = place, score
    if most > 0:
        launch(view, launcher, best.x, best.y)
