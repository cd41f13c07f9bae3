"""Which of a rule file's orders a ship writes with its helm's, if its doctrine does not say."""

import math

from ftsim.doctrine.toolkit.forecast import is_armed, target_value
from ftsim.doctrine.toolkit.gauges import can_give, give
from ftsim.doctrine.toolkit.hazards import move_risk
from ftsim.doctrine.toolkit.ordnance import punch
from ftsim.engine.native.compiler import entry, kernel
from ftsim.engine.native.deferred import deferred
from ftsim.engine.referee.figures import WhatIf, counts, look_up, table_if
from ftsim.engine.referee.geometry import distance, is_within, sight, step_of
from ftsim.engine.referee.legal import flight_of, is_loaded
from ftsim.engine.referee.odds import odds_at
from ftsim.engine.rules.movement import coast
from ftsim.engine.state import Gauge, Ship, View
from ftsim.engine.terms import BY_THRUST, NOBODY, Deed, Kind, Moment, Need

_OUT_OF_ARC = 0.5
"""The chance that a turn brings a gun to bear after all."""
_LAUNCH = 0.4
"""The share of its punch that a launcher in reach can count on."""
_MANOEUVRE = 0.25
"""What all its thrust is worth, as a share of the fire at stake."""
_LATER = 0.5
"""What damage bought for a later turn counts for."""
_SURE = 0.6
"""What fire that is turned away counts for, since the enemy can pick another target."""
_CROWD = 12.0
_ZEAL = 0.4
_SOON = Moment.ORDERS.value | Moment.FIRING.value | Moment.TURN_END.value


@kernel
def _guns(view: View, ship: Ship, target: Ship, profile: int, what_if: WhatIf) -> float:
    """Expected of a ship's guns after both have moved, whether they close or not."""
    line, total = sight(view.rules, coast(ship), coast(target)), 0.0
    nearer = step_of(view.rules, max(0.0, line.distance - (ship.thrust + target.thrust) / 2))
    for weapon in ship.weapons:
        mounting, odds, arcs = weapon.fit.mounting, weapon.odds, weapon.arcs
        if what_if.gauge != NOBODY and len(mounting.tables):
            is_ready = look_up(mounting.ready, ship, what_if) and not (
                weapon.is_barred and mounting.order != NOBODY
            )
            odds = table_if(ship, weapon, what_if) if is_ready else mounting.barred
            if len(mounting.arcs):
                arcs = look_up(mounting.arcs[int(ship.is_inverted)], ship, what_if)
        if is_armed(weapon) and arcs:
            row = profile + line.slant
            worth = odds_at(odds, row, line.step).worth + odds_at(odds, row, nearer).worth
            total += worth / 2 * (1.0 if arcs & line.arcs else _OUT_OF_ARC * (ship.turn_limit > 0))
    return total * (ship.fire_controls > 0)


@kernel
def _launchers(view: View, ship: Ship, target: Ship, profile: int, what_if: WhatIf) -> float:
    total = 0.0
    for launcher in ship.launchers:
        flight = flight_of(view, launcher.flight)
        is_near = is_within(ship, coast(target), flight.craft.move + flight.craft.reach / 2)
        if is_near and is_loaded(view, ship, launcher):
            share = odds_at(flight.odds, profile, 0).worth / max(
                1e-9, odds_at(flight.odds, target.profile, 0).worth
            )
            is_ready = look_up(launcher.fit.mounting.ready, ship, what_if)
            total += _LAUNCH * punch(flight, target) * share * is_ready
    return total


@deferred(Need.INTRICACY)
def _fire_at(view: View, ship: Ship, target: Ship, profile: int, what_if: WhatIf) -> float:
    guns = _guns(view, ship, target, profile, what_if)
    return guns + _launchers(view, ship, target, profile, what_if)


@kernel
def _exchange(view: View, ship: Ship, what_if: WhatIf) -> tuple[float, float]:
    """The worth of the fire that it would give and take. Friends nearby draw some of theirs."""
    profile, given, taken, crowd = look_up(ship.design.workings.profile, ship, what_if), 0.0, 0.0, 0
    for enemy in view.enemies:
        reach = max(ship.design.reach, enemy.design.reach, 36.0) + ship.speed + enemy.speed
        if distance(ship, enemy) <= reach + ship.thrust + enemy.thrust:
            ours = _fire_at(view, ship, enemy, enemy.profile, what_if)
            given = max(given, ours * target_value(view, enemy))
            taken += _fire_at(view, enemy, ship, profile, WhatIf(NOBODY, 0, False))
    for flight in view.enemy_flights:
        if flight.craft.kind != Kind.SALVOS and is_within(flight, coast(ship), flight.craft.move):
            taken += _LAUNCH * flight.size * odds_at(flight.odds, profile, 0).worth
    for bay in ship.bays:
        if is_loaded(view, ship, bay) and look_up(bay.fit.mounting.ready, ship, what_if):
            given += _LATER * punch(flight_of(view, bay.flight), ship) * target_value(view, ship)
    for friend in view.friends:
        crowd += is_within(ship, friend, _CROWD)
    return given, _SURE * taken * target_value(view, ship) / math.sqrt(max(1, crowd))


@kernel
def _cost(view: View, ship: Ship, order: Gauge, amount: int, stake: float) -> float:
    """A ship that is running, or near an edge or a rock, keeps its thrust."""
    total = 0.0
    for cost in order.costs:
        paid = cost.amounts[amount]
        if cost.payer != BY_THRUST:
            payer = ship.gauges[cost.payer]
            total += (
                max(paid, payer.value - payer.most)
                * _LATER
                * payer.worth
                * target_value(view, ship)
            )
        elif paid > 0 and move_risk(view, ship, coast(ship)) > 0:
            return math.inf
        else:
            haste = 4.0 if view.goal.exit and ship.is_runner else 1.0
            total += paid / max(1, ship.thrust) * (_MANOEUVRE * haste * stake + 1e-3)
    return total


@kernel
def _by_effects(ship: Ship, what_if: WhatIf, stake: float) -> float:
    """The worth of the thrust and the turning that the ship would be left with."""
    workings = ship.design.workings
    if not workings.has_effects:
        return 0.0
    agility = 0
    for figure in (workings.thrust, workings.turn_limit):
        agility += look_up(figure, ship, what_if)
    return agility / (1.5 * max(1, ship.thrust)) * (_MANOEUVRE * stake + 1e-3)


@kernel
def _by_reactions(view: View, ship: Ship, what_if: WhatIf) -> float:
    """The worth of those that would follow this turn."""
    total = 0.0
    for reaction in ship.design.workings.reactions:
        table = look_up(reaction.table, ship, what_if) if reaction.moments & _SOON else NOBODY
        if table == NOBODY or not (
            reaction.system == NOBODY or ship.systems[reaction.system].working
        ):
            continue
        mean = reaction.odds[table].mean
        if reaction.deed == Deed.DAMAGE:
            total -= mean
        elif reaction.deed == Deed.MEND:
            total += min(mean, ship.damage)
        elif reaction.deed == Deed.CHECK:
            share = 1.0 if reaction.system == NOBODY else 1 / len(ship.systems)
            total -= (mean > 0) * max(0.0, 7 - mean) / 6 * share * ship.design.hull
        else:
            gauge = ship.gauges[reaction.gauge]
            after = (
                mean
                if reaction.deed == Deed.SET
                else gauge.value + mean * (1 - 2 * (reaction.deed == Deed.TAKE))
            )
            total += (max(0.0, min(gauge.most, after)) - gauge.value) * _LATER * gauge.worth
    return total * target_value(view, ship)


@deferred(Need.INTRICACY)
def _weigh(view: View, ship: Ship, order: Gauge, zeal: float) -> None:
    best, most, stake = NOBODY, -math.inf, 0.0
    for amount in range(order.least, order.most + 1):
        if can_give(view, ship, order, amount):
            what_if = WhatIf(order.number, amount, True)
            given, taken = _exchange(view, ship, what_if)
            stake = given + taken if best == NOBODY else stake
            score = given - taken - _cost(view, ship, order, amount, stake)
            score += _by_effects(ship, what_if, stake) + _by_reactions(view, ship, what_if)
            share = amount / order.most
            if order.lasts:
                score += 1e-6 * (amount == order.value)
            elif abs(zeal) >= 1 and score > -math.inf:
                score = zeal * share
            else:
                score += share * (zeal * _ZEAL * stake + 1e-6 * order.is_investment)
            if score > most or best == NOBODY:
                best, most = amount, score
    if best != NOBODY and best != order.value:
        give(view, order, best)


@entry
def weigh_orders(view: View, ship: Ship, zeal: float) -> None:
    """In `give_orders`: each as far as it pays. A `zeal` of -1 is never, and 1 always in full."""
    for order in ship.gauges:
        if order.is_order and not order.is_for_firing and counts(ship, order):
            _weigh(view, ship, order, float(zeal))


@entry
def default_give_orders(view: View, ship: Ship) -> None:
    """Weigh the fire given and taken under each amount against its costs."""
    weigh_orders(view, ship, 0.0)
