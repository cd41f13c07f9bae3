"""Blasts and strips, which attack all that is within them, and markers that burst."""

import math

from ftsim.engine.native.compiler import kernel, phase
from ftsim.engine.native.deferred import deferred
from ftsim.engine.referee.draws import For, derive
from ftsim.engine.referee.geometry import Point, Pose, distance, pose_of, sight, step_of
from ftsim.engine.referee.log import new_entry
from ftsim.engine.referee.odds import draw_result, odds_at
from ftsim.engine.referee.reach import far_end, strength_at
from ftsim.engine.referee.rosters import set_flying
from ftsim.engine.rules.attacks import attack, attack_each_target
from ftsim.engine.rules.shots import declare, log_shot, resolve_plainly, shoot_down
from ftsim.engine.state import Area, Battle, Ship, Shot, Side
from ftsim.engine.terms import NOBODY, Happening, Kind, Need


@kernel
def _copy(battle: Battle, model: Shot, victim: int, key: int, count: int, apart: float) -> Shot:
    """On the first free line of the workspace, with dice of the victim's own."""
    shot = declare(battle, model.firer, victim, model.odds, apart)
    battle.workspace.declared -= 1
    shot.tally, shot.system, shot.table, shot.named = model.tally, model.system, model.table, NOBODY
    shot.key, shot.count = derive(model.key ^ key, For.VICTIM.value), count
    return shot


@deferred(Need.AREAS, writes=True)
def _spread(
    battle: Battle, model: Shot, area: Area, side: Side, start: Pose, end: Point, reach: float
) -> None:
    """Attack all but the model's own target, from a line or from the one point `start`.

    A marker's victims are at their own ranges, as a strip's are, and a gun's at its target's.
    """
    rules, at, is_marker = battle.rules, battle.workspace.declared, model.system == NOBODY
    if battle.logging:
        entry = new_entry(battle, Happening.BURSTS, model.firer, model.target)
        entry.detail, entry.distance, entry.count = model.tally.number, area.radius, model.count
        entry.amount = round(1000 * distance(start, end))
    for ship in battle.ships:
        count = strength_at(area, model.count, start, end, ship)
        is_spared = (area.spares_friends and ship.side is side) or ship.id == model.target
        if count and ship.in_play and not (is_spared or (area.is_strip and ship.id == model.firer)):
            line = sight(rules, start, ship)
            apart = min(reach, line.distance) if is_marker or area.is_strip else model.distance
            shot = _copy(battle, model, ship.id, ship.key, count, apart)
            shot.odds = odds_at(model.table, ship.profile + line.slant, step_of(rules, apart))
            shot.volley = int(shot.odds.is_totalled)
            if line.arcs and shot.odds.hit:
                attack(battle, at, at + 1, start)
    for flight in battle.flights:
        strength = strength_at(area, model.count, start, end, flight)
        is_spared = (area.spares_friends and flight.side is side) or flight.craft.area.radius > 0
        if strength and flight.in_play and len(area.at_flights) and not is_spared:
            apart = distance(start, flight) if is_marker or area.is_strip else model.distance
            shot = _copy(battle, model, flight.id, flight.key, strength, min(reach, apart))
            odds, kills = odds_at(area.at_flights, flight.profile, step_of(rules, shot.distance)), 0
            for number in range(strength):
                result = draw_result(odds, shot.key, number)
                kills += result.armour + result.hull
            if flight.craft.kind != Kind.FIGHTERS and not area.is_strip:
                kills = flight.size
            if battle.logging:
                log_shot(battle, shot, kills)
            model.tally.kills += shoot_down(battle, flight, kills, model.tally.number)


@deferred(Need.INTRICACY, writes=True)
def _resolve_in_detail(battle: Battle) -> None:
    workspace = battle.workspace
    attack_each_target(battle)
    for at in range(workspace.declared):
        shot = workspace.shots[at]
        if shot.system != NOBODY:
            ship, target = battle.ships[shot.firer], battle.ships[shot.target]
            fit = ship.systems[shot.system].fit
            area, start, end = fit.mounting.area, pose_of(target), Point(target.x, target.y)
            if area.is_strip:
                start, end = pose_of(ship), far_end(ship, target, fit.reach)
            if area.radius:
                _spread(battle, shot, area, ship.side, start, end, fit.reach)
    workspace.declared = 0


@kernel
def resolve_on_ships(battle: Battle, is_simple: bool) -> None:
    """Roll everything declared."""
    if battle.rules.is_intricate:
        if battle.workspace.declared:
            _resolve_in_detail(battle)
    else:
        resolve_plainly(battle, is_simple)


@phase
def arming_phase(battle: Battle) -> None:
    """A blast that homes closes on its target. `fought` marks those that burst this turn."""
    for marker in battle.flights:
        if marker.in_play and marker.craft.area.radius:
            marker.fought = marker.target != NOBODY or not marker.craft.homes
            if marker.target != NOBODY:
                marker.x, marker.y = battle.ships[marker.target].x, battle.ships[marker.target].y


@deferred(Need.AREAS, writes=True)
def point_blasts_at(battle: Battle, ship: Ship) -> None:
    """To point defence, a blast attacks the ship, or else the nearest friend that it would hit."""
    for marker in ship.side.enemy.flying:
        area = marker.craft.area
        if area.radius and marker.fought:
            marker.target, least = NOBODY, math.inf
            for friend in ship.side.in_play:
                apart = -1.0 if friend is ship else distance(ship, friend)
                if apart < least and strength_at(area, marker.size, marker, marker, friend):
                    marker.target, least = friend.id, apart


@phase
def bursts_phase(battle: Battle) -> None:
    for marker in battle.flights:
        craft = marker.craft
        if marker.in_play and craft.area.radius and marker.fought:
            model = declare(battle, marker.id, NOBODY, battle.rules.no_shot, 0.0)
            model.tally, model.table, model.system = craft.guns_tally, marker.odds, NOBODY
            model.key, model.count = battle.luck ^ marker.key, marker.size
            centre = Point(marker.x, marker.y)
            _spread(battle, model, craft.area, marker.side, pose_of(marker), centre, craft.reach)
            battle.workspace.declared = 0
            craft.tally.struck += marker.size
            set_flying(marker, False)
