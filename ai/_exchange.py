"""The fire that one ship would give and take at any place, from tables that are quick to read."""

import math
from typing import NamedTuple

import numpy as np
from ftsim.ai._charts import (
    MOST_CELLS,
    Chart,
    chart_guns,
    chart_launchers,
    fire_alike,
    longest_reach,
)
from ftsim.ai._danger import Ids, Numbers, list_nearest
from ftsim.ai._guessing import CHANCES, HABITS, guessed_order, noted_move
from ftsim.ai._gunnery import noted_worth
from ftsim.ai._options import HIDDEN, arc_at, bearing_of, column

from ftsim.doctrine import (
    LANES,
    STEADY,
    Lanes,
    Move,
    Pad,
    Ship,
    View,
    carve,
    coast,
    distance,
    exposure,
    inner_loop,
    look_up,
    move_of,
    parameter,
    step_of,
    value,
)

SPREAD = parameter("spread", 0.61, 0, 1, "The weight on shots at other targets than the best")
FOCUS = parameter("focus", 0.06, 0, 0.8, "How far to prefer a target that friends can fire at too")
COVER = parameter(
    "cover", 1.8, 0, 8, "How far friends under the same guns are counted on to draw fire"
)
MISSILES = parameter("missiles", 0.05, 0, 1, "The weight on being placed to launch next turn")

WATCHED, FRIENDS = 4, 6
"""The most enemies, and friends, that one ship allows for."""
COLUMNS = 8
X, Y, FACING, WEIGHT, COURSE, SPEED, COURSE_X, COURSE_Y = range(COLUMNS)
"""The columns of a guess. A batch of options starts with the same three."""
OURS, THEIRS, OTHERS, SHARED = range(4)


class Field(NamedTuple):
    """The nearest enemies, as one ship sees them."""

    ids: Ids
    guesses: Numbers
    """By enemy and guess, the likeliest first. A weight of 0 ends them."""
    fire: Chart
    """Charts of damage, by arc and range cell."""
    charts: Ids
    """By enemy, the chart of OURS at it and of THEIRS at us."""
    worths: Numbers
    """By enemy, the worth of a point of OURS, of a point of THEIRS, of its fire at our OTHERS, and
    of theirs at it, which is SHARED."""
    friends: Ids
    """The nearest, itself included. None for an enemy's field."""
    cells: int
    """Those in use. The last is out of reach."""
    cells_per_unit: float
    spread: float


@inner_loop
def guess_at(guesses: Numbers, at: int, guess: int) -> Move:
    x, y, facing = guesses[at, guess, X], guesses[at, guess, Y], int(guesses[at, guess, FACING])
    course, speed = int(guesses[at, guess, COURSE]), int(guesses[at, guess, SPEED])
    east, north = guesses[at, guess, COURSE_X], guesses[at, guess, COURSE_Y]
    return Move(STEADY, x, y, course, speed, facing, east, north)


@inner_loop
def put_guess(guesses: Numbers, at: int, guess: int, move: Move, weight: float) -> None:
    guesses[at, guess, X], guesses[at, guess, Y] = move.x, move.y
    guesses[at, guess, COURSE], guesses[at, guess, SPEED] = move.course, move.speed
    guesses[at, guess, COURSE_X], guesses[at, guess, COURSE_Y] = move.course_x, move.course_y
    guesses[at, guess, FACING], guesses[at, guess, WEIGHT] = move.facing, weight


@inner_loop
def _list_guesses(view: View, enemy: Ship, guesses: Numbers, at: int, likeliest: int) -> None:
    notes, count = view.notes_on[enemy.id], 0
    for step in range(HABITS):
        habit = likeliest + step - HABITS * (likeliest + step >= HABITS)
        if notes[CHANCES + habit]:
            move = move_of(enemy, guessed_order(view, enemy, habit))
            put_guess(guesses, at, count, move, notes[CHANCES + habit])
            count += 1


@inner_loop
def _chart(view: View, ship: Ship, field: Field, pad: Pad) -> None:
    """Enemies that are alike share their charts."""
    ids, charts, width = field.ids, field.charts, 1 / field.cells_per_unit
    steps, line = (
        carve(pad, (field.cells - 2,), np.int64),
        carve(pad, (MOST_CELLS + 2,), np.float64),
    )
    for cell in range(len(steps)):
        steps[cell] = step_of(view.rules, (cell + 0.5) * width)
    # Missiles are soon spent, so guns decide where a ship goes unless it has none.
    missiles = max(value(view, MISSILES), 0.4 * (len(ship.weapons) == 0))
    for at in range(len(ids)):
        enemy, ours, theirs = view.ships[ids[at]], 2 * at + OURS, 2 * at + THEIRS
        charts[at, OURS], charts[at, THEIRS] = ours, theirs
        for earlier in range(at):
            other = view.ships[ids[earlier]]
            if other.profile == enemy.profile:
                charts[at, OURS] = charts[earlier, OURS]
            if charts[at, THEIRS] == theirs and fire_alike(enemy, other):
                charts[at, THEIRS] = charts[earlier, THEIRS]
        if charts[at, OURS] == ours:
            chart_guns(ship, enemy, steps, width, line, field.fire[ours])
            chart_launchers(view, ship, enemy, missiles, width, field.fire[ours])
        if charts[at, THEIRS] == theirs:
            chart_guns(enemy, ship, steps, width, line, field.fire[theirs])


@inner_loop
def _fire_along(chart: Chart, cell: Lanes, off_the_bow: Lanes) -> Lanes:
    return look_up(chart, arc_at(off_the_bow, len(chart)) * MOST_CELLS + cell)


@inner_loop
def _exchange(field: Field, at: int, batch: Numbers, there: Numbers) -> tuple[Lanes, Lanes]:
    """The damage that this ship would do to an enemy, and take from it, after each option."""
    east, north = there[X] - column(batch, X), there[Y] - column(batch, Y)
    cell = np.minimum(np.sqrt(east * east + north * north) * field.cells_per_unit, MOST_CELLS - 1)
    bearing, ours, theirs = (
        bearing_of(east, north),
        field.charts[at, OURS],
        field.charts[at, THEIRS],
    )
    return (
        _fire_along(field.fire[ours], cell, bearing - column(batch, FACING) * (1 / 12)),
        _fire_along(field.fire[theirs], cell, bearing + (6 - there[FACING]) * (1 / 12)),
    )


@inner_loop
def _count_cover(view: View, ship: Ship, field: Field, pad: Pad) -> None:
    """Friends are taken to be as easy to hit as this ship, which saves charting them."""
    worths, cover = field.worths, value(view, COVER)
    batch = carve(pad, (WEIGHT + 2, LANES), np.float32)
    for lane in range(len(field.friends)):
        friend = view.ships[field.friends[lane]]
        here, is_other = noted_move(view, friend), friend is not ship
        batch[X, lane], batch[Y, lane], batch[FACING, lane] = here.x, here.y, here.facing
        batch[WEIGHT, lane] = is_other
        batch[WEIGHT + 1, lane] = is_other * cover * noted_worth(view, friend)
    for at in range(len(worths) * (len(field.friends) > 1)):
        given, taken = _exchange(field, at, batch, field.guesses[at, 0])
        given, taken = given * column(batch, WEIGHT), taken * column(batch, WEIGHT + 1)
        shared = others = 0.0
        for lane in range(FRIENDS):
            shared, others = shared + given[lane], others + taken[lane] * taken[lane]
        worths[at, OTHERS], worths[at, SHARED] = others, shared * worths[at, OURS]
    most, focus = 1e-9, value(view, FOCUS)
    for at in range(len(worths)):
        most = max(most, worths[at, SHARED])
    for at in range(len(worths)):
        worths[at, OURS] *= 1 + focus * (worths[at, SHARED] / most - 1) * (most > 1e-9)
        worths[at, OTHERS] = math.sqrt(worths[at, OTHERS])


@inner_loop
def lay_out(view: View, ship: Ship, pad: Pad) -> Field:
    """For a ship of either side, with nothing yet guessed of its enemies."""
    ahead, own_reach, reach, count = coast(ship), longest_reach(view, ship), 0.0, 0
    ids, friends = carve(pad, (WATCHED,), np.int64), carve(pad, (FRIENDS,), np.int64)
    for at in range(list_nearest(ship.side.enemy.in_play, ahead, ids)):
        enemy = view.ships[ids[at]]
        longer = max(own_reach, enemy.design.reach)
        closing = 2 * (ship.speed + enemy.speed) + ship.thrust + enemy.thrust
        closing += 12 * (len(enemy.launchers) > 0)
        if at == 0 or distance(ship, enemy) < longer + closing:
            ids[count], reach, count = enemy.id, max(reach, longer), count + 1
    # Most range bands are multiples of 3.
    width = 3.0 * max(1, math.ceil(reach / 3 / (MOST_CELLS - 2)))
    field = Field(
        ids[:count],
        carve(pad, (count, HABITS, COLUMNS), np.float64),
        carve(pad, (2 * count, 2 * len(view.rules.arc_sines), MOST_CELLS), np.float32),
        carve(pad, (count, 2), np.int64),
        carve(pad, (count, 4), np.float64),
        friends[: list_nearest(view.friends, ahead, friends) if ship.side is view.side else 0],
        math.ceil(reach / width) + 2,
        1 / width,
        value(view, SPREAD),
    )
    for at in range(count):
        enemy = view.ships[ids[at]]
        field.worths[at, OURS] = noted_worth(view, enemy)
        field.worths[at, THEIRS] = noted_worth(view, ship)
    _chart(view, ship, field, pad)
    return field


@inner_loop
def survey(view: View, ship: Ship, likeliest: int, pad: Pad) -> Field:
    field = lay_out(view, ship, pad)
    for at in range(len(field.ids)):
        _list_guesses(view, view.ships[field.ids[at]], field.guesses, at, likeliest)
    _count_cover(view, ship, field, pad)
    return field


@inner_loop
def note_exposure(view: View, guesses: Numbers, move: Move, batch: Numbers, lane: int) -> None:
    """Before `margin`, where terrain gives cover."""
    for at in range(len(guesses)):
        hidden = 0.0
        for guess in range(guesses.shape[1]):
            weight = guesses[at, guess, WEIGHT]
            if weight > 0:
                hidden += weight * (1 - exposure(view.rules, move, guess_at(guesses, at, guess)))
        batch[HIDDEN + at, lane] = hidden


@inner_loop
def margin(field: Field, guesses: Numbers, batch: Numbers, caution: float) -> Lanes:
    """Fire given less fire taken. An enemy with better targets than this ship counts for less."""
    worths, best, total, taken = field.worths, 0.0, 0.0, 0.0
    for at in range(len(guesses)):
        ours, theirs = 0.0, 0.0
        for guess in range(guesses.shape[1]):
            weight = guesses[at, guess, WEIGHT]
            if weight == 0:
                break
            given, returned = _exchange(field, at, batch, guesses[at, guess])
            ours, theirs = ours + weight * given, theirs + weight * returned
        exposed = 1 - column(batch, HIDDEN + at)
        ours, theirs = ours * exposed * worths[at, OURS], theirs * exposed * worths[at, THEIRS]
        best, total, others = np.maximum(best, ours), total + ours, worths[at, OTHERS]
        taken += np.sqrt(others * others + theirs * theirs) - others
    return best + field.spread * (total - best) - caution * taken
