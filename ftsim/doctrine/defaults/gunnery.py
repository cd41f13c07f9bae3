"""How a ship fires and repairs if its doctrine does not say."""

from typing import NamedTuple

from numba.extending import register_jitable

from ftsim.doctrine.defaults.spending import USUAL_THRIFT, spend_wisely
from ftsim.doctrine.toolkit.forecast import boxes_left, target_value
from ftsim.doctrine.toolkit.orders import aim, assign, has_control_for
from ftsim.engine.native.compiler import entry, kernel
from ftsim.engine.referee.geometry import Sight, is_within, sight
from ftsim.engine.referee.legal import is_ready, needs_repair
from ftsim.engine.referee.odds import lock_on_chance, shot_odds
from ftsim.engine.state import Ship, System, View
from ftsim.engine.terms import BY_FTL, NOBODY, Role

_SURE_KILL = 1.6
"""Expected damage of this many times a ship's boxes is taken to finish it."""
_GOOD_SHOT = 0.6
"""A one-shot weapon waits for this share of its best odds, unless its ship is half gone."""


class Prospect(NamedTuple):
    """An enemy that a ship could fire at."""

    id: int
    line: Sight
    damage: float
    """Expected of all the weapons that bear on it."""
    worth: float
    """Of each point of that damage."""


@entry
def system_worth(ship: Ship, system: System) -> float:
    """About how much damage a turn the ship loses, in effect, while it lacks this system."""
    role, guns, goal = system.fit.role, 0.1, ship.side.goal.exit * ship.is_runner
    if role == Role.WEAPON:
        return system.fit.best_worth * (0.4 if system.shots > 0 else 1.0) + 0.2
    for weapon in ship.weapons:
        guns += weapon.fit.best_worth * weapon.working
    if role == Role.DRIVE:
        return 99.0 if 0 < goal < BY_FTL else guns * (0.35 + 0.3 * ship.drive_hits)
    if role == Role.FIRE_CONTROL:
        others = ship.fire_controls - system.working
        return guns * (2.0 if others == 0 else 0.1 / others)
    if system.fit.is_core:
        return 300.0 if role == Role.POWER_CORE else 200.0 if role == Role.BRIDGE else 100.0
    if role == Role.FTL:
        return 99.0 if goal == BY_FTL else 0.01
    is_defence = role == Role.SCREEN or role == Role.DEVICE
    return 0.25 * guns if is_defence else 0.02 if role == Role.IDLE else 1.0


@entry
def needle_target(target: Ship) -> int:
    """The number of the working system that the ship would miss most, or NOBODY."""
    best, most = NOBODY, 0.0
    for system in target.systems:
        can_be_picked = system.working and system.shots != 0 and not system.fit.is_core
        if can_be_picked and system_worth(target, system) > most:
            best, most = system.number, system_worth(target, system)
    return best


@kernel
def _damage(view: View, ship: Ship, weapon: System, target: Ship, line: Sight) -> float:
    if not is_ready(view, weapon):
        return 0.0
    worth = shot_odds(view.rules, weapon, target, line).worth
    can_wait = weapon.fit.is_rationed and 2 * ship.damage < ship.design.hull
    can_wait = can_wait and not (target.side.goal.exit or view.turn == view.turns)
    if can_wait and worth < _GOOD_SHOT * weapon.fit.best_worth:
        return 0.0
    return worth * lock_on_chance(view.rules, line)


@kernel
def _gain(target: Ship, planned: float, more: float) -> float:
    """The part of `more` expected damage that is not wasted, on top of `planned`."""
    enough = _SURE_KILL * boxes_left(target)
    before, after = min(1.0, planned / enough), min(1.0, (planned + more) / enough)
    # Dice are uncertain, so the returns fall off before a sure kill. Past it a trickle remains.
    wasted = (after * after * after - before * before * before) / 3
    return enough * (after - before - wasted) + 0.01 * more


@entry
def prospects(view: View, ship: Ship) -> list[Prospect]:
    """Each enemy that the ship has a shot at now, valued by `target_value`."""
    found = []
    for enemy in view.enemies:
        if is_within(ship, enemy, ship.design.reach):
            line, total = sight(view.rules, ship, enemy), 0.0
            for weapon in ship.weapons:
                total += _damage(view, ship, weapon, enemy, line)
            if total > 0:
                found.append(Prospect(enemy.id, line, total, target_value(view, enemy)))
    return found


@kernel
def _best_channel(view: View, ship: Ship, prospect: Prospect) -> int:
    """Of the sets of weapons that can share a fire control, the one that expects most."""
    best, most, target = 0, prospect.damage, view.ships[prospect.id]
    for weapon in ship.weapons:
        if weapon.fit.channel > 0:
            most -= _damage(view, ship, weapon, target, prospect.line)
    for weapon in ship.weapons:
        if weapon.fit.channel > 0:
            total = 0.0
            for other in ship.weapons:
                if other.fit.channel == weapon.fit.channel:
                    total += _damage(view, ship, other, target, prospect.line)
            if total > most:
                best, most = weapon.fit.channel, total
    return best


def share_fire(view: View, ship: Ship, targets: list[Prospect]) -> None:
    """In `fire`: give the best prospect a fire control, then each weapon its best shot."""
    if len(targets):  # plain Python cannot hand an empty list to compiled code
        _share_fire(view, ship, targets)


register_jitable(forceinline=True)(share_fire)


@entry
def _share_fire(view: View, ship: Ship, targets: list[Prospect]) -> None:
    best, most = 0, 0.0
    for at in range(len(targets)):
        score = targets[at].worth * _gain(view.ships[targets[at].id], 0.0, targets[at].damage)
        if score > most:
            best, most = at, score
    first, planned = view.ships[targets[best].id], [0.0] * len(targets)
    channel = _best_channel(view, ship, targets[best])
    # The weapons that can do most to the best target go first, so that they get a fire control.
    for goes_first in (True, False):
        for weapon in ship.weapons:
            at_best = _damage(view, ship, weapon, first, targets[best].line)
            if (at_best > 0 and weapon.fit.channel == channel) != goes_first:
                continue
            chosen, named, most, expected = NOBODY, NOBODY, 0.0, 0.0
            for at in range(len(targets)):
                enemy = view.ships[targets[at].id]
                if at == best or view.sheet.written or not at_best:
                    damage = _damage(view, ship, weapon, enemy, targets[at].line)
                    if damage * targets[at].worth * 1.01 <= most:
                        continue
                    gain = targets[at].worth * _gain(enemy, planned[at], damage)
                    system = needle_target(enemy) if weapon.fit.names_a_system else NOBODY
                    if gain > most and has_control_for(view, ship, weapon, enemy, system):
                        chosen, named, most, expected = at, system, gain, damage
            if chosen != NOBODY:
                planned[chosen] += expected
                aim(view, weapon, view.ships[targets[chosen].id], named)
    spend_wisely(view, ship, USUAL_THRIFT)


@entry
def default_fire(view: View, ship: Ship) -> None:
    """Give fire controls to the targets where damage is worth most, then share out the weapons."""
    share_fire(view, ship, prospects(view, ship))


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


@entry
def repair_by_worth(view: View, ship: Ship) -> None:
    """As `repair`: parties go first to the lost systems that `system_worth` rates highest."""
    free, ceiling = ship.parties, 1e100
    while free:
        best, most = ship.systems[0], -1.0
        for system in ship.systems:
            if needs_repair(system):
                # No two are equal, so that each is taken once.
                worth = system_worth(ship, system) - 1e-7 * system.number
                if most < worth < ceiling:
                    best, most = system, worth
        if most < 0:
            return
        parties = min(free, len(view.rules.repair_chances) - 1)
        assign(view, best, parties)
        free, ceiling = free - parties, most
