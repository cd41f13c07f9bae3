"""A helmsman for doctrines to share: name a target and a stance, and get the best order."""

import math
from typing import NamedTuple

from ftsim.doctrine.toolkit.duties import dash, should_hide, should_run
from ftsim.doctrine.toolkit.edges import LOST
from ftsim.doctrine.toolkit.forecast import (
    boxes_left,
    expected_damage,
    firepower,
    nearest_enemy,
    target_value,
)
from ftsim.doctrine.toolkit.hazards import move_risk
from ftsim.doctrine.toolkit.moves import FEW, MANY, SOME, ahead_on_course, likely_moves, pace_error
from ftsim.doctrine.toolkit.ordnance import has_missiles_aboard
from ftsim.engine.native.compiler import entry, kernel
from ftsim.engine.referee.geometry import Located, Move, distance, offset
from ftsim.engine.rules.movement import coast, few_moves, travel
from ftsim.engine.state import Ship, View
from ftsim.engine.terms import Order
from ftsim.model.scenario.starts import EPSILON

_BAND = 6.0
_MOST_BANDS = 20
_TURNS_TO_CLOSE = 2.5
_RUSH = 20.0


class Stance(NamedTuple):
    """What a ship wants of its next move. A weight of 1 is worth as much as a full broadside."""

    range: float
    hold: float
    """Against each 6 units by which the range is wrong."""
    pace: float
    """Against each 6 units by which the speed is wrong for holding that range."""
    bow: float
    """For pointing at the target."""
    caution: float
    """Against the target's fire."""
    astern: float
    """For being behind the target."""
    top_speed: float
    """The most by which to overhaul the target."""
    flees: bool
    """Whether to turn tail when too close, rather than slow down and keep the guns bearing."""


@entry
def at_range(
    apart: float,
    hold: float = 0.08,
    pace: float = 1.2,
    bow: float = 0.7,
    caution: float = 0.0,
    astern: float = 0.0,
    top_speed: float = 7.0,
    flees: bool = False,
) -> Stance:
    """A Stance that holds this range, with the usual weights for whatever is not given."""
    weights = float(hold), float(pace), float(bow), float(caution), float(astern)
    return Stance(float(apart), *weights, float(top_speed), flees)


@entry
def run_in(target: Ship, apart: float, top_speed: float, rush: float, caution: float) -> Stance:
    """A Stance for closing to launch. `rush` is the top speed against a target with no drive."""
    # A target that will not come to us has to be rushed, or its guns get too many turns.
    if target.thrust == 0:
        return at_range(apart, top_speed=rush)
    return at_range(apart, caution=caution, top_speed=top_speed)


@entry
def pick_target(view: View, ship: Ship) -> Ship:
    """The ship's enemy on which its fire is worth most, allowing for how far away that is."""
    best, most = nearest_enemy(view, ship), 0.0
    for enemy in ship.side.enemy.in_play:
        apart = _BAND + distance(ship, enemy)
        damage = firepower(view, ship, enemy, min(_BAND, ship.design.reach))
        damage = 0.1 + (damage if damage else firepower(view, ship, enemy, ship.design.reach))
        score = damage * target_value(view, enemy) / (apart * apart)
        if score > most:
            best, most = enemy, score
    return best


@entry
def best_range(view: View, ship: Ship, target: Ship, caution: float) -> float:
    """The longest range at which our fire, less `caution` times the target's, is greatest."""
    best, most, reach = _BAND, -math.inf, ship.design.reach
    for band in range(min(_MOST_BANDS, math.ceil(reach / _BAND))):
        apart = min((band + 1) * _BAND, reach)
        dealt = firepower(view, ship, target, apart)
        margin = dealt - caution * firepower(view, target, ship, apart)
        if dealt > 0 and margin >= most - 1e-9:
            best, most = apart, margin
    return best


@entry
def is_too_close(view: View, ship: Ship, target: Ship, wanted: float) -> bool:
    """Whether its guns do far less from here than from the longer range that it wants."""
    apart = distance(ship, target)
    return apart < wanted and (
        2 * firepower(view, ship, target, apart) < firepower(view, ship, target, wanted)
    )


@entry
def stand_off_range(view: View, ship: Ship, target: Ship) -> float:
    """From where to shell a target that can neither move nor reply, if there is time. Or else 0."""
    lead = ship.design.reach - target.design.reach
    if target.thrust or target.speed or lead <= 0 or target.design.reach == 0:
        return 0.0
    apart, rate = target.design.reach + min(4.0, 0.75 * lead), 0.0
    for friend in ship.side.in_play:
        rate += firepower(view, friend, target, apart)
    approach = max(0.0, distance(ship, target) - ship.design.reach) / (2 + 2 * ship.thrust)
    has_time = rate * (view.turns - view.turn + 1 - approach) >= boxes_left(target)
    return apart if has_time and firepower(view, ship, target, apart) else 0.0


@entry
def needs_room(view: View, ship: Ship, target: Ship, wanted: float) -> bool:
    """Whether `manoeuvre` would open the range, or keep it open, whatever stance it is given."""
    return is_too_close(view, ship, target, wanted) or stand_off_range(view, ship, target) > 0


@entry
def speed_to_hold(place: Located, target: Move, stance: Stance) -> float:
    """The target's speed away from a place, plus enough to reach the stance's range.

    Below 0, the range can be held only by flying away.
    """
    apart = max(1.0, distance(place, target))
    opening = -ahead_on_course(target, place) / apart * target.speed
    error = max(-stance.top_speed, min(stance.top_speed, (apart - stance.range) / _TURNS_TO_CLOSE))
    return error + (opening if error < 0 or stance.flees else max(0.3 * opening, opening))


@kernel
def _best_of(
    view: View, ship: Ship, target: Ship, stance: Stance, moves: list[Move]
) -> tuple[Order, float]:
    goal = coast(target)
    later = travel(goal, 0, 0.5 * goal.speed)
    broadside = firepower(view, ship, target, min(stance.range, _BAND))
    broadside = max(0.5, broadside, firepower(view, ship, target, stance.range))
    best, most, is_vector = moves[0].order, -math.inf, ship.is_vector
    for move in moves:
        apart, speed = distance(move, goal), speed_to_hold(move, goal, stance)
        facing = offset(move, later)[0] / max(1.0, distance(move, later))
        if is_vector:  # it backs away without turning tail
            error = pace_error(move, goal, speed)
        else:
            if speed < 0:
                facing, speed = (-facing, -speed) if stance.flees else (facing, 0.0)
            error = abs(move.speed - speed)
        score = stance.bow * facing
        score -= (stance.hold * abs(apart - stance.range) + stance.pace * error) / _BAND
        if stance.astern:
            score -= stance.astern * offset(goal, move)[0] / max(apart, 2 * _BAND)
        # The dearer terms are worked out only for a move that could still be the best.
        if score + (apart <= ship.design.reach + EPSILON) <= most:
            continue
        score += min(1.0, expected_damage(view, ship, move, target, goal) / broadside)
        if stance.caution and score > most:
            score -= stance.caution * expected_damage(view, target, goal, ship, move) / broadside
        if score > most:
            score -= move_risk(view, ship, move)
            if score > most:
                best, most = move.order, score
    return best, most


@entry
def take_stance(view: View, ship: Ship, target: Ship, stance: Stance, quick: bool) -> Order:
    """As `manoeuvre`, but for a ship of either side, and heedless of the scenario's goal."""
    speed = speed_to_hold(ship, coast(target), stance)
    is_thorough = not (quick or ship.is_vector)
    while True:
        if ship.is_vector or is_thorough:
            count = MANY if is_thorough else FEW if quick else SOME
            moves = likely_moves(view, ship, coast(target), speed, count)
        else:
            moves = few_moves(view, ship, abs(speed) if stance.flees else speed)
        order, score = _best_of(view, ship, target, stance, moves)
        if is_thorough or score > -LOST / 2:
            return order
        is_thorough = True


@kernel
def _made_sound(view: View, ship: Ship, target: Ship, stance: Stance) -> Stance:
    """No stance should keep a gun inside its least range, or give a station free shots."""
    wanted, hold, pace, bow, caution, astern, top_speed, flees = stance
    if target.thrust == 0 and has_missiles_aboard(view, ship):
        return run_in(target, wanted, top_speed, max(top_speed, _RUSH), caution)
    apart = stand_off_range(view, ship, target)
    if apart and wanted <= ship.design.reach:
        return at_range(apart, 0.08, 3.0, 0.7, 4.0, 0.0, 2.0 + 2 * ship.thrust, False)
    if wanted < ship.design.reach and firepower(view, ship, target, max(0.0, wanted)) == 0:
        longest = best_range(view, ship, target, 0.0)
        wanted = longest - 1.5 if firepower(view, ship, target, longest) else wanted
    flees |= is_too_close(view, ship, target, wanted)
    return Stance(wanted, hold, pace, bow, caution, astern, top_speed, flees)


@entry
def manoeuvre(view: View, ship: Ship, target: Ship, stance: Stance, quick: bool = False) -> Order:
    """In `helm`: the best order for a stance, unless the goal calls for running or hiding.

    The target is taken to fly straight. `quick` tries one speed for each turn, not every order.
    """
    if should_run(view, ship):
        return dash(view, ship)
    if len(view.enemies) and should_hide(view, ship):
        target = nearest_enemy(view, ship)
        stance = Stance(target.design.reach + 3 * _BAND, 0.5, 0.4, 0.4, 1.0, 0.0, 16.0, True)
    else:
        stance = _made_sound(view, ship, target, stance)
    return take_stance(view, ship, target, stance, quick)
