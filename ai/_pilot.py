"""A helmsman for doctrines to share: name a target and a stance, and get the best order."""

import math
from typing import NamedTuple

from ftsim.ai._edges import edge_risk, turn_to_exit

from ftsim.doctrine import (
    BY_FTL,
    Move,
    Order,
    Point,
    Ship,
    View,
    coast,
    distance,
    expected_damage,
    firepower,
    jump,
    legal_moves,
    move_of,
    nearest_enemy,
    offset,
    target_value,
    travel,
)

_BAND = 6.0


class Stance(NamedTuple):
    """What a ship wants of its next move. A weight of 1 is worth as much as a full broadside."""

    range: float
    hold: float
    """Against each 6 units by which the range is wrong."""
    pace: float
    """Against each 6 units by which the speed is wrong for holding that range."""
    bow: float
    """For pointing at the target rather than away."""
    caution: float
    """Against the target's fire."""
    astern: float
    """For being behind the target."""
    top_speed: float
    """The most by which to overhaul the target."""


def at_range(
    apart: float,
    hold: float = 0.3,
    pace: float = 0.4,
    bow: float = 0.4,
    caution: float = 0.0,
    astern: float = 0.0,
    top_speed: float = 10.0,
) -> Stance:
    """A stance that holds this range, with the usual weights for the rest."""
    return Stance(float(apart), hold, pace, bow, caution, astern, top_speed)


def pick_target(view: View, ship: Ship) -> Ship:
    """The enemy on which damage is worth most, allowing for how far away it is."""
    best, most = nearest_enemy(view, ship), 0.0
    for enemy in ship.side.enemy.in_play:
        score = target_value(view, enemy) / (_BAND + distance(ship, enemy)) ** 2
        # Few guns do more than a tenth of their mass, so most enemies need no closer look.
        if score * ship.design.mass > most:
            score *= 0.1 + firepower(view, ship, enemy, min(_BAND, ship.design.reach))
            if score > most:
                best, most = enemy, score
    return best


def best_range(view: View, ship: Ship, target: Ship, caution: float) -> float:
    """The longest range at which our fire, less `caution` times the target's, is greatest."""
    best, most = _BAND, -math.inf
    for band in range(1, min(20, math.ceil(ship.design.reach / _BAND)) + 1):
        apart = min(band * _BAND, ship.design.reach)
        dealt = firepower(view, ship, target, apart)
        margin = dealt - caution * firepower(view, target, ship, apart)
        if dealt > 0 and margin >= most - 1e-9:
            best, most = apart, margin
    return best


def can_fight(ship: Ship) -> bool:
    """Whether it has a gun that works or could be repaired."""
    for weapon in ship.weapons:
        if weapon.working or (ship.parties and not weapon.lasting_hits):
            if weapon.shots != 0:
                return True
    return False


def should_run(view: View, ship: Ship) -> bool:
    """Whether to make for the side's exit. Warships fight on while enough merchants are left."""
    if not view.goal.exit or ship.design.station:
        return False
    if not ship.is_runner:
        return not can_fight(ship)
    merchants = view.side.exited
    for friend in view.friends:
        merchants += friend.design.merchant and friend.is_runner
    return ship.design.merchant or merchants < view.goal.ships or not can_fight(ship)


def should_hide(view: View, ship: Ship) -> bool:
    """Whether the side's goal is better served by keeping this ship out of range."""
    side, enemy = view.side, view.side.enemy
    for ship_id in view.goal.protect:
        if ship_id == ship.id and len(view.friends) + side.to_come > 1:
            return True
    if view.goal.points and view.turns - view.turn < 2 and enemy.points_lost > side.points_lost:
        return True
    is_weaker = side.points - side.points_lost < enemy.points - enemy.points_lost
    return view.goal.hold_out > 0 and is_weaker


def has_other_duty(view: View, ship: Ship) -> bool:
    """Whether to run or hide rather than fight. `manoeuvre` then does so."""
    return should_run(view, ship) or should_hide(view, ship) or not can_fight(ship)


def dash(view: View, ship: Ship) -> Order:
    """Straight for the side's exit at full thrust."""
    if view.goal.exit == BY_FTL:
        return jump(view)
    turn = turn_to_exit(view.goal.exit, ship.course, ship.turn_limit)
    spare = ship.thrust - abs(turn)
    for accelerate in range(spare, -min(spare, ship.speed), -1):
        if edge_risk(view, ship, move_of(ship, Order(turn, accelerate))) < 1:
            return Order(turn, accelerate)
    return Order(turn, -min(spare, ship.speed))


def speed_to_hold(place: Point, goal: Move, stance: Stance) -> float:
    """The target's own speed away from this place, and enough more to make up the range."""
    apart = max(1.0, distance(place, goal))
    opening = -offset(goal, place)[0] / apart * goal.speed
    error = max(-stance.top_speed, min(stance.top_speed, (apart - stance.range) / 2.5))
    return abs(error + (opening if error < 0 else max(0.3 * opening, opening)))


def few_moves(ship: Ship, speed: float) -> list[Move]:
    """Each turn, at the nearest speed to this one that it leaves thrust for."""
    moves = [coast(ship)]
    limit = min(6, ship.turn_limit)
    for turn in range(-limit, limit + 1):
        spare = ship.thrust - abs(turn)
        accelerate = max(-spare, min(spare, max(0, int(speed + 0.5)) - ship.speed))
        moves.append(move_of(ship, Order(turn, accelerate)))
    return moves


def _best_of(
    view: View, ship: Ship, target: Ship, stance: Stance, moves: list[Move]
) -> tuple[Order, float]:
    goal = coast(target)
    later = travel(goal, 0, 0.5 * goal.speed)
    broadside = max(0.5, firepower(view, ship, target, min(stance.range, _BAND)))
    best, most = moves[0].order, -math.inf
    for move in moves:
        apart = max(0.1, distance(move, goal))
        facing = offset(move, later)[0] / max(1.0, distance(move, later))
        facing *= -1 if apart < stance.range - 3 * _BAND else 1
        speed = speed_to_hold(Point(move.x, move.y), goal, stance)
        score = (
            stance.bow * facing
            - stance.hold * abs(apart - stance.range) / _BAND
            - stance.pace * abs(move.speed - speed) / _BAND
            - stance.astern * offset(goal, move)[0] / max(apart, 2 * _BAND)
        )
        if score + 1 > most:
            score += min(1.0, expected_damage(view, ship, move, target, goal) / broadside)
            if stance.caution and score > most:
                score -= (
                    stance.caution * expected_damage(view, target, goal, ship, move) / broadside
                )
            if score > most:
                score -= edge_risk(view, ship, move)
                if score > most:
                    best, most = move.order, score
    return best, most


def manoeuvre(view: View, ship: Ship, target: Ship, stance: Stance, quick: bool = False) -> Order:
    """The best order for a stance, if the target flies straight and the side's goal allows.

    `quick` tries only one speed for each turn, unless the table's edge calls for more.
    """
    if should_run(view, ship) and (ship.has_ftl or view.goal.exit != BY_FTL):
        return dash(view, ship)
    if len(view.enemies) and (should_hide(view, ship) or not can_fight(ship)):
        target = nearest_enemy(view, ship)
        if stance.range < target.design.reach + _BAND and not len(ship.launchers):
            stance = Stance(target.design.reach + 3 * _BAND, 0.5, 0.1, 0.0, 1.0, 0.0, 16.0)
    return take_stance(view, ship, target, stance, quick)


def take_stance(view: View, ship: Ship, target: Ship, stance: Stance, quick: bool) -> Order:
    """As `manoeuvre`, but for a ship of either side, and heedless of goals."""
    speed = speed_to_hold(Point(ship.x, ship.y), coast(target), stance)
    for is_thorough in (not quick or ship.speed == 0, True):
        moves = legal_moves(view, ship) if is_thorough else few_moves(ship, speed)
        order, score = _best_of(view, ship, target, stance, moves)
        if is_thorough or score > -50:
            break
    return order
