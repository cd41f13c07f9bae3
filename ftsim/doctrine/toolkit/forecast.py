"""Sizing up a position from the rule set's own odds tables."""

from ftsim.engine.native.compiler import either, entry
from ftsim.engine.referee.geometry import (
    Facing,
    Located,
    distance,
    distance_squared,
    is_nearer,
    sight,
    step_of,
)
from ftsim.engine.referee.odds import lock_on_chance, odds_at, shot_odds
from ftsim.engine.rules.movement import coast
from ftsim.engine.state import Ship, System, View
from ftsim.engine.terms import NEVER
from ftsim.model.scenario.starts import EPSILON


@entry
def nearest_enemy(view: View, place: Located) -> Ship:
    """Of equally near ones, the first listed. With none in play, a stand-in to steer by."""
    nearest, least = view.ships[0], 1e100
    for enemy in view.enemies:
        squared = distance_squared(place, enemy)
        nearest = either(is_nearer(squared, least), enemy, nearest)
        least = min(least, squared)
    if len(view.enemies) == 0 and len(view.side.enemy.ships):
        return view.side.enemy.ships[0]
    return nearest


@entry
def boxes_left(ship: Ship) -> int:
    """Hull and armour."""
    return ship.design.hull - ship.damage + ship.armour


@entry
def goal_weight(ship: Ship) -> float:
    """1, or more for a ship that a goal names, that runs for the exit, or that scores most."""
    return ship.goal_weight


@entry
def target_value(view: View, enemy: Ship) -> float:
    """What a point of damage to this ship is worth: more if it is nearly gone, or is the goal."""
    side, points = enemy.side, float(max(1, enemy.design.points))
    if side.goal.exit and enemy.is_runner:
        # A cheap runner counts towards the exit as much as a dear one.
        points = max(1.0, side.points / len(side.ships))
    return goal_weight(enemy) * points / max(1, boxes_left(enemy))


@entry
def is_armed(weapon: System) -> bool:
    """Working and not spent, though it may have fired already this turn."""
    return weapon.ready_on < NEVER


@entry
def expected_damage(view: View, ship: Ship, start: Facing, target: Ship, end: Located) -> float:
    """From all the guns of `ship`, if it stood at `start` and `target` stood at `end`."""
    if ship.fire_controls == 0 or distance(start, end) > ship.design.reach + EPSILON:
        return 0.0
    line, total = sight(view.rules, start, end), 0.0
    for weapon in ship.weapons:
        if is_armed(weapon):
            total += shot_odds(view.rules, weapon, target, line).worth
    return total * lock_on_chance(view.rules, line)


@entry
def firepower(view: View, ship: Ship, target: Ship, apart: float) -> float:
    """Expected damage at this range if every gun bore."""
    step, total = step_of(view.rules, float(apart)), 0.0
    for weapon in ship.weapons:
        if is_armed(weapon):
            total += odds_at(weapon.odds, target.profile, step).worth
    return total if ship.fire_controls else 0.0


@entry
def damage_dealt(view: View, ship: Ship, move: Facing) -> float:
    """Expected on the best target after this move, if the enemy keeps course and speed."""
    best = 0.0
    for enemy in view.enemies:
        best = max(best, expected_damage(view, ship, move, enemy, coast(enemy)))
    return best


@entry
def damage_taken(view: View, ship: Ship, move: Located) -> float:
    """Expected after this move, if every enemy keeps course and speed and fires at this ship."""
    total = 0.0
    for enemy in view.enemies:
        total += expected_damage(view, enemy, coast(enemy), ship, move)
    return total
