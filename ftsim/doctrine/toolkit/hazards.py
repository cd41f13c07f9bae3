"""Keeping off rocks, and weighing dust, meteors and mines."""

from ftsim.doctrine.toolkit.edges import EDGES, LOST, beyond, edge_risk
from ftsim.doctrine.toolkit.forecast import boxes_left
from ftsim.engine.native.compiler import entry, kernel, subroutine
from ftsim.engine.native.deferred import deferred
from ftsim.engine.referee.geometry import Located, Move, cover_between, is_inside, is_within
from ftsim.engine.referee.odds import odds_at
from ftsim.engine.rules.burns import braking
from ftsim.engine.rules.mines import can_sweep
from ftsim.engine.rules.movement import closest_pass, move_after, standing, swerve
from ftsim.engine.rules.terrain import dodge_number, flies_into, meteor_dice, runs_over
from ftsim.engine.state import Rules, Ship, View
from ftsim.engine.terms import NEVER, Need, Terrain

_BROADSIDES = 4.0
"""About what all of a ship's boxes are worth, on the scale that moves are scored on."""
_TURNS_AHEAD = 3
_VEILED = 0.75
"""What dust's extra screen leaves of a gun's damage, roughly."""
_MISSED_BY_A_SWEEPER = 1 / 3


@entry
def exposure(rules: Rules, one: Located, other: Located) -> float:
    """About the share of their usual fire that ships at these places can exchange."""
    is_blocked, is_veiled = cover_between(rules, one, other)
    return 0.0 if is_blocked else rules.options.lock_on * _VEILED if is_veiled else 1.0


@deferred(Need.HAZARDS)
def _crash_chance(view: View, ship: Ship, start: Move, end: Move, turns: int) -> float:
    """A rock that runs a ship over this turn does so whatever it orders, and is left out."""
    safe = 1.0
    for feature in view.terrain:
        if feature.kind == Terrain.ASTEROID:
            speed = end.speed * flies_into(feature, turns, start, end)
            if turns and runs_over(feature, turns, start):
                speed = max(speed, start.speed)
            safe *= 1 - max(0, min(6, dodge_number(ship, speed) - 1)) / 6
    return 1 - safe


@deferred(Need.HAZARDS)
def _damage(view: View, ship: Ship, start: Move, end: Move, turns: int) -> float:
    rules, enemy, damage, is_too_fast = view.rules, ship.side.enemy, 0.0, False
    for feature in view.terrain:
        if feature.kind != Terrain.ASTEROID and flies_into(feature, turns, start, end):
            is_too_fast |= feature.kind == Terrain.DUST and end.speed > feature.safe_speed
            damage += 3.5 * meteor_dice(rules, end.speed) * (feature.kind == Terrain.METEORS)
    if is_too_fast:
        damage += odds_at(rules.options.dust.odds, ship.profile, 0).worth
    mines = 0
    for mine in enemy.mines:
        if is_within(end, mine, end.speed + 1 + enemy.mine.reach):
            mines += is_inside(closest_pass(start, end, mine), enemy.mine.reach)
    if mines:
        share = _MISSED_BY_A_SWEEPER if can_sweep(ship) else 1.0
        damage += mines * share * odds_at(enemy.mine.odds, ship.profile, 0).worth
    return damage


@entry
def hazards_of(view: View, ship: Ship, start: Move, end: Move, turns: int) -> tuple[float, float]:
    """The chance of a wreck, and the damage to expect, on a move made this many turns from now."""
    if not view.rules.has_hazards:
        return 0.0, 0.0
    return _crash_chance(view, ship, start, end, turns), _damage(view, ship, start, end, turns)


@subroutine
def _later_harm(view: View, ship: Ship, move: Move) -> tuple[float, float]:
    """The least of each that must follow, if it brakes, swerves either way or holds on."""
    least_crash, least_damage = 1.0, 1e9
    for way in range(4):
        start, crash, damage = move, 0.0, 0.0
        for turns in range(1, _TURNS_AHEAD + 1):
            end = move_after(start, 0, 0) if way == 3 else swerve(ship, start, (way + 1) % 3 - 1)
            crash += _crash_chance(view, ship, start, end, turns)
            damage += _damage(view, ship, start, end, turns) if turns == 1 else 0.0
            if view.table.bounded and beyond(view, end, EDGES) > 0:
                crash += beyond(view, end, ship.side.goal.exit * ship.is_runner) <= 0
                break
            if crash > least_crash or dodge_number(ship, end.speed) <= 1:
                break
            start = end
        if (crash, damage) < (least_crash, least_damage):
            least_crash, least_damage = crash, damage
        if least_crash + least_damage == 0:
            break
    return least_crash, least_damage * (least_crash < 1)


@kernel
def _is_near_a_hazard(view: View, ship: Ship, move: Move) -> bool:
    is_near = False
    for feature in view.terrain:
        drift = abs(feature.step_x) + abs(feature.step_y)
        is_near |= is_within(move, feature, feature.radius + _TURNS_AHEAD * (move.speed + drift))
    for mine in ship.side.enemy.mines:
        is_near |= is_within(move, mine, ship.side.enemy.mine.reach + move.speed)
    return is_near


@entry
def overspeed(view: View, ship: Ship, move: Move) -> float:
    """How far past its exit a runner would be, by the time that it was slow enough to count."""
    goal = ship.side.goal
    if goal.speed_limit == NEVER or not ship.is_runner or move.speed <= goal.speed_limit:
        return 0.0
    first, later = (
        braking(ship.drive) if ship.is_vector else (float(ship.thrust), float(ship.thrust))
    )
    past, speed = beyond(view, move, goal.exit), move.speed - first
    while speed > goal.speed_limit:
        past, speed = past + speed, speed - max(0.5, later)
    return max(0.0, past)


@deferred(Need.HAZARDS)
def _hazard_risk(view: View, ship: Ship, move: Move) -> float:
    crash, damage = hazards_of(view, ship, standing(ship), move, 0)
    has_left = view.table.bounded and beyond(view, move, EDGES) > 0
    if not has_left and _is_near_a_hazard(view, ship, move):
        later_crash, later_damage = _later_harm(view, ship, move)
        crash, damage = crash + 0.8 * later_crash, damage + 0.8 * later_damage
    doom = 30 * crash + overspeed(view, ship, move)
    return _BROADSIDES * min(1.5, damage / boxes_left(ship)) + (LOST + doom if doom else 0.0)


@entry
def move_risk(view: View, ship: Ship, move: Move) -> float:
    """`edge_risk`, with LOST more for risking a rock, and a little for mines, dust and meteors."""
    risk = edge_risk(view, ship, move)
    return risk + _hazard_risk(view, ship, move) if view.rules.has_hazards else risk
