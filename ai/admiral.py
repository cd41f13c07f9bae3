"""The strongest all-rounder: guess the enemy's orders, and look turns ahead at fire both ways.

Each ship weighs the fire that it would give and take after each move, over the orders that the
enemy has shown itself likely to write. Its few best moves are then played on for a turn or more.
Ships choose one by one, so each allows for where its friends have been ordered to. Gunnery is in
_gunnery.py, and fighters are in _wings.py.
"""

import math
from typing import NamedTuple

import numpy as np
from ftsim.ai._danger import Numbers
from ftsim.ai._exchange import Field, guess_at, margin, put_guess, survey
from ftsim.ai._guessing import HABITS, by_habit, guess_orders, note_move, noted_move
from ftsim.ai._gunnery import strength_of, worth_of

from ftsim.ai import _gunnery, _wings
from ftsim.doctrine import (
    LOST,
    Move,
    Order,
    Ship,
    View,
    at_range,
    bearing,
    best_range,
    can_pivot,
    chance,
    coast,
    distance,
    edge_risk,
    firepower,
    has_missiles_aboard,
    inner_loop,
    manoeuvre,
    move_after,
    move_of,
    nearest_enemy,
    offset,
    on_table,
    parameter,
    repair_by_worth,
    run_in,
    should_hide,
    should_run,
    spare_thrust,
    value,
    widest_turn,
)

CAUTION = parameter("caution", 2.5, 0, 3.5, "The weight on fire taken, against 1 on fire given")
LATER_CAUTION = parameter("later-caution", 1.6, 0, 3, "The same in the turns after this one")
ODDS = parameter(
    "odds", -0.78, -1.5, 1.5, "Boldness when it is the stronger, or if below 0, the weaker"
)
PATIENCE = parameter("patience", 0.21, 0, 0.6, "The caution lost with each turn of no damage")
CLOCK = parameter("clock", 1.1, 0, 2, "The caution lost by the time that the turns run out")
FORESIGHT = parameter("foresight", 0.44, 0, 1.2, "What each later turn's fire counts for")
HOLD = parameter("hold", 0.13, 0, 0.6, "The weight on being at its guns' best range")
PACE = parameter("pace", 0.058, 0, 0.3, "The weight on a speed that suits the distance to go")
BOW = parameter("bow", 0.015, 0, 0.4, "The weight on facing the target")
ASTERN = parameter("astern", 0.16, 0, 0.6, "The weight on being behind it")
EDGE = parameter("edge", 1.1, 0, 6, "The weight on a drive hit carrying the ship off the table")
RUSH = parameter("rush", 0.7, 0, 1, "The share of its caution that it drops when outranged")
DITHER = parameter("dither", 0.01, 0, 0.2, "Moves this close in worth are chosen between by lot")

SEARCH = ((24, 4), (16, 4), (10, 3), (8, 3), (5, 2), (3, 2))
"""Moves played on and turns looked ahead, by ships a side. Small battles can afford more."""
BALANCE, DAMAGE, QUIET, LIKELIEST, OUTRANGED = range(HABITS, HABITS + 5)
"""In view.notes. QUIET counts the turns since a ship was last damaged."""
WORTH, TURN, ACCELERATE = range(3)
"""The columns of a shortlist."""


class Aim(NamedTuple):
    """What one ship is after. Weights are in broadsides."""

    quarry: int
    """A place in the field."""
    range: float
    broadside: float
    hold: float
    pace: float
    bow: float
    astern: float


def how_outranged(view: View) -> float:
    """From 0 to 1: how much worse the exchange of fire is out here than it would be close in."""
    if len(view.friends) == 0 or len(view.enemies) == 0:
        return 0.0
    friend = view.friends[0]
    foe = nearest_enemy(view, friend)
    far = min(distance(friend, foe), 0.7 * foe.design.reach)
    ours_far, ours_near, theirs_far, theirs_near = 0.0, 0.0, 0.0, 0.0
    for ship in view.friends:
        ours_far += firepower(view, ship, foe, far)
        ours_near += firepower(view, ship, foe, 6.0)
    for ship in view.enemies:
        theirs_far += firepower(view, ship, friend, far)
        theirs_near += firepower(view, ship, friend, 6.0)
    if ours_near * theirs_far == 0:
        return 0.0
    # Fleets of mixed ships differ a little by chance, which is no reason to rush.
    return max(0.0, 1 - 1.5 * ours_far * theirs_near / (ours_near * theirs_far))


def plan(view: View) -> None:
    guess_orders(view)
    _wings.note_groups(view)
    notes, ours, theirs, damage = view.notes, 1e-9, 1e-9, 0
    for ship in view.ships:
        damage += ship.damage - ship.armour
        might = strength_of(view, ship) if ship.in_play else 0.0
        ours, theirs = (ours + might, theirs) if ship.side is view.side else (ours, theirs + might)
    notes[QUIET] = notes[QUIET] + 1 if damage == notes[DAMAGE] else 0.0
    notes[BALANCE], notes[DAMAGE] = (ours - theirs) / (ours + theirs), damage
    notes[OUTRANGED] = how_outranged(view)
    for habit in range(HABITS):
        if notes[habit] <= notes[int(notes[LIKELIEST])]:
            notes[LIKELIEST] = habit


def take_aim(view: View, ship: Ship, field: Field) -> Aim:
    quarry, most = 0, 0.0
    for at in range(len(field.ids)):
        apart = 12 + distance(noted_move(view, ship), guess_at(field.guesses, at, 0))
        score = worth_of(view, view.ships[field.ids[at]]) / (apart * apart)
        if score > most:
            quarry, most = at, score
    target = view.ships[field.ids[quarry]]
    wanted = best_range(view, ship, target, 0.0) - 3
    broadside = worth_of(view, target) * (0.2 + firepower(view, ship, target, 3.0))
    weights = value(view, HOLD) / 6, value(view, PACE) / 6, value(view, BOW), value(view, ASTERN)
    return Aim(quarry, wanted, broadside, *weights)


@inner_loop
def worth_of_move(field: Field, guesses: Numbers, aim: Aim, move: Move, caution: float) -> float:
    """The exchange of fire, and a little for being well placed for those to come."""
    goal = guess_at(guesses, aim.quarry, 0)
    apart = max(1.0, distance(move, goal))
    behind = -offset(goal, move)[0] / apart
    speed = max(0.0, min(16.0, 0.4 * (apart - aim.range)) + max(0.3 * behind, behind) * goal.speed)
    exchange: float = margin(field, guesses, move, caution)
    return (
        exchange / aim.broadside
        + aim.bow * offset(move, goal)[0] / apart
        + aim.astern * behind * min(1.0, apart / 12)
        - aim.hold * abs(apart - aim.range)
        - aim.pace * abs(move.speed - speed)
    )


@inner_loop
def play_on(
    view: View, ship: Ship, field: Field, aim: Aim, move: Move, later: Numbers, caution: float
) -> tuple[Move, float]:
    """Move each enemy in `later` on by its habit, against this ship. Gives our best answer."""
    habit = int(view.notes[LIKELIEST])
    for at in range(len(later)):
        there = by_habit(view, view.ships[field.ids[at]], guess_at(later, at, 0), move, habit)
        put_guess(later, at, 0, there, 1.0)
    inward, limit = bearing(move, guess_at(later, aim.quarry, 0)), min(ship.turn_limit, 4)
    best, most = move, -math.inf
    # Hard to port, towards the quarry and hard to starboard, each slower, steady and faster.
    for option in range(10):
        turn = max(1 - limit, min(limit - 1, inward)) if option % 3 == 1 else option % 3 - 1
        turn = turn * min(1, limit) if option % 3 == 1 else turn * limit
        accelerate = (option // 3 - 1) * spare_thrust(ship, turn)
        if option == 9:
            if not can_pivot(view.rules, move.speed):
                break
            turn, accelerate = inward, 0
        after = move_after(move, turn, accelerate)
        score = worth_of_move(field, later, aim, after, caution) - (not on_table(view, after))
        if score > most:
            best, most = after, score
    return best, most


@inner_loop
def shortlist(
    view: View, ship: Ship, field: Field, aim: Aim, caution: float, rows: Numbers
) -> None:
    """Fill the rows with the best moves, best first."""
    widest, edge, last = widest_turn(view, ship), value(view, EDGE), len(rows) - 1
    for turn in range(-widest, widest + 1):
        spare = spare_thrust(ship, turn)
        slowest = -min(spare, ship.speed)
        stride = 1 + (spare - slowest) // (3 + last // 2)
        for step in range(slowest, spare + stride, stride):
            move = move_of(ship, Order(turn, min(step, spare)))
            score = worth_of_move(field, field.guesses, aim, move, caution)
            if score > rows[last, WORTH]:
                risk, at = edge_risk(view, ship, move), last
                score -= risk if risk >= LOST else edge * risk
                if score > rows[last, WORTH]:
                    while at and rows[at - 1, WORTH] < score:
                        for column in range(3):
                            rows[at, column] = rows[at - 1, column]
                        at -= 1
                    rows[at, WORTH] = score
                    rows[at, TURN], rows[at, ACCELERATE] = move.order


def helm(view: View, ship: Ship) -> Order:
    if len(view.enemies) == 0 or should_run(view, ship) or should_hide(view, ship):
        return manoeuvre(view, ship, nearest_enemy(view, ship), at_range(24.0))
    # The search weighs only guns, so it would never take a ship that has none into danger.
    if len(ship.weapons) == 0 and has_missiles_aboard(view, ship):
        target = nearest_enemy(view, ship)
        return manoeuvre(view, ship, target, run_in(target, 18.0, 7.0, 20.0, 0.0))
    notes = view.notes
    impatience = value(view, PATIENCE) * max(0.0, notes[QUIET] - 2)
    impatience += value(view, CLOCK) * view.turn / view.turns
    nerve = max(0.2, 1 - value(view, ODDS) * notes[BALANCE] - impatience)
    # Caution is no use under guns that it cannot answer. The search is too short to see that.
    nerve *= 1 - value(view, RUSH) * notes[OUTRANGED]
    field = survey(view, ship, int(notes[LIKELIEST]))
    aim = take_aim(view, ship, field)
    width, depth = SEARCH[min(len(SEARCH) - 1, (len(view.ships) - 1) // 2)]
    rows = np.full((width, 3), -math.inf)
    shortlist(view, ship, field, aim, nerve * value(view, CAUTION), rows)

    foresight, caution = value(view, FORESIGHT), nerve * value(view, LATER_CAUTION)
    best, most, later = coast(ship), -math.inf, np.empty((len(field.ids), 1, 5))
    for row in range(width):
        if rows[row, WORTH] < rows[0, WORTH] - 2 * foresight:
            break
        first = move = move_of(ship, Order(int(rows[row, TURN]), int(rows[row, ACCELERATE])))
        score, weight = rows[row, WORTH] + value(view, DITHER) * chance(view), 1.0
        for at in range(len(later)):
            put_guess(later, at, 0, guess_at(field.guesses, at, 0), 1.0)
        for _ in range(1, depth):
            move, worth = play_on(view, ship, field, aim, move, later, caution)
            weight *= foresight
            score += weight * worth
        if score > most:
            best, most = first, score
    note_move(view, ship, best)
    return best.order


urgency = _gunnery.urgency
fire = _gunnery.fire
repair = repair_by_worth
fly_fighters = _wings.fly_fighters
attack = _wings.attack
