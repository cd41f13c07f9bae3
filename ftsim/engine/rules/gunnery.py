"""The fire phase: who fires when, and whether each declared shot is legal."""

from ftsim.engine.native.compiler import kernel, phase
from ftsim.engine.native.memory.lowering import resize
from ftsim.engine.referee.consulting import ask, consult, fault
from ftsim.engine.referee.geometry import Sight, sight
from ftsim.engine.referee.legal import control_for, takes_a_control
from ftsim.engine.referee.odds import shot_odds
from ftsim.engine.referee.sheets import ship_target_fault, weapon_fault
from ftsim.engine.rules.initiative import initiative
from ftsim.engine.rules.shots import declare_shot, resolve_on_ships
from ftsim.engine.state import Battle, Ship, Side
from ftsim.engine.terms import NOBODY, Fault, Hook


@kernel
def _declare_fire(battle: Battle, ship: Ship) -> bool:
    """Whether the ship declared any shot."""
    if not ship.in_play or ship.jumping or len(ship.weapons) == 0:
        return False
    workspace, lines = battle.workspace, ship.command.sheet.lines
    first, sighted, line_of_sight = workspace.declared, NOBODY, Sight(0.0, 0, 0)
    for at in range(consult(battle, Hook.FIRE, ship)):
        line = lines[at]
        problem = weapon_fault(battle, ship, line)
        if problem == Fault.NONE:
            problem = ship_target_fault(battle, ship.side, line.target, line.number)
        if fault(battle, problem):
            return False
        weapon, target = ship.systems[line.system], battle.ships[line.target]
        if target.id != sighted:
            sighted, line_of_sight = target.id, sight(battle.rules, ship, target)
        odds = shot_odds(battle.rules, weapon, target, line_of_sight)
        control = control_for(weapon, target.id, line.number)
        ship.controls_used += takes_a_control(workspace.shots, first, workspace.declared, control)
        if odds.hit == 0 or (control and ship.controls_used > ship.fire_controls):
            fault(battle, Fault.NO_SHOT if odds.hit == 0 else Fault.NO_FIRE_CONTROL)
            return False
        shot = declare_shot(battle, ship, weapon, target.id, odds, line_of_sight.distance)
        shot.control, shot.named = control, line.number
    return workspace.declared > first


@kernel
def _line_up(battle: Battle, side: Side) -> None:
    """Put a side's ships in firing order: most urgent first, and otherwise as listed."""
    side.next_to_fire = 0
    order = side.firing_order
    resize(order, len(side.in_play))
    for at in range(len(order)):
        order[at] = side.in_play[at]
    for count in range(len(order) if side.ranks_ships else 0):
        ship, at = side.in_play[count], count
        ship.urgency = ask(battle, Hook.URGENCY, ship.command, ship.id, ship, 0.0)
        while at > 0 and order[at - 1].urgency < ship.urgency:
            order[at] = order[at - 1]
            at -= 1
        order[at] = ship


@kernel
def _next_go(battle: Battle, side: Side) -> bool:
    """A ship with no shot does not use up its side's go."""
    while side.next_to_fire < len(side.firing_order):
        side.next_to_fire += 1
        if _declare_fire(battle, side.firing_order[side.next_to_fire - 1]):
            return True
    return False


@phase
def fire_phase(battle: Battle) -> None:
    for side in battle.sides:
        _line_up(battle, side)
    side, passes = initiative(battle), 0
    while passes < 2:
        passes = 0 if _next_go(battle, side) else passes + 1
        if passes == 2 or not battle.rules.simultaneous:
            resolve_on_ships(battle)
        side = side.enemy
