"""Launching missiles and salvos, and flying missiles."""

import math

from ftsim.engine.native.compiler import kernel, phase
from ftsim.engine.native.deferred import deferred
from ftsim.engine.referee.consulting import consult, fault
from ftsim.engine.referee.draws import For, roll
from ftsim.engine.referee.figures import AS_IT_IS, look_up
from ftsim.engine.referee.geometry import distance
from ftsim.engine.referee.legal import can_place, flight_of, is_loaded, magazine_for
from ftsim.engine.referee.log import note
from ftsim.engine.referee.rosters import expire, set_flying
from ftsim.engine.referee.sheets import system_fault
from ftsim.engine.rules.initiative import initiative
from ftsim.engine.rules.movement import travel
from ftsim.engine.rules.orders import amount_fault, pay, prepare
from ftsim.engine.rules.shots import use
from ftsim.engine.state import Battle, Flight, Line, Ship, System
from ftsim.engine.terms import Act, Fault, Happening, Hook, Kind, Need, Role
from ftsim.model.scenario.starts import EPSILON


@kernel
def _can_launch(ship: Ship) -> bool:
    loaded = False
    for launcher in ship.launchers:
        loaded = loaded or is_loaded(ship.command, ship, launcher)
    return loaded


@kernel
def _launch_fault(ship: Ship, line: Line, at: int) -> Fault:
    problem = system_fault(ship, line, Act.LAUNCH)
    if problem != Fault.NONE:
        return problem
    launcher = ship.systems[line.system]
    if at and launcher.is_barred and launcher.fit.role == Role.WEAPON:
        return Fault.NONE  # an earlier launch may have barred it, and it then stays aboard
    if launcher.fit.role != Role.WEAPON or not is_loaded(ship.command, ship, launcher):
        return Fault.NOT_READY
    return Fault.NONE if can_place(ship.command, ship, launcher, line) else Fault.NO_SHOT


@deferred(Need.INTRICACY, writes=True)
def _is_prepared(battle: Battle, ship: Ship, line: Line) -> bool:
    is_legal = not fault(battle, amount_fault(ship, line))
    return is_legal and prepare(battle, ship, ship.systems[line.system], line.amount)


@kernel
def _aim(battle: Battle, ship: Ship, launcher: System, salvo: Flight) -> None:
    """It names the enemy nearest to its marker, and only the missiles that hit go on."""
    craft, least, hits = salvo.craft, math.inf, 0
    for enemy in ship.side.enemy.in_play:
        if distance(salvo, enemy) < least:
            salvo.quarry, least = enemy.id, distance(salvo, enemy)
    if least < math.inf and can_place(ship.command, ship, launcher, battle.ships[salvo.quarry]):
        share = (distance(ship, battle.ships[salvo.quarry]) - 2 * EPSILON) / craft.move
        need = craft.aimed[max(0, int(share * len(craft.aimed)))]
        for missile in range(salvo.size):
            hits += roll(battle.luck ^ salvo.key, For.SALVO + 1 + missile, 6) >= need
    craft.tally.missed += salvo.size - hits
    if hits:
        craft.tally.expired, salvo.size = craft.tally.expired + salvo.size - hits, hits
    else:
        expire(battle, salvo)


@deferred(Need.INTRICACY, writes=True)
def _send_off(battle: Battle, ship: Ship, launcher: System, flight: Flight) -> None:
    """Its dice read its ship as that is at the launch."""
    mounting = launcher.fit.mounting
    if len(mounting.launched):
        flight.odds = mounting.launched[look_up(mounting.table, ship, AS_IT_IS)]
    if len(flight.craft.aimed):
        _aim(battle, ship, launcher, flight)
    pay(battle, ship, launcher)


@kernel
def _launch(battle: Battle, ship: Ship, line: Line) -> None:
    launcher = ship.systems[line.system]
    if ship.design.odds_vary and not _is_prepared(battle, ship, line):
        return
    if launcher.fit.uses_magazine:
        ship.systems[magazine_for(ship, launcher)].shots -= 1
    else:
        use(battle, launcher)
    launcher.ready_on = max(launcher.ready_on, battle.turn + 1)
    # A launcher has as many flights as it can have in the air at once, so one is always free.
    flight = flight_of(ship.command, launcher.flight)
    while flight.in_play:
        flight = flight_of(ship.command, flight.id + 1)
    craft = flight.craft
    flight.x, flight.y = (line.x, line.y) if craft.kind == Kind.SALVOS else (ship.x, ship.y)
    flight.course, flight.size, flight.endurance = ship.facing, craft.size, craft.endurance
    flight.command = ship.command
    set_flying(flight, True)
    craft.tally.launched += flight.size
    note(battle, Happening.LAUNCHES, flight.id, ship.id, flight.size)
    if ship.design.odds_vary:
        _send_off(battle, ship, launcher, flight)


@kernel
def _fly(battle: Battle, missile: Flight) -> None:
    """With no order, a missile goes straight on as far as it can."""
    craft = missile.craft
    turn, length = 0, craft.move
    missile.allowance = craft.move
    for at in range(consult(battle, Hook.FLY_MISSILE, missile)):
        line = missile.command.sheet.lines[at]
        if line.act != Act.STEER:
            fault(battle, Fault.WRONG_ORDER)
        elif not -craft.turn <= line.number <= craft.turn:
            fault(battle, Fault.TOO_SHARP)
        elif not 0 <= line.x <= craft.move + EPSILON:
            fault(battle, Fault.TOO_FAR)
        else:
            turn, length = line.number, line.x
    # Unlike a ship, a missile makes its whole turn at the midpoint.
    missile.x, missile.y, missile.course = travel(missile, 0, length / 2)
    missile.course += turn
    missile.x, missile.y, missile.course = travel(missile, 0, length / 2)
    note(battle, Happening.FLIES, missile.id, 0, 0)


@phase
def missiles_phase(battle: Battle) -> None:
    winner = initiative(battle)
    for side in (winner.enemy, winner):
        for ship in side.in_play:
            if _can_launch(ship) and not ship.jump:
                for at in range(consult(battle, Hook.LAUNCH_MISSILES, ship)):
                    line = ship.command.sheet.lines[at]
                    if not fault(battle, _launch_fault(ship, line, at)):
                        _launch(battle, ship, line)
        for flight in side.flying:
            if flight.craft.kind == Kind.MISSILES:
                _fly(battle, flight)
