"""What the scenario's goal asks of a ship: to fight, to run for the exit, or to keep away."""

from ftsim.doctrine.toolkit.edges import LOST, edge_risk, turn_to_edge
from ftsim.doctrine.toolkit.forecast import is_armed
from ftsim.doctrine.toolkit.orders import jump
from ftsim.engine.native.compiler import entry
from ftsim.engine.rules.movement import move_of, spare_thrust
from ftsim.engine.state import Ship, View
from ftsim.engine.terms import BY_FTL, Order


@entry
def can_fight(ship: Ship) -> bool:
    """Whether it has a missile left, or a gun that works or could be repaired."""
    for weapon in ship.weapons:
        if weapon.shots != 0 and (weapon.working or (ship.parties and not weapon.lasting_hits)):
            return True
    armed = False
    for launcher in ship.launchers:
        armed |= is_armed(launcher) and not launcher.fit.uses_magazine
        for number in launcher.fit.feeds:
            armed |= is_armed(launcher) and ship.systems[number].shots > 0
    return armed


@entry
def should_run(view: View, ship: Ship) -> bool:
    """Whether to make for the side's exit. Warships fight on while enough merchants are left."""
    if not (view.goal.exit and ship.is_runner):
        return False
    if not (ship.has_ftl if view.goal.exit == BY_FTL else ship.thrust or ship.speed):
        return False
    merchants = view.side.exited
    for friend in view.friends:
        merchants += friend.design.merchant and friend.is_runner
    return ship.design.merchant or merchants < view.goal.ships or not can_fight(ship)


@entry
def should_hide(view: View, ship: Ship) -> bool:
    """Whether the side's goal is better served by keeping this ship out of range."""
    side, enemy = view.side, view.side.enemy
    for ship_id in view.goal.protect:
        if ship_id == ship.id and len(view.friends) + side.to_come > 1:
            return True
    if view.goal.points and view.turns - view.turn < 2 and enemy.points_lost > side.points_lost:
        return True
    is_weaker = side.points - side.points_lost < enemy.points - enemy.points_lost
    must_jump = view.goal.exit == BY_FTL and ship.is_runner
    awaits_repair = must_jump and not ship.has_ftl and ship.parties
    return bool((view.goal.hold_out and is_weaker) or awaits_repair) or not can_fight(ship)


@entry
def dash(view: View, ship: Ship) -> Order:
    """In `helm`: straight for the side's exit at full thrust, or jump if that is the way out."""
    if view.goal.exit == BY_FTL:
        return jump(view)
    turn = turn_to_edge(view.goal.exit, ship.course, ship.turn_limit)
    spare = spare_thrust(ship, turn)
    for accelerate in range(spare, -min(spare, ship.speed), -1):
        if edge_risk(view, ship, move_of(ship, Order(turn, accelerate))) < LOST:
            return Order(turn, accelerate)
    return Order(turn, -min(spare, ship.speed))
