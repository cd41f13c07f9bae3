"""The fire that one ship would give and take at any place, from tables that are quick to read."""

import math
from typing import NamedTuple

import numpy as np
from ftsim.ai._charts import chart_guns, chart_launchers, fire_alike, longest_reach
from ftsim.ai._danger import Ids, Numbers, nearest_ships
from ftsim.ai._guessing import HABITS, guessed_order, noted_move, trust_in
from ftsim.ai._gunnery import noted_worth

from ftsim.doctrine import (
    STEADY,
    Move,
    Ship,
    View,
    coast,
    distance,
    exposure,
    inner_loop,
    is_within,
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
MOST_CELLS = 24
SECTORS = 24
COLUMNS = 8
X, Y, FACING, WEIGHT, COURSE, SPEED, COURSE_X, COURSE_Y = range(COLUMNS)
"""The columns of a guess."""
OURS, THEIRS, OTHERS, SHARED, HIDDEN = range(5)

_FINE = 1024
_SECTOR_BY_COSINE = (np.arccos(np.linspace(-1, 1, 2 * _FINE + 1)) * 11.9999 / np.pi).astype(np.int8)
_ARC_BY_SECTOR = (
    np.array([[(2 * at + 1) * arcs + SECTORS for at in range(3 * SECTORS)] for arcs in range(13)])
    // (2 * SECTORS)
    % np.maximum(1, np.arange(13))[:, None]
)
"""By the number of arcs, then by sector from the bow, three times round."""


class Field(NamedTuple):
    """The nearest enemies, as one ship sees them."""

    ids: Ids
    guesses: Numbers
    """By enemy and guess, the likeliest first. A weight of 0 ends them."""
    fire: Numbers
    """Charts of damage, by range cell and arc. The last cell is out of reach."""
    charts: Ids
    """By enemy, the chart of OURS at it and of THEIRS at us."""
    worths: Numbers
    """By enemy, the worth of a point of OURS, of a point of THEIRS, of its fire at our OTHERS, and
    of theirs at it, which is SHARED. Last, how far it is HIDDEN from the move being weighed."""
    friends: Ids
    """The nearest, itself included. None for an enemy's field."""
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
    """Guesses that come to much the same are merged, and those little trusted are left out."""
    total, count = 0.0, 0
    for step in range(HABITS):
        habit = (likeliest + step) % HABITS
        weight = trust_in(view, habit)
        if weight >= 0.3 * trust_in(view, likeliest):
            move, guess = move_of(enemy, guessed_order(view, enemy, habit)), 0
            while guess < count and (
                guesses[at, guess, FACING] != move.facing
                or abs(guesses[at, guess, SPEED] - move.speed) > 2
                or (enemy.is_vector and not is_within(guess_at(guesses, at, guess), move, 2.0))
            ):
                guess += 1
            if guess == count:
                put_guess(guesses, at, guess, move, 0.0)
                count += 1
            guesses[at, guess, WEIGHT] += weight
            total += weight
    for guess in range(count):
        guesses[at, guess, WEIGHT] /= total


@inner_loop
def _chart(view: View, ship: Ship, field: Field, steps: Ids) -> None:
    """Enemies that are alike share their charts."""
    ids, charts, width = field.ids, field.charts, 1 / field.cells_per_unit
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
            chart_guns(view, ship, enemy, steps, width, field.fire[ours])
            chart_launchers(view, ship, enemy, missiles, width, field.fire[ours])
        if charts[at, THEIRS] == theirs:
            chart_guns(view, enemy, ship, steps, width, field.fire[theirs])


@inner_loop
def _exchange(field: Field, at: int, move: Move, there: Move) -> tuple[float, float]:
    """The damage that this ship would do to an enemy, and take from it."""
    fire, east, north = field.fire, there.x - move.x, there.y - move.y
    apart = math.sqrt(east * east + north * north) + 1e-9
    # Unsigned, so that no time goes on allowing for an index from the end.
    cell, arcs = np.uint64(apart * field.cells_per_unit), np.uint64(fire.shape[2])
    if cell >= np.uint64(fire.shape[1] - 1):
        return 0.0, 0.0
    sector = int(_SECTOR_BY_COSINE[np.uint64(int((north / apart + 1) * _FINE + 0.5))])
    sector = SECTORS + (sector if east >= 0 else SECTORS - 1 - sector)
    our_arc = _ARC_BY_SECTOR[arcs, np.uint64(sector - 2 * move.facing)]
    their_arc = _ARC_BY_SECTOR[arcs, np.uint64(sector + SECTORS // 2 - 2 * there.facing)]
    ours, theirs = field.charts[np.uint64(at), OURS], field.charts[np.uint64(at), THEIRS]
    return (
        fire[np.uint64(ours), cell, np.uint64(our_arc)],
        fire[np.uint64(theirs), cell, np.uint64(their_arc)],
    )


@inner_loop
def _count_cover(view: View, ship: Ship, field: Field) -> None:
    """Friends are taken to be as easy to hit as this ship, which saves charting them."""
    worths, cover = field.worths, value(view, COVER)
    for other in range(len(field.friends)):
        friend = view.ships[field.friends[other]]
        here, worth = noted_move(view, friend), cover * noted_worth(view, friend)
        for at in range(len(worths) * (friend is not ship)):
            given, taken = _exchange(field, at, here, guess_at(field.guesses, at, 0))
            worths[at, OTHERS] += worth * taken * worth * taken
            worths[at, SHARED] += given * worths[at, OURS]
    most, focus = 1e-9, value(view, FOCUS)
    for at in range(len(worths)):
        most = max(most, worths[at, SHARED])
    for at in range(len(worths)):
        worths[at, OURS] *= 1 + focus * (worths[at, SHARED] / most - 1) * (most > 1e-9)
        worths[at, OTHERS] = math.sqrt(worths[at, OTHERS])


def lay_out(view: View, ship: Ship, guesses: int) -> Field:
    """For a ship of either side, with nothing yet guessed of its enemies."""
    ahead, own_reach, reach, count = coast(ship), longest_reach(view, ship), 0.0, 0
    ids = nearest_ships(ship.side.enemy.in_play, ahead, WATCHED)
    for at in range(len(ids)):
        enemy = view.ships[ids[at]]
        longer = max(own_reach, enemy.design.reach)
        closing = 2 * (ship.speed + enemy.speed) + ship.thrust + enemy.thrust
        closing += 12 * (len(enemy.launchers) > 0)
        if at == 0 or distance(ship, enemy) < longer + closing:
            ids[count], reach, count = enemy.id, max(reach, longer), count + 1
    # Most range bands are multiples of 3.
    width = 3.0 * max(1, math.ceil(reach / 3 / (MOST_CELLS - 2)))
    steps = np.empty(math.ceil(reach / width) + 2, np.int64)
    for cell in range(len(steps)):
        steps[cell] = step_of(view.rules, (cell + 0.5) * width)
    field = Field(
        ids[:count],
        np.zeros((count, guesses, COLUMNS)),
        np.zeros((2 * count, len(steps), 2 * len(view.rules.arc_sines))),
        np.empty((count, 2), np.int64),
        np.zeros((count, 5)),
        nearest_ships(view.friends, ahead, FRIENDS) if ship.side is view.side else ids[:0],
        1 / width,
        value(view, SPREAD),
    )
    for at in range(count):
        enemy = view.ships[ids[at]]
        field.worths[at, OURS] = noted_worth(view, enemy)
        field.worths[at, THEIRS] = noted_worth(view, ship)
    _chart(view, ship, field, steps)
    return field


def survey(view: View, ship: Ship, likeliest: int) -> Field:
    field = lay_out(view, ship, HABITS)
    for at in range(len(field.ids)):
        _list_guesses(view, view.ships[field.ids[at]], field.guesses, at, likeliest)
    _count_cover(view, ship, field)
    return field


@inner_loop
def note_exposure(view: View, field: Field, guesses: Numbers, move: Move) -> None:
    """Before `margin`, where terrain gives cover."""
    for at in range(len(guesses)):
        field.worths[at, HIDDEN] = 0.0
        for guess in range(guesses.shape[1]):
            weight = guesses[at, guess, WEIGHT]
            if weight > 0:
                exposed = exposure(view.rules, move, guess_at(guesses, at, guess))
                field.worths[at, HIDDEN] += weight * (1 - exposed)


@inner_loop
def margin(field: Field, guesses: Numbers, move: Move, caution: float) -> float:
    """Fire given less fire taken. An enemy with better targets than this ship counts for less."""
    worths, best, total, taken = field.worths, 0.0, 0.0, 0.0
    for at in range(len(guesses)):
        ours, theirs = 0.0, 0.0
        for guess in range(guesses.shape[1]):
            weight = guesses[at, guess, WEIGHT]
            if weight == 0:
                break
            given, returned = _exchange(field, at, move, guess_at(guesses, at, guess))
            ours, theirs = ours + weight * given, theirs + weight * returned
        exposed = 1 - worths[at, HIDDEN]
        ours, theirs = ours * (exposed * worths[at, OURS]), theirs * (exposed * worths[at, THEIRS])
        best, total, others = max(best, ours), total + ours, worths[at, OTHERS]
        # With no others, as in an enemy's field, no root need be taken.
        taken += math.sqrt(others * others + theirs * theirs) - others if others else theirs
    return best + field.spread * (total - best) - caution * taken
