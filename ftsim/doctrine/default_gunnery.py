"""How a ship fires and repairs if its doctrine does not say."""

from ftsim.doctrine.forecast import boxes_left, target_value
from ftsim.doctrine.orders import aim, assign, has_control_for
from ftsim.engine.compiler import entry, kernel
from ftsim.engine.geometry import Sight, distance, sight
from ftsim.engine.legal import is_ready, needs_repair, shot_odds
from ftsim.engine.state import Ship, System, View
from ftsim.model.setup import EPSILON

_SURE_KILL = 1.6
"""Expected damage of this many times a ship's boxes is taken to finish it."""
_GOOD_SHOT = 0.6
"""A one-shot weapon waits for this share of its best odds, unless its ship is half gone."""


@kernel
def _worth(view: View, ship: Ship, weapon: System, target: Ship, line: Sight) -> float:
    if not is_ready(view, weapon):
        return 0.0
    worth = shot_odds(view.rules, weapon, target, line).worth
    can_wait = weapon.shots > 0 and 2 * ship.damage < ship.design.hull and not target.side.goal.exit
    return 0.0 if can_wait and worth < _GOOD_SHOT * weapon.fit.best_worth else worth


@kernel
def _gain(target: Ship, planned: float, more: float) -> float:
    """The part of `more` expected damage that is not wasted, on top of `planned`."""
    enough = _SURE_KILL * boxes_left(target)
    before, after = min(1.0, planned / enough), min(1.0, (planned + more) / enough)
    # Dice are uncertain, so the returns fall off before a sure kill. Past it a trickle remains.
    return enough * (after - after**3 / 3 - before + before**3 / 3) + 0.01 * more


@entry
def default_fire(view: View, ship: Ship) -> None:
    """Give fire controls to the targets where damage is worth most, then share out the weapons."""
    candidates = []
    for enemy in view.enemies:
        if distance(ship, enemy) <= ship.design.reach + EPSILON:
            line, total = sight(view.rules, ship, enemy), 0.0
            for weapon in ship.weapons:
                total += _worth(view, ship, weapon, enemy, line)
            if total > 0:
                value = target_value(view, enemy)
                candidates.append((value * _gain(enemy, 0.0, total), enemy.id, line, value, 0.0))
    if len(candidates) == 0:
        return
    best = 0
    for at in range(len(candidates)):
        best = at if candidates[at][0] > candidates[best][0] else best
    # The weapons that can hurt the best target go first, so that it is sure of a fire control.
    first, first_line = view.ships[candidates[best][1]], candidates[best][2]
    for bears_on_best in (True, False):
        for weapon in ship.weapons:
            if (_worth(view, ship, weapon, first, first_line) > 0) != bears_on_best:
                continue
            chosen, most, expected = -1, 0.0, 0.0
            for at in range(len(candidates)):
                _, enemy_id, line, value, planned = candidates[at]
                enemy = view.ships[enemy_id]
                worth = _worth(view, ship, weapon, enemy, line)
                gain = value * _gain(enemy, planned, worth) if worth else 0.0
                if at == best and view.sheet.written == 0:
                    gain *= 1e9
                if gain > most and has_control_for(view, ship, weapon, enemy):
                    chosen, most, expected = at, gain, worth
            if chosen >= 0:
                score, enemy_id, line, value, planned = candidates[chosen]
                candidates[chosen] = (score, enemy_id, line, value, planned + expected)
                aim(view, weapon, view.ships[enemy_id])


@entry
def default_repair(view: View, ship: Ship) -> None:
    """As many parties as may go to the first lost of: drive, fire controls, screens, weapons."""
    free = ship.parties
    for system in ship.systems:
        if needs_repair(system):
            parties = min(free, len(view.rules.repair_chances) - 1)
            assign(view, system, parties)
            free -= parties
            if free == 0:
                return
