"""Ships firing at fighters and missiles. Every mount is allocated before any is rolled."""

from ftsim.engine.native.compiler import kernel, phase
from ftsim.engine.native.memory.lowering import resize
from ftsim.engine.referee.consulting import consult, fault
from ftsim.engine.referee.geometry import distance, is_within
from ftsim.engine.referee.legal import defence_control, flight_of, takes_a_control
from ftsim.engine.referee.odds import defence_odds, guards_friend
from ftsim.engine.referee.sheets import is_enemy_flight, weapon_fault
from ftsim.engine.rules.areas import point_blasts_at
from ftsim.engine.rules.orders import discharge
from ftsim.engine.rules.shots import declare_shot, resolve_on_flights
from ftsim.engine.state import Battle, Ship
from ftsim.engine.terms import NOBODY, Fault, Hook


@kernel
def _allocate(battle: Battle, ship: Ship) -> Fault:
    view, workspace = ship.command, battle.workspace
    first, friends_covered = workspace.declared, 0
    for at in range(consult(battle, Hook.DEFEND, ship)):
        line = view.sheet.lines[at]
        problem = weapon_fault(battle, ship, line)
        if problem != Fault.NONE:
            return problem
        if not is_enemy_flight(battle, ship.side, line.target):
            return Fault.NOT_AN_ENEMY
        weapon, flight = ship.systems[line.system], flight_of(view, line.target)
        odds = defence_odds(view, ship, weapon, flight)
        if odds.hit == 0:
            return Fault.NO_SHOT
        control = defence_control(view, ship, weapon, flight)
        if takes_a_control(workspace.shots, first, workspace.declared, control):
            ship.controls_used += control > 0
            friends_covered += control < 0
            is_short = control > 0 and ship.controls_used > ship.fire_controls
            if is_short or friends_covered > ship.area_fire_controls:
                return Fault.NO_FIRE_CONTROL
        shot = declare_shot(battle, ship, weapon, flight.id, odds, distance(ship, flight))
        shot.control = control
        shot.named = flight.target if guards_friend(view, ship, flight) else NOBODY
        flight.under_fire += odds.mean
    if ship.design.odds_vary:
        discharge(battle, ship, first)
    return Fault.NONE


@kernel
def _list_threats(ship: Ship) -> int:
    """Sift out the flights that none of the ship's mounts could fire at. Gives the number left."""
    view, reach, count = ship.command, ship.design.cover_reach, 0
    resize(view.threats, len(view.enemy_flights))
    for flight in view.enemy_flights:
        matters = flight.target == ship.id
        if reach:
            matters |= is_within(ship, flight, reach)
            if guards_friend(view, ship, flight):
                matters |= is_within(ship, view.ships[flight.target], reach)
        view.threats[count] = flight
        count += matters
    resize(view.threats, count)
    return count


@phase
def point_defence_phase(battle: Battle) -> None:
    for side in battle.sides:
        for ship in side.in_play:
            if battle.rules.options.has_blasts:
                point_blasts_at(battle, ship)
            if len(ship.defences) and _list_threats(ship):
                fault(battle, _allocate(battle, ship))
    resolve_on_flights(battle)
