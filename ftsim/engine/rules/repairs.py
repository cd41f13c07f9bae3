"""Damage control."""

from ftsim.engine.native.compiler import kernel, phase
from ftsim.engine.referee.consulting import consult, fault
from ftsim.engine.referee.draws import For, draw
from ftsim.engine.referee.legal import needs_repair
from ftsim.engine.referee.log import note
from ftsim.engine.referee.sheets import system_fault
from ftsim.engine.rules.damage import restore
from ftsim.engine.state import Battle, Sheet, Ship
from ftsim.engine.terms import Act, Fault, Happening, Hook


@kernel
def _job_fault(battle: Battle, ship: Ship, sheet: Sheet, at: int, free: int) -> Fault:
    line = sheet.lines[at]
    problem = system_fault(ship, line, Act.ASSIGN)
    if problem != Fault.NONE:
        return problem
    for earlier in range(at):
        if sheet.lines[earlier].system == line.system:
            return Fault.NOT_REPAIRABLE
    if not needs_repair(ship.systems[line.system]):
        return Fault.NOT_REPAIRABLE
    most = min(free, len(battle.rules.repair_chances) - 1)
    return Fault.NONE if 0 <= line.number <= most else Fault.TOO_MANY_PARTIES


@kernel
def _repair(battle: Battle, ship: Ship) -> None:
    sheet, free = ship.command.sheet, ship.parties
    for at in range(consult(battle, Hook.REPAIR, ship)):
        if fault(battle, _job_fault(battle, ship, sheet, at, free)):
            return
        system, parties = ship.systems[sheet.lines[at].system], sheet.lines[at].number
        free -= parties
        chance = battle.rules.repair_chances[parties]
        if draw(battle.luck ^ ship.key, For.REPAIR + at) < chance:
            restore(battle, ship, system)
            ship.tally.repairs += 1
            note(battle, Happening.REPAIRS, ship.id, system.number, parties)


@phase
def repairs_phase(battle: Battle) -> None:
    for side in battle.sides:
        for ship in side.in_play:
            if ship.repair_jobs * ship.parties:
                _repair(battle, ship)
