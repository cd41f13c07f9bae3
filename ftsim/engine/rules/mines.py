"""Laying mines, sweeping them, and setting them off."""

import math

from ftsim.engine.native.compiler import entry, kernel, subroutine
from ftsim.engine.referee.consulting import consult, fault
from ftsim.engine.referee.draws import For, derive, roll
from ftsim.engine.referee.geometry import Point, is_inside
from ftsim.engine.referee.log import note
from ftsim.engine.referee.rosters import call_the_roll
from ftsim.engine.referee.sheets import system_fault
from ftsim.engine.rules.movement import closest_pass, midway
from ftsim.engine.rules.shots import suffer, use
from ftsim.engine.state import Battle, Line, Mine, Ship, Side
from ftsim.engine.terms import NEVER, NOBODY, Act, Fault, Happening, Hook, Role, Sweep


@entry
def can_sweep(ship: Ship) -> bool:
    """Whether it has a minesweeper at work."""
    has_sweeper = False
    for system in ship.systems:
        has_sweeper |= system.fit.role == Role.MINESWEEPER and system.working
    return has_sweeper and not ship.out_of_control


@kernel
def _has_mines_to_lay(ship: Ship) -> bool:
    has_mines = False
    for system in ship.systems:
        has_mines |= system.fit.role == Role.MINELAYER and system.shots > 0 and system.working
    return has_mines and not (ship.out_of_control or ship.jumping or ship.jump)


@kernel
def _lay_fault(battle: Battle, ship: Ship, line: Line) -> Fault:
    problem = system_fault(ship, line, Act.LAY)
    if problem != Fault.NONE:
        return problem
    layer = ship.systems[line.system]
    if layer.fit.role != Role.MINELAYER or layer.ready_on > battle.turn or layer.shots == 0:
        return Fault.NOT_READY
    return Fault.NONE if 0 <= line.x <= 1 else Fault.TOO_FAR


@subroutine
def order_mines(battle: Battle, side: Side) -> None:
    """Before any ship moves."""
    spare = 0
    for ship in side.in_play:
        for at in range(consult(battle, Hook.LAY_MINES, ship) if _has_mines_to_lay(ship) else 0):
            line = ship.command.sheet.lines[at]
            if fault(battle, _lay_fault(battle, ship, line)):
                return
            use(battle, ship.systems[line.system])
            while side.all_mines[spare].live_on != NEVER:
                spare += 1
            mine = side.all_mines[spare]
            mine.layer, mine.share, mine.live_on = ship.id, line.x, battle.turn + 1


@kernel
def _drop(battle: Battle, mine: Mine) -> None:
    ship, wake = battle.ships[mine.layer], battle.workspace.wakes[mine.layer]
    via = midway(ship)
    start, end = Point(wake.x, wake.y), Point(via.x, via.y)
    if mine.share > 0.5:
        start, end = end, Point(ship.x, ship.y)
    share = 2 * mine.share - (mine.share > 0.5)
    mine.x, mine.y = start.x + (end.x - start.x) * share, start.y + (end.y - start.y) * share
    mine.in_play, mine.layer = True, NOBODY
    note(battle, Happening.LAYS, ship.id, mine.id, 0)


@kernel
def _gap(battle: Battle, ship: Ship, mine: Mine) -> float:
    return closest_pass(battle.workspace.wakes[ship.id], ship, mine)


@subroutine
def _set_off(battle: Battle, side: Side, mine: Mine, ship: Ship) -> None:
    mine.in_play, battle.first_shot = False, battle.first_shot or battle.turn
    note(battle, Happening.SETS_OFF, ship.id, mine.id, 0)
    apart = min(side.mine.reach, math.sqrt(_gap(battle, ship, mine)))
    suffer(
        battle, ship, side.mine, apart, derive(battle.luck ^ ship.key ^ mine.key, For.MINE.value)
    )


@kernel
def _sweep(battle: Battle, side: Side, mine: Mine) -> None:
    results = battle.rules.options.sweeping
    for ship in side.enemy.ships:
        is_near = (
            mine.in_play and ship.in_play and is_inside(_gap(battle, ship, mine), side.mine.reach)
        )
        if is_near and can_sweep(ship):
            result = results[
                roll(battle.luck ^ ship.key ^ mine.key, For.SWEEP.value, len(results)) - 1
            ]
            if result == Sweep.SWEPT:
                mine.in_play = False
                note(battle, Happening.SWEEPS, ship.id, mine.id, 0)
            elif result == Sweep.ATTACKS:
                _set_off(battle, side, mine, ship)


@kernel
def _fire(battle: Battle, side: Side, mine: Mine) -> None:
    """At the enemy that passed nearest, or under the other reading at all that came in reach."""
    nearest, least = NOBODY, math.inf
    for ship in side.enemy.ships:
        gap = _gap(battle, ship, mine)
        if ship.in_play and gap < least and is_inside(gap, side.mine.reach):
            if battle.rules.options.mines_fire_once:
                nearest, least = ship.id, gap
            else:
                _set_off(battle, side, mine, ship)
    if nearest != NOBODY:
        _set_off(battle, side, mine, battle.ships[nearest])


@subroutine
def play_mines(battle: Battle, side: Side) -> None:
    """Once every ship has moved."""
    for mine in side.all_mines:
        if mine.layer != NOBODY:
            _drop(battle, mine)
        elif mine.in_play:
            _sweep(battle, side, mine)
            if mine.in_play:
                _fire(battle, side, mine)
    call_the_roll(side.mines, side.all_mines)
