"""Choosing a move: a shortlist by this turn's fire, which is then played on for a turn or two."""

import math

import numpy as np
from ftsim.ai._aims import Aim, speed_for, take_aim, usual_aim, worth_of_move
from ftsim.ai._danger import Numbers
from ftsim.ai._exchange import COLUMNS, Field, guess_at, lay_out, note_exposure, put_guess, survey
from ftsim.ai._guessing import (
    KEEPS_RANGE,
    by_habit,
)
from ftsim.ai._nerve import LIKELIEST
from ftsim.ai._places import places_for, worth_of_place

from ftsim.doctrine import (
    LOST,
    MANY,
    SOME,
    Move,
    Order,
    Ship,
    View,
    bearing,
    can_pivot,
    chance,
    coast,
    inner_loop,
    likely_move,
    move_after,
    move_of,
    move_risk,
    on_table,
    parameter,
    spare_thrust,
    standing,
    value,
    widest_turn,
)

CAUTION = parameter("caution", 3.3, 0, 5, "The weight on fire taken, against 1 on fire given")
LATER_CAUTION = parameter("later-caution", 2.7, 0, 4, "The same in the turns after this one")
FORESIGHT = parameter("foresight", 0.42, 0, 1.2, "What each later turn's fire counts for")
EDGE = parameter("edge", 0.6, 0, 6, "The weight on a drive hit carrying the ship off the table")
DITHER = parameter("dither", 0.01, 0, 0.2, "Moves this close in worth are chosen between by lot")

SEARCH = ((14, 3), (9, 3), (6, 3), (5, 3), (3, 2), (2, 2))
"""Moves played on and turns looked ahead, by ships a side. Small battles can afford more."""
_NEAR_MISS = 0.7
"""A move is played on only if it is within this many broadsides, times foresight, of the best."""
_PIVOT = 9
_LATER_BURNS = (0, 2, 5, 8)
"""Of the likely moves: at the right speed, facing or not, and hard towards and away."""
WORTH, TURN, ACCELERATE = range(3)
"""The columns of a shortlist."""


@inner_loop
def _later_move(ship: Ship, move: Move, inward: int, option: int) -> Move:
    """Hard to port, towards the quarry and hard to starboard, each slower, steady and faster."""
    if option == _PIVOT:
        return move_after(move, inward, 0)
    limit = min(ship.turn_limit, 4)
    turn = max(1 - limit, min(limit - 1, inward)) if option % 3 == 1 else option % 3 - 1
    turn = turn * min(1, limit) if option % 3 == 1 else turn * limit
    return move_after(move, turn, (option // 3 - 1) * spare_thrust(ship, turn))


@inner_loop
def play_on(
    view: View, ship: Ship, field: Field, aim: Aim, move: Move, later: Numbers, caution: float
) -> tuple[Move, float]:
    """Move each enemy in `later` on by its habit, against this ship. Gives our best answer."""
    habit = int(view.notes[LIKELIEST])
    for at in range(len(later)):
        there = by_habit(view, view.ships[field.ids[at]], guess_at(later, at, 0), move, habit)
        put_guess(later, at, 0, there, 1.0)
    goal, best, most = guess_at(later, aim.quarry, 0), move, -math.inf
    if ship.is_vector:
        inward, speed, options = 0, speed_for(aim, move, goal), len(_LATER_BURNS)
    else:
        inward, speed, options = (
            bearing(move, goal),
            0.0,
            _PIVOT + can_pivot(view.rules, move.speed),
        )
    for option in range(options):
        if ship.is_vector:
            after = likely_move(ship, move, goal, speed, _LATER_BURNS[option])
        else:
            after = _later_move(ship, move, inward, option)
        if view.rules.has_cover:
            note_exposure(view, field, later, after)
        score = worth_of_move(field, later, aim, after, caution) - (not on_table(view, after))
        if score > most:
            best, most = after, score
    return best, most


@inner_loop
def _enter(view: View, ship: Ship, move: Move, score: float, edge: float, rows: Numbers) -> None:
    risk, at = move_risk(view, ship, move), len(rows) - 1
    score -= risk if risk >= LOST else edge * risk
    if score > rows[at, WORTH]:
        while at and rows[at - 1, WORTH] < score:
            for column in range(3):
                rows[at, column] = rows[at - 1, column]
            at -= 1
        rows[at, WORTH] = score
        rows[at, TURN], rows[at, ACCELERATE] = move.order


@inner_loop
def _is_listed(move: Move, rows: Numbers) -> bool:
    is_listed = False
    for row in range(len(rows)):
        is_listed |= move.order == (rows[row, TURN], rows[row, ACCELERATE])
    return is_listed


@inner_loop
def shortlist(
    view: View, ship: Ship, field: Field, aim: Aim, caution: float, places: Numbers, rows: Numbers
) -> None:
    """Fill the rows with the best moves, best first."""
    here, goal, edge = standing(ship), guess_at(field.guesses, aim.quarry, 0), value(view, EDGE)
    widest, last = 0 if ship.is_vector else widest_turn(view, ship), len(rows) - 1
    for turn in range(-widest, widest + 1):
        spare = spare_thrust(ship, turn)
        slowest = -min(spare, ship.speed)
        stride = 1 + (spare - slowest) // 4
        if ship.is_vector:
            # An enemy's order is only guessed at, so fewer moves will do for it.
            slowest, spare, stride = 0, (MANY if ship.side is view.side else SOME) - 1, 1
        for step in range(slowest, spare + stride, stride):
            if ship.is_vector:
                move = likely_move(ship, here, goal, speed_for(aim, here, goal), step)
                if _is_listed(move, rows):
                    continue
            else:
                move = move_of(ship, Order(turn, min(step, spare)))
            if view.rules.has_cover:
                note_exposure(view, field, field.guesses, move)
            score = worth_of_move(field, field.guesses, aim, move, caution)
            score += worth_of_place(places, move)
            if score > rows[last, WORTH]:
                _enter(view, ship, move, score, edge, rows)


def fight(view: View, ship: Ship) -> Order:
    field = survey(view, ship, int(view.notes[LIKELIEST]))
    aim = take_aim(view, ship, field)
    width, depth = SEARCH[min(len(SEARCH) - 1, (len(view.ships) - 1) // 2)]
    rows = np.full((width, 3), -math.inf)
    places = places_for(view, ship, field, aim)
    shortlist(view, ship, field, aim, value(view, CAUTION), places, rows)

    foresight, caution = value(view, FORESIGHT), value(view, LATER_CAUTION)
    best, most, later = coast(ship), -math.inf, np.empty((len(field.ids), 1, COLUMNS))
    for row in range(width):
        if rows[row, WORTH] < rows[0, WORTH] - _NEAR_MISS * foresight:
            break
        # With no rival, there is nothing to learn by playing on.
        is_alone = row == 0 and rows[1, WORTH] < rows[0, WORTH] - _NEAR_MISS * foresight
        first = move = move_of(ship, Order(int(rows[row, TURN]), int(rows[row, ACCELERATE])))
        score, weight = rows[row, WORTH] + value(view, DITHER) * chance(view), 1.0
        for at in range(len(later)):
            put_guess(later, at, 0, guess_at(field.guesses, at, 0), 1.0)
        for _ in range(1, 0 if is_alone else depth):
            move, worth = play_on(view, ship, field, aim, move, later, caution)
            weight *= foresight
            score += weight * worth
        if score > most:
            best, most = first, score
    return best.order


def think_for(view: View, enemy: Ship) -> Order:
    """The order that the enemy would write if it weighed this turn's fire as we do."""
    field, rows = lay_out(view, enemy, 2), np.full((1, 3), -math.inf)
    for at in range(len(field.ids)):
        friend = view.ships[field.ids[at]]
        closing = by_habit(view, friend, standing(friend), standing(enemy), KEEPS_RANGE)
        put_guess(field.guesses, at, 0, coast(friend), 0.5)
        put_guess(field.guesses, at, 1, closing, 0.5)
    shortlist(view, enemy, field, usual_aim(enemy, field), 1.0, rows[:0], rows)
    return Order(int(rows[0, TURN]), int(rows[0, ACCELERATE]))
