"""Resolving fire at ships in an intricate battle, which may have layers, gauges and blasts."""

import math

from ftsim.engine.native.compiler import kernel
from ftsim.engine.native.deferred import deferred
from ftsim.engine.referee.draws import For, derive, draw
from ftsim.engine.referee.geometry import POINTS_OFF, Pose, angle_of, pose_of
from ftsim.engine.referee.legal import flight_of
from ftsim.engine.rules.armour import Blow, face, take
from ftsim.engine.rules.reactions import conclude, follow_up, react
from ftsim.engine.rules.shots import (
    apply_effects,
    apply_volley_rule,
    end_of_attack,
    log_shot,
    roll_at_ship,
    sort_into_volleys,
)
from ftsim.engine.rules.survey import survey_shot
from ftsim.engine.state import Battle, Ship, Shot, Step
from ftsim.engine.terms import NOBODY, Moment, Need
from ftsim.model.scenario.starts import EPSILON


@deferred(Need.INTRICACY, writes=True)
def _roll_step(battle: Battle, shot: Shot, step: Step, depth: int, key: int) -> tuple[int, int]:
    """Gives the damage rolled, and 1 or more if that had an effect besides."""
    chance, at = draw(key, For.STEP.value), 0
    while step.branches[at].up_to <= chance:
        at += 1
    branch, target = step.branches[at], battle.ships[shot.target]
    result, effects = branch.result, 0
    damage = result.armour + branch.rest + result.hull
    if damage:
        blow = Blow(depth, result.armour, branch.rest, result.hull)
        take(battle, target, blow, shot.odds.route, shot.tally.type)
    if result.has_effect and not shot.had_effect:
        shot.had_effect, effects = True, int(result.harms)
        apply_effects(battle, shot, result, target)
    for number in range(len(branch.then) + len(branch.deeper)):
        deeper = number - len(branch.then)
        later = branch.then[number] if deeper < 0 else branch.deeper[deeper]
        more, others = _roll_step(battle, shot, later, depth + (deeper >= 0), derive(key, number))
        damage, effects = damage + more, effects + others
    return damage, effects


@kernel
def _roll_by_steps(battle: Battle, shot: Shot, target: Ship) -> None:
    tally, total = shot.tally, 0
    tally.ranges[math.ceil(shot.distance - EPSILON)] += shot.count
    entry = log_shot(battle, shot, 0) if battle.logging else battle.workspace.scrap
    for number in range(shot.count):
        shot.had_effect = False
        damage, effects = _roll_step(battle, shot, shot.odds.steps[0], 0, derive(shot.key, number))
        tally.hits += damage + effects > 0
        total += damage
    tally.damage, entry.amount = tally.damage + total, total
    if battle.surveying:
        survey_shot(battle, shot, target)


@deferred(Need.INTRICACY, writes=True)
def attack(battle: Battle, first: int, end: int, source: Pose) -> None:
    """Roll the shots from `first` up to `end`, which are one firer's at one ship."""
    shots = battle.workspace.shots
    target, arc = battle.ships[shots[first].target], 0
    if len(target.record.plates) or target.design.workings.soaks:
        arc = angle_of(battle.rules, pose_of(target), source) // POINTS_OFF
    face(battle, target, arc)
    before, hull, on_armour, on_hull, cause = target.damage, target.design.hull, 0, 0, 0
    for at in range(first, end):
        shot, so_far = shots[at], target.damage
        cause = shot.tally.number if so_far < hull else cause
        if len(shot.odds.steps) and len(target.record.struck) > 1:
            _roll_by_steps(battle, shot, target)
        else:
            armour, rest = roll_at_ship(battle, shot, target, False)
            on_armour, on_hull = on_armour + armour, on_hull + rest
            if shot.volley:
                if at + 1 < end and shots[at + 1].volley == shot.volley:
                    continue
                on_armour, on_hull = apply_volley_rule(shot, on_armour, on_hull)
            if on_armour + on_hull:
                take(
                    battle, target, Blow(0, on_armour, on_hull, 0), shot.odds.route, shot.tally.type
                )
            on_armour = on_hull = 0
        shot.tally.overkill += max(0, target.damage - max(so_far, hull)) * battle.surveying
    battle.first_shot = battle.first_shot or battle.turn
    conclude(battle, target, target.damage - before, cause)
    if target.record.taken:
        react(battle, target, Moment.HIT, NOBODY)
    if not battle.rules.options.checks_each_phase:
        follow_up(battle, False)


@kernel
def attack_each_target(battle: Battle) -> None:
    """Roll everything declared."""
    shots, last, first = battle.workspace.shots, battle.workspace.declared, 0
    sort_into_volleys(shots, last)
    while first < last:
        firer, end = shots[first].firer, end_of_attack(shots, first, last)
        if firer < len(battle.ships):
            source = pose_of(battle.ships[firer])
        else:
            source = pose_of(flight_of(battle, firer))
        attack(battle, first, end, source)
        first = end
