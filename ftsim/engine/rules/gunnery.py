"""The fire phase: who fires when, and whether each declared shot is legal."""

from ftsim.engine.native.compiler import kernel, phase
from ftsim.engine.native.deferred import deferred
from ftsim.engine.native.memory.lowering import resize
from ftsim.engine.referee.consulting import ask, consult, fault
from ftsim.engine.referee.draws import For, draw, roll
from ftsim.engine.referee.geometry import Sight, sight
from ftsim.engine.referee.legal import control_for, takes_a_control
from ftsim.engine.referee.log import new_entry
from ftsim.engine.referee.odds import lock_on_chance, shot_odds
from ftsim.engine.referee.sheets import ship_target_fault, weapon_fault
from ftsim.engine.rules.areas import resolve_on_ships
from ftsim.engine.rules.initiative import initiative
from ftsim.engine.rules.orders import discharge
from ftsim.engine.rules.shots import declare_shot, keep_shot
from ftsim.engine.state import Battle, Ship, Side, System
from ftsim.engine.terms import NOBODY, Act, Fault, Happening, Hook, Need


@deferred(Need.COVER, writes=True)
def _lock_on(battle: Battle, ship: Ship, first: int) -> None:
    """One roll for each target behind dust. Guns that fail it do not fire, and keep their shots."""
    shots, kept, told = battle.workspace.shots, first, NOBODY
    for at in range(first, battle.workspace.declared):
        shot = shots[at]
        line = sight(battle.rules, ship, battle.ships[shot.target])
        if draw(battle.luck ^ ship.key, For.LOCK_ON + shot.target) < lock_on_chance(
            battle.rules, line
        ):
            shots[kept], shots[at] = shot, shots[kept]
            kept += 1
        else:
            keep_shot(battle, ship.systems[shot.system])
            if battle.logging and told != shot.target:
                told = new_entry(battle, Happening.NO_LOCK, ship.id, shot.target).target
    battle.workspace.declared = kept


@kernel
def _declare(
    battle: Battle, ship: Ship, weapon: System, target: Ship, line: Sight, named: int, first: int
) -> Fault:
    """One shot, if it is legal. The ship's others start at `first`."""
    workspace, odds = battle.workspace, shot_odds(battle.rules, weapon, target, line)
    if (odds.hit == 0) | (weapon.ready_on > battle.turn):
        return Fault.NO_SHOT
    control = control_for(weapon, target.id, named)
    used = ship.controls_used + takes_a_control(workspace.shots, first, workspace.declared, control)
    if control and used > ship.fire_controls:
        return Fault.NO_FIRE_CONTROL
    shot = declare_shot(battle, ship, weapon, target.id, odds, line.distance)
    ship.controls_used, shot.control, shot.named = used, control, named
    workspace.is_simple &= odds.is_simple
    return Fault.NONE


@kernel
def _declare_fire(battle: Battle, ship: Ship) -> bool:
    """Whether the ship declared any shot."""
    is_there = ship.in_play or battle.rules.last_shots
    if not is_there or ship.jumping or ship.out_of_control or len(ship.weapons) == 0:
        return False
    workspace, lines = battle.workspace, ship.command.sheet.lines
    first, sighted, line_of_sight = workspace.declared, NOBODY, Sight(0.0, 0, 0, False, 0)
    workspace.is_simple = not (first or battle.logging or battle.surveying)
    for at in range(consult(battle, Hook.FIRE, ship)):
        line = lines[at]
        problem = Fault.NONE if line.act == Act.AIM_ALL else weapon_fault(battle, ship, line)
        if problem == Fault.NONE:
            problem = ship_target_fault(battle, ship.side, line.target, line.number)
        if fault(battle, problem):
            return False
        target = battle.ships[line.target]
        if target.id != sighted:
            workspace.is_simple &= sighted == NOBODY
            sighted, line_of_sight = target.id, sight(battle.rules, ship, target)
        if line.act == Act.AIM_ALL:
            for weapon in ship.weapons:
                _declare(battle, ship, weapon, target, line_of_sight, NOBODY, first)
        else:
            weapon = ship.systems[line.system]
            problem = _declare(battle, ship, weapon, target, line_of_sight, line.number, first)
            if fault(battle, problem):
                return False
    has_fired = workspace.declared > first
    if battle.rules.has_cover:
        _lock_on(battle, ship, first)
    if ship.design.odds_vary and has_fired and ship.design.workings.fires_in_detail:
        discharge(battle, ship, first)
    return has_fired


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
            resolve_on_ships(battle, battle.workspace.is_simple)
        side = side.enemy


@phase
def random_fire_phase(battle: Battle) -> None:
    """The ships of both sides are shuffled together."""
    order = battle.workspace.line_up
    for ship in battle.ships:
        at = roll(battle.luck ^ ship.key, For.FIRING_ORDER.value, ship.id + 1) - 1
        order[ship.id] = order[at]
        order[at] = ship.id
    for ship_id in order:
        if _declare_fire(battle, battle.ships[ship_id]):
            resolve_on_ships(battle, battle.workspace.is_simple)
