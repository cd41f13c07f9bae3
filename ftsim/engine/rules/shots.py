"""The one firing mechanism: declare a shot, draw from its table, total the volley, apply it."""

import math

from ftsim.engine.native.compiler import either, kernel, subroutine
from ftsim.engine.referee.draws import For, draw
from ftsim.engine.referee.geometry import step_of
from ftsim.engine.referee.legal import flight_of
from ftsim.engine.referee.log import new_entry, note
from ftsim.engine.referee.odds import draw_result, odds_at
from ftsim.engine.referee.rosters import set_flying
from ftsim.engine.rules.armour import absorb
from ftsim.engine.rules.damage import check_threshold, harm, hurt, knock_out, settle, take_stock
from ftsim.engine.rules.survey import survey_damage, survey_kills, survey_shot
from ftsim.engine.state import Battle, Entry, Flight, Hazard, Odds, Result, Ship, Shot, System
from ftsim.engine.terms import NEVER, NOBODY, Happening, Kind
from ftsim.model.scenario.starts import EPSILON


@kernel
def use(battle: Battle, system: System) -> None:
    system.shots -= system.shots > 0
    system.ready_on = battle.turn + 1 if system.shots else NEVER


@kernel
def keep_shot(battle: Battle, system: System) -> None:
    """For a weapon that was declared, and does not fire after all."""
    system.shots, system.ready_on = system.shots + (system.shots >= 0), battle.turn + 1


@kernel
def declare(battle: Battle, firer: int, target: int, odds: Odds, apart: float) -> Shot:
    workspace = battle.workspace
    shot = workspace.shots[workspace.declared]
    workspace.declared += 1
    shot.firer, shot.target, shot.odds, shot.distance = firer, target, odds, apart
    return shot


@kernel
def declare_shot(
    battle: Battle, ship: Ship, weapon: System, target: int, odds: Odds, apart: float
) -> Shot:
    shot, fit = declare(battle, ship.id, target, odds, apart), weapon.fit
    shot.system, shot.tally, shot.count = weapon.number, fit.tally, 1
    shot.volley = fit.type * odds.is_totalled
    shot.key = battle.luck ^ ship.key ^ fit.key
    use(battle, weapon)
    return shot


@kernel
def declare_strike(battle: Battle, flight: Flight, target: int, odds: Odds, apart: float) -> Shot:
    shot, craft = declare(battle, flight.id, target, odds, apart), flight.craft
    with_ordnance = flight.has_ordnance and target < len(battle.ships)
    shot.tally = craft.ordnance_tally if with_ordnance else craft.guns_tally
    shot.system, shot.count, shot.named = NOBODY, flight.size, flight.named
    if flight.has_ace:
        at_ordnance = (
            target >= len(battle.ships) and flight_of(battle, target).craft.kind != Kind.FIGHTERS
        )
        shot.count += (
            0 if at_ordnance else -1 if flight.snipes and target < len(battle.ships) else 1
        )
    shot.volley = craft.type * odds.is_totalled
    shot.key = battle.luck ^ flight.key
    return shot


@kernel
def log_shot(battle: Battle, shot: Shot, damage: int) -> Entry:
    entry = new_entry(battle, Happening.FIRES, shot.firer, shot.target)
    entry.detail, entry.amount, entry.count = shot.tally.number, damage, shot.count
    entry.distance = shot.distance
    return entry


@kernel
def _burn_out(battle: Battle, shot: Shot) -> None:
    if shot.system != NOBODY:
        firer = battle.ships[shot.firer]
        if firer.systems[shot.system].working:
            knock_out(battle, firer.systems[shot.system], True)
            take_stock(firer)


@subroutine
def apply_effects(battle: Battle, shot: Shot, result: Result, target: Ship) -> None:
    if result.burn_out:
        _burn_out(battle, shot)
    if result.knock_out and target.in_play:
        # A needle that names nothing takes the first working system.
        for system in target.systems:
            is_first = shot.named == NOBODY and not system.fit.is_core
            is_there = system.working and not system.is_doomed
            if is_there and (shot.named == system.number or is_first):
                if battle.rules.options.checks_each_phase:
                    system.is_doomed = target.record.has_doomed = target.record.has_news = True
                else:
                    knock_out(battle, system, True)
                    take_stock(target)
                break
    if result.threshold_check and target.in_play:
        check_threshold(battle, target, result.threshold_check)


@kernel
def roll_at_ship(battle: Battle, shot: Shot, target: Ship, is_simple: bool) -> tuple[int, int]:
    tally, count = shot.tally, 1 if is_simple else shot.count
    tally.ranges[math.ceil(shot.distance - EPSILON)] += count
    on_armour, on_hull, has_effect = 0, 0, False
    for number in range(count):
        result = draw_result(shot.odds, shot.key, number)
        on_armour += result.armour
        on_hull += result.hull
        has_effect |= result.has_effect
        tally.hits += result.harms
    tally.damage += on_armour + on_hull
    if not is_simple:
        if battle.logging:
            log_shot(battle, shot, on_armour + on_hull)
        if battle.surveying:
            survey_shot(battle, shot, target)
        for number in range(count * has_effect):
            apply_effects(battle, shot, draw_result(shot.odds, shot.key, number), target)
    return on_armour, on_hull


@kernel
def apply_volley_rule(shot: Shot, on_armour: int, on_hull: int) -> tuple[int, int]:
    """What pierces armour by itself still does, as far as the new total allows."""
    odds = shot.odds
    total = odds.volley[min(on_armour + on_hull, len(odds.volley) - 1)]
    shot.tally.damage += total - on_armour - on_hull
    stoppable = odds.volley_armour[max(0, total - on_hull)]
    return stoppable, total - stoppable


@kernel
def _comes_before(shot: Shot, other: Shot) -> bool:
    if shot.target != other.target:
        return shot.firer == other.firer and shot.target < other.target
    return shot.volley < other.volley and shot.firer == other.firer


@kernel
def sort_into_volleys(shots: list[Shot], last: int) -> None:
    """Put each firer's shots at one target together, and among them those of one volley."""
    for at in range(1, last):
        shot, place = shots[at], at
        while place > 0 and _comes_before(shot, shots[place - 1]):
            shots[place], shots[place - 1] = shots[place - 1], shot
            place -= 1


@kernel
def end_of_attack(shots: list[Shot], first: int, last: int) -> int:
    """Where the run of shots with the first one's firer and target ends."""
    shot, end = shots[first], first + 1
    while end < last and shots[end].firer == shot.firer and shots[end].target == shot.target:
        end += 1
    return end


@kernel
def _roll_attack(battle: Battle, first: int, end: int, target: Ship, is_simple: bool) -> int:
    """One firer's shots at one target. Gives the weapon of the last to find it whole."""
    shots, hull = battle.workspace.shots, target.design.hull
    cause, on_armour, on_hull = shots[first].tally, 0, 0
    for at in range(first, end):
        shot = shots[at]
        armour, rest = roll_at_ship(battle, shot, target, is_simple)
        on_armour, on_hull = on_armour + armour, on_hull + rest
        if not is_simple:
            if shot.volley:
                if at + 1 < end and shots[at + 1].volley == shot.volley:
                    continue
                on_armour, on_hull = apply_volley_rule(shot, on_armour, on_hull)
            if battle.surveying:
                survey_damage(shot, target, on_armour, on_hull)
        cause = either(target.damage < hull, shot.tally, cause)
        absorb(target, on_armour, on_hull)
        on_armour = on_hull = 0
    return cause.number


@kernel
def resolve_plainly(battle: Battle, is_simple: bool) -> None:
    """Roll everything declared. Checks come when one firer has finished with one target."""
    workspace, first = battle.workspace, 0
    shots, last = workspace.shots, workspace.declared
    if not is_simple:
        sort_into_volleys(shots, last)
    while first < last:
        target = battle.ships[shots[first].target]
        before, end = target.damage, last
        # Each call is compiled with its constant, so the first has none of the other's tests.
        if is_simple:
            cause = _roll_attack(battle, first, end, target, True)
        else:
            end = end_of_attack(shots, first, last)
            cause = _roll_attack(battle, first, end, target, False)
        battle.first_shot = battle.first_shot or battle.turn
        settle(battle, target, target.damage - before, cause)
        first = end
    workspace.declared = 0


@subroutine
def suffer(battle: Battle, ship: Ship, hazard: Hazard, apart: float, key: int) -> None:
    """One attack by a mine or by dust."""
    odds = odds_at(hazard.odds, ship.profile, step_of(battle.rules, apart))
    shot, tally = declare(battle, NOBODY, ship.id, odds, apart), hazard.tally
    shot.tally, shot.key, shot.system, shot.named = tally, key, NOBODY, NOBODY
    battle.workspace.declared, result = 0, draw_result(shot.odds, shot.key, 0)
    on_armour, on_hull = result.armour, result.hull
    tally.ranges[math.ceil(apart - EPSILON)] += 1
    tally.hits += result.harms
    tally.damage += on_armour + on_hull
    if odds.is_totalled:
        on_armour, on_hull = apply_volley_rule(shot, on_armour, on_hull)
    if result.has_effect:
        apply_effects(battle, shot, result, ship)
    harm(battle, ship, on_armour, on_hull, tally.number)


@kernel
def shoot_down(battle: Battle, flight: Flight, kills: int, cause: int) -> int:
    kills = min(kills, flight.size)
    if kills:
        flight.size -= kills
        flight.craft.tally.shot_down[cause] += kills
        note(battle, Happening.SHOT_DOWN, flight.id, flight.size, kills)
        if flight.size == 0:
            set_flying(flight, False)
    return kills


@kernel
def _roll_at_flight(battle: Battle, shot: Shot) -> None:
    flight = flight_of(battle, shot.target)
    kills, burn_out, backfire = 0, False, False
    for number in range(shot.count):
        result = draw_result(shot.odds, shot.key, number)
        kills += result.armour + result.hull
        burn_out, backfire = burn_out or result.burn_out, backfire or result.backfire
    if battle.logging:
        log_shot(battle, shot, kills)
    if battle.surveying:
        survey_kills(battle, shot, flight, kills)
    kills = shoot_down(battle, flight, kills, shot.tally.number)
    shot.tally.defence_shots += shot.count
    shot.tally.kills += kills
    if burn_out:
        _burn_out(battle, shot)
    if shot.firer < len(battle.ships):
        if backfire and shot.named != NOBODY:
            hurt(battle, battle.ships[shot.named], 1, 0, shot.tally.number)
    elif flight.craft.kind != Kind.FIGHTERS and not flight.craft.area.radius:
        lost = 0
        for kill in range(kills):
            lost += draw(shot.key, For.DEBRIS + kill) < battle.rules.lost_per_missile_killed
        shoot_down(battle, flight_of(battle, shot.firer), lost, flight.craft.guns_tally.number)


@kernel
def resolve_on_flights(battle: Battle) -> None:
    """Roll everything declared. Here `named` is the friend that a ship's shot defends."""
    workspace = battle.workspace
    for at in range(workspace.declared):
        _roll_at_flight(battle, workspace.shots[at])
    workspace.declared = 0
