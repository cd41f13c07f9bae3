"""The share of its points that a side has lost, by which a battle that runs out of turns is won."""

from ftsim.engine.native.compiler import kernel, subroutine
from ftsim.engine.referee.legal import flight_of, needs_repair
from ftsim.engine.referee.odds import has_any_shot
from ftsim.engine.state import Battle, OddsTable, Ship, Side, System
from ftsim.engine.terms import NEVER, NOBODY, Fate, Role
from ftsim.model.scenario.starts import EPSILON


@kernel
def could_harm(odds: OddsTable, side: Side) -> bool:
    """Whether a flight's odds give it a shot at any of the side's ships, here or to come."""
    harms = False
    for ship in side.ships:
        is_there = ship.in_play or ship.fate == Fate.NOT_ARRIVED
        harms |= is_there and has_any_shot(odds, ship.profile)
    return harms


@kernel
def _may_yet_work(battle: Battle, ship: Ship, system: System) -> bool:
    chances = battle.rules.repair_chances
    can_repair = chances[min(ship.parties, len(chances) - 1)] > 0
    return system.shots != 0 and (system.working or (can_repair and needs_repair(system)))


@kernel
def _has_missiles(battle: Battle, ship: Ship, launcher: System, has_control: bool) -> bool:
    is_loaded, is_flying = not launcher.fit.uses_magazine, False
    for number in launcher.fit.feeds:
        is_loaded |= _may_yet_work(battle, ship, ship.systems[number])
    for slot in range(launcher.fit.flights):
        is_flying |= flight_of(battle, launcher.flight + slot).in_play
    can_aim = has_control or not battle.rules.launch_needs_fire_control
    return is_flying or (is_loaded and can_aim and _may_yet_work(battle, ship, launcher))


@kernel
def _has_fighters(battle: Battle, ship: Ship, bay: System) -> bool:
    group, enemy = flight_of(battle, bay.flight), ship.side.enemy
    if group.in_play and not group.homing and could_harm(group.odds, enemy):
        return True
    can_fly_again = group.size > 0 and group.ready_on < NEVER and _may_yet_work(battle, ship, bay)
    return can_fly_again and could_harm(group.craft.fresh, enemy)


@kernel
def has_anything_to_fight_with(battle: Battle, ship: Ship) -> bool:
    """A gun, a missile or a fighter to use on ships, counting what repairs could bring back."""
    has_control = armed = False
    for system in ship.systems:
        has_control |= system.fit.role == Role.FIRE_CONTROL and _may_yet_work(battle, ship, system)
    for weapon in ship.weapons:
        can_aim = has_control or weapon.fit.channel == NOBODY
        armed |= can_aim and _may_yet_work(battle, ship, weapon)
    for launcher in ship.launchers:
        armed |= _has_missiles(battle, ship, launcher, has_control)
    for bay in ship.bays:
        armed |= _has_fighters(battle, ship, bay)
    return armed


@kernel
def has_fled(ship: Ship) -> bool:
    """By any way out but the one that its side's goal names."""
    fate = ship.fate
    return (fate == Fate.LEFT_THE_TABLE) | (fate == Fate.JUMPED) | (fate == Fate.WITHDRAWN)


@subroutine
def share_lost(battle: Battle, side: Side) -> float:
    """Any ship but a merchant also counts if it has fled or cannot fight."""
    lost = side.points_lost
    for ship in side.ships:
        is_disarmed = ship.in_play and not has_anything_to_fight_with(battle, ship)
        if (is_disarmed or has_fled(ship)) and not ship.design.merchant:
            lost += ship.design.points
    return lost / max(1, side.points)


@kernel
def is_broken(side: Side) -> bool:
    goal = side.goal
    if goal.breaks_at and side.points_lost >= goal.breaks_at * side.points - EPSILON > 0:
        return True
    return (
        goal.breaks_at_mass > 0 and side.mass_lost >= goal.breaks_at_mass * side.mass - EPSILON > 0
    )
