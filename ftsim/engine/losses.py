"""The share of its points that a side has lost, by which a battle that runs out of turns is won."""

from ftsim.engine.compiler import kernel, subroutine
from ftsim.engine.legal import flight_of, needs_repair
from ftsim.engine.state import Battle, Ship, Side, System
from ftsim.engine.terms import NEVER, NOBODY, Fate, Role


@kernel
def _may_yet_work(ship: Ship, system: System) -> bool:
    return system.shots != 0 and (system.working or (ship.parties > 0 and needs_repair(system)))


@kernel
def _has_anything_to_fight_with(battle: Battle, ship: Ship) -> bool:
    """A gun, a missile or a fighter, counting what its repair parties could bring back."""
    has_control = armed = False
    for system in ship.systems:
        has_control |= system.fit.role == Role.FIRE_CONTROL and _may_yet_work(ship, system)
    for weapon in ship.weapons:
        armed |= _may_yet_work(ship, weapon) and (has_control or weapon.fit.channel == NOBODY)
    for launcher in ship.launchers:
        is_loaded = not launcher.fit.uses_magazine
        for number in launcher.fit.feeds:
            is_loaded |= _may_yet_work(ship, ship.systems[number])
        can_aim = has_control or not battle.rules.launch_needs_fire_control
        armed |= is_loaded and can_aim and _may_yet_work(ship, launcher)
    for bay in ship.bays:
        group = flight_of(battle, bay.flight)
        can_fly_again = group.ready_on < NEVER and _may_yet_work(ship, bay)
        armed |= group.size > 0 and (can_fly_again or (group.in_play and not group.homing))
    return armed


@subroutine
def share_lost(battle: Battle, side: Side) -> float:
    """A warship also counts if it has fled or cannot fight, unless leaving was its goal."""
    lost = side.points_lost
    for ship in side.ships:
        is_settled = (ship.fate == Fate.DESTROYED) | (ship.fate == Fate.EXITED)
        if not (ship.design.merchant or is_settled):
            is_fighting = ship.in_play and _has_anything_to_fight_with(battle, ship)
            lost += 0 if is_fighting else ship.design.points
    return lost / max(1, side.points)
