"""What the scenario's goal asks of a ship: to fight, to run for the exit, or to keep away."""

import math

from ftsim.doctrine.toolkit.edges import LOST, beyond, edge_risk, turn_to_edge
from ftsim.doctrine.toolkit.forecast import is_armed
from ftsim.doctrine.toolkit.hazards import move_risk
from ftsim.doctrine.toolkit.moves import MANY, likely_moves
from ftsim.doctrine.toolkit.orders import jump
from ftsim.doctrine.toolkit.parameters import chance
from ftsim.engine.native.compiler import entry, kernel
from ftsim.engine.native.deferred import deferred
from ftsim.engine.referee.geometry import Move, Position, distance
from ftsim.engine.rules.jumps import DANGER_RANGE, is_near_a_rock
from ftsim.engine.rules.movement import coast, move_after, move_of, spare_thrust, travel
from ftsim.engine.state import Ship, View
from ftsim.engine.terms import BY_FTL, Need, Order

_FAR = 1000.0
_PRUDENCE = 3.0
"""The moves' worth of progress that a runner gives up to avoid a risk of 1."""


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


@deferred(Need.VECTOR, Need.HAZARDS)
def _pick_way_out(view: View, ship: Ship) -> Order:
    """The move that gets furthest this turn and next, of those that are safe."""
    way_out, best, most = view.goal.exit, Order(0, 0), -math.inf
    ahead = travel(Position(ship.x, ship.y, turn_to_edge(way_out, 12, 6)), 0, _FAR)
    for move in likely_moves(view, ship, ahead, float(ship.speed + ship.thrust), MANY):
        score = min(0.0, beyond(view, move, way_out)) + beyond(
            view, move_after(move, 0, 0), way_out
        )
        if score > most:
            score -= _PRUDENCE * (1 + ship.speed + ship.thrust) * move_risk(view, ship, move)
            if score > most:
                best, most = move.order, score
    return best


@kernel
def _room_to_jump(view: View, ship: Ship, move: Move, turns: float) -> float:
    """From the nearest ship, were it to jump after coasting this many turns from that move."""
    place, room = travel(move, 0, turns * move.speed), 2 * DANGER_RANGE
    for other in view.ships:
        if other.in_play and other is not ship:
            room = min(room, distance(place, travel(other, 0, (turns + 1) * other.speed)))
    return 0.0 if is_near_a_rock(view.rules, place) else room


@deferred(Need.JUMP_DANGER)
def _jump_when_clear(view: View, ship: Ship) -> Order:
    is_clear = _room_to_jump(view, ship, coast(ship), 0.5) > DANGER_RANGE + 1
    if is_clear or ship.thrust == 0 or view.turns - view.turn < 2:
        return jump(view)
    best, most = Order(0, 0), -math.inf
    for move in likely_moves(view, ship, coast(ship), 0.0, MANY):
        # A little luck keeps ships that are alike from all making for the same gap.
        score = (
            _room_to_jump(view, ship, move, 1.5) + 2 * chance(view) - move_risk(view, ship, move)
        )
        if score > most:
            best, most = move.order, score
    return best


@entry
def dash(view: View, ship: Ship) -> Order:
    """In `helm`: straight for the side's exit at full thrust, or jump if that is the way out."""
    if view.goal.exit == BY_FTL:
        return _jump_when_clear(view, ship) if view.rules.options.jump_danger else jump(view)
    if ship.is_vector or view.rules.has_hazards:
        return _pick_way_out(view, ship)
    turn = turn_to_edge(view.goal.exit, ship.course, ship.turn_limit)
    spare = spare_thrust(ship, turn)
    for accelerate in range(spare, -min(spare, ship.speed), -1):
        if edge_risk(view, ship, move_of(ship, Order(turn, accelerate))) < LOST:
            return Order(turn, accelerate)
    return Order(turn, -min(spare, ship.speed))
