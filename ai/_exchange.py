"""The fire that one ship would give and take at any place, from tables that are quick to read."""

import math
from typing import NamedTuple

import numpy as np
from ftsim.ai._danger import Ids, Numbers, nearest_ships
from ftsim.ai._guessing import HABITS, guessed_order, noted_move, trust_in
from ftsim.ai._gunnery import worth_of

from ftsim.doctrine import (
    STEADY,
    Move,
    Ship,
    View,
    distance,
    expected_damage,
    inner_loop,
    is_armed,
    move_of,
    odds_at,
    parameter,
    step_of,
    value,
)

SPREAD = parameter("spread", 0.085, 0, 0.6, "The weight on shots at other targets than the best")
COVER = parameter(
    "cover", 3.9, 0, 8, "How far friends under the same guns are counted on to draw fire"
)

WATCHED = 6
"""The most enemies, and friends, that one ship allows for."""
CELLS = 24
SECTORS = 24
X, Y, COURSE, SPEED, WEIGHT = range(5)
"""The columns of a guess."""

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
    """By enemy, ours or theirs, range cell and arc: the worth of the damage."""
    others: Numbers
    """By enemy: the worth of its fire at our other ships."""
    cells_per_unit: float
    spread: float


@inner_loop
def guess_at(guesses: Numbers, at: int, guess: int) -> Move:
    x, y = guesses[at, guess, X], guesses[at, guess, Y]
    return Move(STEADY, x, y, int(guesses[at, guess, COURSE]), int(guesses[at, guess, SPEED]))


@inner_loop
def put_guess(guesses: Numbers, at: int, guess: int, move: Move, weight: float) -> None:
    guesses[at, guess, X], guesses[at, guess, Y] = move.x, move.y
    guesses[at, guess, COURSE], guesses[at, guess, SPEED] = move.course, move.speed
    guesses[at, guess, WEIGHT] = weight


@inner_loop
def _list_guesses(view: View, enemy: Ship, guesses: Numbers, at: int, likeliest: int) -> None:
    """Guesses that come to much the same are merged, and those little trusted are left out."""
    total, count = 0.0, 0
    for step in range(HABITS):
        habit = (likeliest + step) % HABITS
        weight = trust_in(view, habit)
        if weight >= 0.35 * trust_in(view, likeliest):
            move, guess = move_of(enemy, guessed_order(view, enemy, habit)), 0
            while guess < count and (
                guesses[at, guess, COURSE] != move.course
                or abs(guesses[at, guess, SPEED] - move.speed) > 2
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
def _chart(
    view: View, ship: Ship, target: Ship, worth: float, field: Field, at: int, way: int
) -> None:
    fire, weapons, alike = field.fire, ship.weapons, 0
    for number in range(len(weapons) * (ship.fire_controls > 0)):
        weapon, fit = weapons[number], weapons[number].fit
        alike += is_armed(weapon)
        if number + 1 < len(weapons):
            other = weapons[number + 1]
            is_same_gun = other.fit.type == fit.type and other.fit.best_worth == fit.best_worth
            if is_same_gun and other.arcs == weapon.arcs:
                continue
        share, alike = alike * worth * (0.5 if weapon.shots > 0 else 1.0), 0
        for cell in range(min(CELLS - 1, math.ceil(fit.reach * field.cells_per_unit))):
            step = step_of(view.rules, (cell + 0.5) / field.cells_per_unit)
            damage = share * odds_at(weapon.odds, target.profile, step).worth
            for arc in range(fire.shape[3]):
                fire[at, way, cell, arc] += damage if weapon.arcs >> arc & 1 else 0.0


def survey(view: View, ship: Ship, likeliest: int) -> Field:
    ahead, reach, count = noted_move(view, ship), 0.0, 0
    ids = nearest_ships(view.enemies, ahead, WATCHED)
    for at in range(len(ids)):
        enemy = view.ships[ids[at]]
        longer = max(ship.design.reach, enemy.design.reach)
        closing = 2 * (ship.speed + enemy.speed) + ship.thrust + enemy.thrust
        if at == 0 or distance(ship, enemy) < longer + closing:
            ids[count], reach, count = enemy.id, max(reach, longer), count + 1
    field = Field(
        ids[:count],
        np.zeros((count, HABITS, 5)),
        np.zeros((count, 2, CELLS, 2 * len(view.rules.arc_sines))),
        np.zeros(count),
        # Most range bands are multiples of 3.
        1 / (3.0 * max(1, math.ceil(reach / 3 / (CELLS - 1)))),
        value(view, SPREAD),
    )
    own_worth, cover = worth_of(view, ship), value(view, COVER)
    for at in range(count):
        enemy = view.ships[ids[at]]
        _list_guesses(view, enemy, field.guesses, at, likeliest)
        _chart(view, ship, enemy, worth_of(view, enemy), field, at, 0)
        _chart(view, enemy, ship, own_worth, field, at, 1)
    friends = nearest_ships(view.friends, ahead, WATCHED)
    for other in range(len(friends)):
        friend = view.ships[friends[other]]
        here, worth = noted_move(view, friend), cover * worth_of(view, friend)
        for at in range(count * (friend is not ship)):
            there = guess_at(field.guesses, at, 0)
            taken = worth * expected_damage(view, view.ships[ids[at]], there, friend, here)
            field.others[at] += taken * taken
    for at in range(count):
        field.others[at] = math.sqrt(field.others[at])
    return field


@inner_loop
def margin(field: Field, guesses: Numbers, move: Move, caution: float) -> float:
    """Fire given less fire taken. An enemy with better targets than this ship counts for less."""
    fire, best, total, taken = field.fire, 0.0, 0.0, 0.0
    arcs = np.uint64(fire.shape[3])
    for at in range(len(guesses)):
        ours, theirs = 0.0, 0.0
        for guess in range(guesses.shape[1]):
            weight, there = guesses[at, guess, WEIGHT], guess_at(guesses, at, guess)
            if weight == 0:
                break
            east, north = there.x - move.x, there.y - move.y
            apart = math.sqrt(east * east + north * north) + 1e-9
            # Unsigned, so that no time goes on allowing for an index from the end.
            cell = np.uint64(min(CELLS - 1, int(apart * field.cells_per_unit)))
            sector = int(_SECTOR_BY_COSINE[np.uint64(int((north / apart + 1) * _FINE + 0.5))])
            sector = SECTORS + (sector if east >= 0 else SECTORS - 1 - sector)
            our_arc = _ARC_BY_SECTOR[arcs, np.uint64(sector - 2 * move.course)]
            their_arc = _ARC_BY_SECTOR[arcs, np.uint64(sector + SECTORS // 2 - 2 * there.course)]
            ours += weight * fire[at, 0, cell, np.uint64(our_arc)]
            theirs += weight * fire[at, 1, cell, np.uint64(their_arc)]
        best, total, others = max(best, ours), total + ours, field.others[at]
        taken += math.sqrt(others * others + theirs * theirs) - others
    return best + field.spread * (total - best) - caution * taken
