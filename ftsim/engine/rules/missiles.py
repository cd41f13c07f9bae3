"""Launching missiles and salvos, and flying missiles."""

from ftsim.engine.native.compiler import kernel, phase
from ftsim.engine.referee.consulting import consult, fault
from ftsim.engine.referee.legal import can_place, flight_of, is_loaded, magazine_for
from ftsim.engine.referee.log import note
from ftsim.engine.referee.rosters import set_flying
from ftsim.engine.referee.sheets import system_fault
from ftsim.engine.rules.initiative import initiative
from ftsim.engine.rules.movement import travel
from ftsim.engine.rules.shots import use
from ftsim.engine.state import Battle, Flight, Line, Ship
from ftsim.engine.terms import Act, Fault, Happening, Hook, Kind, Role
from ftsim.model.scenario.starts import EPSILON


@kernel
def _can_launch(ship: Ship) -> bool:
    loaded = False
    for launcher in ship.launchers:
        loaded = loaded or is_loaded(ship.command, ship, launcher)
    return loaded


@kernel
def _launch_fault(ship: Ship, line: Line) -> Fault:
    problem = system_fault(ship, line, Act.LAUNCH)
    if problem != Fault.NONE:
        return problem
    launcher = ship.systems[line.system]
    if launcher.fit.role != Role.WEAPON or not is_loaded(ship.command, ship, launcher):
        return Fault.NOT_READY
    return Fault.NONE if can_place(ship.command, ship, launcher, line) else Fault.NO_SHOT


@kernel
def _launch(battle: Battle, ship: Ship, line: Line) -> None:
    launcher = ship.systems[line.system]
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
                    if not fault(battle, _launch_fault(ship, line)):
                        _launch(battle, ship, line)
        for flight in side.flying:
            if flight.craft.kind == Kind.MISSILES:
                _fly(battle, flight)
