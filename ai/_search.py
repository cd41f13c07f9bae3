"""Choosing a move: a shortlist by this turn's fire, which is then played on for a turn or two."""

import math
from typing import NamedTuple

import numpy as np
from ftsim.ai._aims import Aim, speed_for, take_aim, usual_aim, worth_of_moves
from ftsim.ai._danger import Ids, Numbers
from ftsim.ai._exchange import COLUMNS, Field, guess_at, lay_out, note_exposure, put_guess, survey
from ftsim.ai._guessing import (
    KEEPS_RANGE,
    by_habit,
)
from ftsim.ai._nerve import LIKELIEST
from ftsim.ai._options import OPTION_COLUMNS, X, Y, put_option
from ftsim.ai._places import MOST_PLACES, list_places, worth_of_places

from ftsim.doctrine import (
    LANES,
    LOST,
    MANY,
    SOME,
    STEADY,
    Move,
    Order,
    Pad,
    Point,
    Ship,
    View,
    bearing,
    can_pivot,
    carve,
    chance,
    coast,
    inner_loop,
    likely_move,
    move_after,
    move_of,
    move_risk,
    new_pad,
    on_table,
    parameter,
    put_lanes,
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
_LATER_TURNS = np.array([0, 0, 0, -1, -1, 1, 1, 0])
_LATER_PACES = np.array([-1, 0, 1, -1, 1, -1, 1, 0])
"""Towards the quarry, or hard to port or starboard; and slower, steady or faster."""
_PIVOT = LANES - 1
_PAD_KILOBYTES = 24
_MOST_SPEEDS = 5
"""Tried with each turn."""
_LATER_BURNS = (0, 2, 5, 8)
"""Of the likely moves: at the right speed, facing or not, and hard towards and away."""
WORTH, TURN, ACCELERATE = range(3)
"""The columns of a shortlist."""


class Offers(NamedTuple):
    """Moves to be weighed."""

    batches: Numbers
    orders: Ids
    """Apart, since a vector order has more digits than a batch can hold."""


@inner_loop
def _room_for(most: int, pad: Pad) -> Offers:
    batches = carve(pad, ((most + LANES - 1) // LANES, OPTION_COLUMNS, LANES), np.float32)
    return Offers(batches, carve(pad, (most, 2), np.int64))


@inner_loop
def _offer(view: View, guesses: Numbers, move: Move, offers: Offers, at: int) -> None:
    batch, lane = offers.batches[at // LANES], at % LANES
    offers.orders[at, 0], offers.orders[at, 1] = move.order
    put_option(batch, lane, move)
    if view.rules.has_cover:
        note_exposure(view, guesses, move, batch, lane)


@inner_loop
def _order_at(offers: Offers, at: int) -> Order:
    return Order(int(offers.orders[at, 0]), int(offers.orders[at, 1]))


@inner_loop
def _later_move(view: View, ship: Ship, move: Move, inward: int, option: int) -> Move:
    limit = min(ship.turn_limit, 4)
    if option == _PIVOT:
        most = 6 if can_pivot(view.rules, move.speed) else limit
        return move_after(move, max(-most, min(most, inward)), 0)
    turn = _LATER_TURNS[option] * limit or max(1 - limit, min(limit - 1, inward)) * min(1, limit)
    return move_after(move, turn, _LATER_PACES[option] * spare_thrust(ship, turn))


@inner_loop
def play_on(
    view: View, ship: Ship, field: Field, aim: Aim, move: Move, later: Numbers, offers: Offers
) -> tuple[Move, float]:
    """Move each enemy in `later` on by its habit, against this ship. Gives our best answer."""
    habit = int(view.notes[LIKELIEST])
    for at in range(len(later)):
        there = by_habit(view, view.ships[field.ids[at]], guess_at(later, at, 0), move, habit)
        put_guess(later, at, 0, there, 1.0)
    goal = guess_at(later, aim.quarry, 0)
    options, inward = len(_LATER_BURNS) if ship.is_vector else LANES, bearing(move, goal)
    for option in range(options):
        if ship.is_vector:
            after = likely_move(ship, move, goal, speed_for(aim, move, goal), _LATER_BURNS[option])
        else:
            after = _later_move(view, ship, move, inward, option)
        _offer(view, later, after, offers, option)
    batch = offers.batches[0]
    scores = worth_of_moves(field, later, aim, batch, value(view, LATER_CAUTION))
    best, most = 0, -math.inf
    for option in range(options):
        end = Point(np.float64(batch[X, option]), np.float64(batch[Y, option]))
        score = scores[option] - (not on_table(view, end))
        best, most = option if score > most else best, max(most, score)
    order = _order_at(offers, best)
    return move_after(move, order.turn, order.accelerate), most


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
def _is_offered(move: Move, offers: Offers, count: int) -> bool:
    is_offered = False
    for at in range(count):
        is_offered |= move.order == _order_at(offers, at)
    return is_offered


@inner_loop
def _offer_all(view: View, ship: Ship, field: Field, aim: Aim, pad: Pad) -> tuple[Offers, int]:
    """The moves that are worth weighing, and how many they are."""
    widest, count = 0 if ship.is_vector else widest_turn(view, ship), 0
    most = MANY if ship.is_vector else (2 * widest + 1) * _MOST_SPEEDS
    offers = _room_for(most, pad)
    if ship.is_vector:
        here, goal = standing(ship), guess_at(field.guesses, aim.quarry, 0)
        # An enemy's order is only guessed at, so fewer moves will do for it.
        for number in range(MANY if ship.side is view.side else SOME):
            move = likely_move(ship, here, goal, speed_for(aim, here, goal), number)
            if not _is_offered(move, offers, count):
                _offer(view, field.guesses, move, offers, count)
                count += 1
        return offers, count
    for turn in range(-widest, widest + 1):
        spare = spare_thrust(ship, turn)
        step = -min(spare, ship.speed)
        stride = 1 + (spare - step) // (_MOST_SPEEDS - 1)
        while step < spare + stride:
            move = move_of(ship, Order(turn, min(step, spare)))
            _offer(view, field.guesses, move, offers, count)
            count, step = count + 1, step + stride
    return offers, count


@inner_loop
def shortlist(
    view: View, ship: Ship, field: Field, aim: Aim, places: Numbers, rows: Numbers, pad: Pad
) -> None:
    """Fill the rows with the best moves, best first."""
    caution = value(view, CAUTION) if ship.side is view.side else 1.0
    edge, last = value(view, EDGE), len(rows) - 1
    for row in range(len(rows)):
        rows[row, WORTH] = -math.inf
    offers, count = _offer_all(view, ship, field, aim, pad)
    scores = carve(pad, (count + LANES,), np.float64)
    for first in range(0, count, LANES):
        batch = offers.batches[first // LANES]
        worths = worth_of_moves(field, field.guesses, aim, batch, caution)
        put_lanes(scores, first, worths + worth_of_places(places, batch))
    # The best go first, so that the risks of most are never worked out.
    while True:
        best, most = 0, -math.inf
        for at in range(count):
            best, most = at if scores[at] > most else best, max(most, scores[at])
        if most <= rows[last, WORTH]:
            return
        move = move_of(ship, _order_at(offers, best))
        _enter(view, ship, move, most, edge, rows)
        scores[best] = -math.inf


@inner_loop
def _fight(view: View, ship: Ship, pad: Pad) -> Order:
    field = survey(view, ship, int(view.notes[LIKELIEST]), pad)
    aim = take_aim(view, ship, field, pad)
    width, depth = SEARCH[min(len(SEARCH) - 1, (len(view.ships) - 1) // 2)]
    rows, places = carve(pad, (width, 3), np.float64), carve(pad, (MOST_PLACES, 5), np.float64)
    shortlist(
        view, ship, field, aim, places[: list_places(view, ship, field, aim, places)], rows, pad
    )

    foresight, best, most = value(view, FORESIGHT), STEADY, -math.inf
    later = carve(pad, (len(field.ids), 1, COLUMNS), np.float64)
    offers = _room_for(LANES, pad)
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
            move, worth = play_on(view, ship, field, aim, move, later, offers)
            weight *= foresight
            score += weight * worth
        if score > most:
            best, most = first.order, score
    return best


def fight(view: View, ship: Ship) -> Order:
    return _fight(view, ship, new_pad(_PAD_KILOBYTES))


@inner_loop
def _think_for(view: View, enemy: Ship, pad: Pad) -> Order:
    field, rows = lay_out(view, enemy, pad), carve(pad, (1, 3), np.float64)
    for at in range(len(field.ids)):
        friend = view.ships[field.ids[at]]
        closing = by_habit(view, friend, standing(friend), standing(enemy), KEEPS_RANGE)
        put_guess(field.guesses, at, 0, coast(friend), 0.5)
        put_guess(field.guesses, at, 1, closing, 0.5)
    shortlist(view, enemy, field, usual_aim(enemy, field, pad), rows[:0], rows, pad)
    return Order(int(rows[0, TURN]), int(rows[0, ACCELERATE]))


def think_for(view: View, enemy: Ship) -> Order:
    """The order that the enemy would write if it weighed this turn's fire as we do."""
    return _think_for(view, enemy, new_pad(_PAD_KILOBYTES))
