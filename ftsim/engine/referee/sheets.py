"""Checking that a line of an order sheet names a system and a target that it may."""

from ftsim.engine.native.compiler import kernel
from ftsim.engine.state import Battle, Line, Ship, Side
from ftsim.engine.terms import NOBODY, Act, Fault


@kernel
def system_fault(ship: Ship, line: Line, act: Act) -> Fault:
    """The line must ask for `act` of one of the ship's own systems."""
    if line.act != act:
        return Fault.WRONG_ORDER
    is_its = line.owner == ship.id and 0 <= line.system < len(ship.systems)
    return Fault.NONE if is_its else Fault.NOT_ITS_SYSTEM


@kernel
def weapon_fault(battle: Battle, ship: Ship, line: Line) -> Fault:
    problem = system_fault(ship, line, Act.AIM)
    if problem != Fault.NONE:
        return problem
    weapon = ship.systems[line.system]
    if len(weapon.odds) == 0:
        return Fault.NO_SHOT
    return Fault.NONE if weapon.ready_on <= battle.turn else Fault.NOT_READY


@kernel
def ship_target_fault(battle: Battle, side: Side, target_id: int, named: int) -> Fault:
    if not 0 <= target_id < len(battle.ships):
        return Fault.NOT_AN_ENEMY
    target = battle.ships[target_id]
    if target.side is side or not target.in_play:
        return Fault.NOT_AN_ENEMY
    if named == NOBODY:
        return Fault.NONE
    if not 0 <= named < len(target.systems):
        return Fault.NOT_ITS_SYSTEM
    return Fault.CORE_SYSTEM if target.systems[named].fit.is_core else Fault.NONE


@kernel
def is_enemy_flight(battle: Battle, side: Side, flight_id: int) -> bool:
    at = flight_id - len(battle.ships)
    if not 0 <= at < len(battle.flights):
        return False
    return battle.flights[at].in_play and battle.flights[at].side is side.enemy
