"""Bringing up to date all that follows from a ship's state, in an intricate battle."""

from ftsim.engine.native.compiler import kernel
from ftsim.engine.native.deferred import deferred
from ftsim.engine.referee.figures import AS_IT_IS, look_up, most_allowed, table_if
from ftsim.engine.referee.legal import needs_repair
from ftsim.engine.state import Mounting, Ship
from ftsim.engine.terms import NEVER, NOBODY, Need


@kernel
def set_thrust(ship: Ship, thrust: int, turn_limit: int) -> None:
    drives = ship.design.workings.drives
    ship.thrust = min(thrust, len(drives) - 1)
    ship.drive, ship.turn_limit = drives[ship.thrust], min(turn_limit, ship.thrust)
    if ship.is_vector:
        ship.turn_limit = 6 * (ship.drive.rotations > 0)


@kernel
def _review_mount(ship: Ship, mounting: Mounting) -> None:
    """A weapon that takes an order stands ready to fire as much as it can."""
    system, is_empty = ship.systems[mounting.system], False
    if mounting.order != NOBODY:
        order = ship.gauges[mounting.order]
        order.value = most_allowed(ship, order, order.most, ship.command.sheet, 0)
        is_empty = order.value == 0
        if is_empty and mounting.runs_dry and system.working and not needs_repair(system):
            system.shots, system.ready_on = 0, NEVER
    system.is_barred = is_empty or not look_up(mounting.ready, ship, AS_IT_IS)
    if len(mounting.tables):
        system.odds = mounting.barred if system.is_barred else table_if(ship, system, AS_IT_IS)
    if len(mounting.arcs):
        system.arcs = look_up(mounting.arcs[int(ship.is_inverted)], ship, AS_IT_IS)


@deferred(Need.INTRICACY, writes=True)
def review(ship: Ship) -> None:
    workings = ship.design.workings
    for mounting in workings.mountings:
        _review_mount(ship, mounting)
    ship.profile = look_up(workings.profile, ship, AS_IT_IS)
    if workings.has_effects:
        ship.screens = look_up(workings.screens, ship, AS_IT_IS)
        if not ship.out_of_control:
            turn_limit = look_up(workings.turn_limit, ship, AS_IT_IS)
            set_thrust(ship, look_up(workings.thrust, ship, AS_IT_IS), turn_limit)
