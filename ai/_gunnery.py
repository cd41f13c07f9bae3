"""Gunnery that goes for the most enemy firepower removed, and repairs that restore the most."""

from ftsim.doctrine import (
    EPSILON,
    Role,
    Ship,
    System,
    View,
    aim,
    assign,
    boxes_left,
    distance,
    flight_of,
    BY_FTL,
    has_control_for,
    is_armed,
    is_ready,
    needs_repair,
    parameter,
    shot_odds,
    sight,
    value,
)
from ftsim.ai._pilot import can_fight

FINISH = parameter("finish", 0.7, 0, 1, "How far to prefer a ship for being nearly destroyed")
UNFIRED = parameter("unfired", 0.3, 0, 2, "The extra weight on a ship that has yet to fire this turn")
KILL = parameter("kill", 0.5, 0, 3, "The extra weight on a volley that could destroy its target")
SURE = parameter("sure", 1.6, 1, 3, "Expected damage of this many times its boxes finishes a ship")
GOOD_SHOT = parameter("good-shot", 0.6, 0, 1, "A one-shot weapon waits for this share of its best odds")
FRAIL_FIRST = parameter("frail-first", 0.5, 0, 1.5, "How far ships near destruction fire first")


def strength_of(view: View, ship: Ship) -> float:
    """About the damage that it can do in a turn at close range."""
    guns = 0.0
    for weapon in ship.weapons:
        share = 1.0 if is_armed(weapon) else 0.25 * (ship.parties > 0 and weapon.shots != 0)
        guns += weapon.fit.best_worth * share * (0.4 if weapon.shots > 0 else 1.0)
    guns *= 1.0 if ship.fire_controls else 0.4
    for launcher in ship.launchers:
        guns += 2.0 * is_armed(launcher)
    for bay in ship.bays:
        group = flight_of(view, bay.flight)
        guns += group.size * (0.1 if group.in_play else 0.5)
    return guns + 0.1 + 0.01 * ship.design.hull


def worth_of(view: View, ship: Ship) -> float:
    """What a point of damage to a ship of either side is worth."""
    finish = value(view, FINISH)
    boxes = finish * boxes_left(ship) + (1 - finish) * ship.design.hull / 2
    return goal_weight(ship) * strength_of(view, ship) / (boxes + 0.5)


def urgency(view: View, ship: Ship) -> float:
    """Heavy fire goes first, and so does fire that would soon be lost."""
    return strength_of(view, ship) / (1 + value(view, FRAIL_FIRST) * boxes_left(ship) / 4)


def _worth(view, ship, weapon, target, line, good):
    if not is_ready(view, weapon):
        return 0.0
    worth = shot_odds(view.rules, weapon, target, line).worth
    can_wait = weapon.shots > 0 and 2 * ship.damage < ship.design.hull and not target.side.goal.exit
    return 0.0 if can_wait and worth < good * weapon.fit.best_worth else worth


def _gain(target: Ship, planned: float, more: float, sure: float) -> float:
    enough = sure * boxes_left(target)
    before, after = min(1.0, planned / enough), min(1.0, (planned + more) / enough)
    return enough * (after - after**3 / 3 - before + before**3 / 3) + 0.01 * more


def fire(view: View, ship: Ship) -> None:
    candidates = []
    good, sure = value(view, GOOD_SHOT), value(view, SURE)
    for enemy in view.enemies:
        if distance(ship, enemy) <= ship.design.reach + EPSILON:
            line, total = sight(view.rules, ship, enemy), 0.0
            for weapon in ship.weapons:
                total += _worth(view, ship, weapon, enemy, line, good)
            if total > 0:
                worth = worth_of(view, enemy)
                share = min(1.0, total / boxes_left(enemy))
                worth *= 1 + value(view, KILL) * share
                if enemy.controls_used == 0:
                    worth *= 1 + value(view, UNFIRED)
                candidates.append((worth * _gain(enemy, 0.0, total, sure), enemy.id, line, worth, 0.0))
    if len(candidates) == 0:
        return
    best = 0
    for at in range(len(candidates)):
        best = at if candidates[at][0] > candidates[best][0] else best
    first, first_line = view.ships[candidates[best][1]], candidates[best][2]
    for bears_on_best in (True, False):
        for weapon in ship.weapons:
            if (_worth(view, ship, weapon, first, first_line, good) > 0) != bears_on_best:
                continue
            chosen, most, expected = -1, 0.0, 0.0
            for at in range(len(candidates)):
                _, enemy_id, line, val, planned = candidates[at]
                enemy = view.ships[enemy_id]
                worth = _worth(view, ship, weapon, enemy, line, good)
                gain = val * _gain(enemy, planned, worth, sure) if worth else 0.0
                if at == best and view.sheet.written == 0:
                    gain *= 1e9
                if gain > most and has_control_for(view, ship, weapon, enemy):
                    chosen, most, expected = at, gain, worth
            if chosen >= 0:
                score, enemy_id, line, val, planned = candidates[chosen]
                candidates[chosen] = (score, enemy_id, line, val, planned + expected)
                aim(view, weapon, view.ships[enemy_id])


def _restores(view: View, ship: Ship, system: System, strength: float) -> float:
    role = system.fit.role
    if role == Role.DRIVE:
        return strength * (0.8 if ship.thrust == 0 else 0.35)
    if role == Role.FIRE_CONTROL:
        return strength * (0.05 if ship.fire_controls else 2.0)
    if role == Role.SCREEN:
        return 0.25 * strength
    if role == Role.FTL:
        return 99.0 if view.goal.exit == BY_FTL else 0.001
    return system.fit.best_worth + 0.01 + 0.5 * (len(view.enemy_flights) > 0) * (system.fit.cover_range > 0)


def repair(view: View, ship: Ship) -> None:
    """Parties go to the lost systems that matter most."""
    free, strength, ceiling = ship.parties, strength_of(view, ship), 1e300
    for _ in range(ship.repair_jobs):
        best, most = ship.systems[0], 0.0
        for system in ship.systems:
            # No two are equal, so that each is taken once.
            gain = _restores(view, ship, system, strength) - 1e-7 * system.number
            if needs_repair(system) and most < gain < ceiling:
                best, most = system, gain
        parties = min(free, len(view.rules.repair_chances) - 1)
        if parties == 0 or most == 0:
            return
        assign(view, best, parties)
        free, ceiling = free - parties, most


def goal_weight(ship: Ship) -> float:
    weight = 1.0
    for ship_id in ship.side.enemy.goal.destroy:
        weight = 4.0 if ship_id == ship.id else weight
    return weight
