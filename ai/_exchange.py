"""The fire that one ship would give and take at any place, from tables that are quick to read."""

import math
from typing import NamedTuple

import numpy as np
from ftsim.ai._danger import Numbers, inner_loop, nearest_ships
from ftsim.ai._guessing import HABITS, guessed_order, noted_move, trust_in
from ftsim.ai._gunnery import worth_of

from ftsim.doctrine import (
    STEADY,
    Move,
    Ship,
    View,
    boxes_left,
    expected_damage,
    is_armed,
    move_of,
    odds_at,
    parameter,
    step_of,
    value,
)

SPREAD = parameter("spread", 0.15, 0, 0.6, "The weight on shots at other targets than the best")
SPILL = parameter("spill", 0.2, 0, 1, "The weight on fire that would likelier go at a friend")
FOCUS = parameter("focus", 0.3, 0, 2, "The extra weight on a target that friends will fire at")

WATCHED = 6
CELLS = 24
SECTORS = 24
_FINE = 1024
_SECTOR_BY_COSINE = (np.arccos(np.linspace(-1, 1, 2 * _FINE + 1)) * 11.9999 / np.pi).astype(np.int8)
X, Y, COURSE, SPEED, WEIGHT = range(5)


class Field(NamedTuple):
    """The nearest enemies, as one ship sees them."""

    ids: np.ndarray
    guesses: Numbers
    """By enemy and guess, likeliest first: X, Y, COURSE, SPEED and WEIGHT. A weight of 0 ends them."""
    fire: Numbers
    """By enemy, ours or theirs, cell and arc: the worth of the damage."""
    others: Numbers
    """By enemy: the worth of its fire at our other ships."""
    arcs: np.ndarray
    """By sector from the bow, round twice."""
    cell: float
    spread: float
    spill: float
    caution: float


@inner_loop
def _chart(view: View, ship: Ship, target: Ship, worth: float, cell: float, fire: Numbers) -> None:
    if ship.fire_controls == 0:
        return
    for weapon in ship.weapons:
        if is_armed(weapon):
            share = worth * (0.5 if weapon.shots > 0 else 1.0)
            for at in range(min(CELLS - 1, math.ceil(weapon.fit.reach / cell))):
                step = step_of(view.rules, (at + 0.5) * cell)
                damage = share * odds_at(weapon.odds, target.profile, step).worth
                for arc in range(fire.shape[1]):
                    fire[at, arc] += damage * (weapon.arcs >> arc & 1)


@inner_loop
def _list_guesses(view: View, enemy: Ship, rows: Numbers) -> None:
    most, total, count = 0.0, 0.0, 0
    for habit in range(HABITS):
        most = max(most, trust_in(view, habit))
    for habit in range(HABITS):
        weight = trust_in(view, habit)
        if weight < 0.2 * most:
            continue
        move, at = move_of(enemy, guessed_order(view, enemy, habit)), 0
        while at < count and (
            rows[at, COURSE] != move.course or abs(rows[at, SPEED] - move.speed) > 1
        ):
            at += 1
        if at == count:
            rows[at, X], rows[at, Y], rows[at, COURSE], rows[at, SPEED] = (
                move.x,
                move.y,
                move.course,
                move.speed,
            )
            count += 1
        rows[at, WEIGHT] += weight
        total += weight
    for at in range(count):
        rows[at, WEIGHT] /= total
        if rows[at, WEIGHT] > rows[0, WEIGHT]:
            for column in range(rows.shape[1]):
                rows[0, column], rows[at, column] = rows[at, column], rows[0, column]


@inner_loop
def guess_at(field: Field, at: int, guess: int) -> Move:
    rows = field.guesses
    x, y, course, speed = (
        rows[at, guess, X],
        rows[at, guess, Y],
        rows[at, guess, COURSE],
        rows[at, guess, SPEED],
    )
    return Move(STEADY, x, y, int(course), int(speed))


def survey(view: View, ship: Ship, caution: float) -> Field:
    ahead, arc_count = noted_move(view, ship), 2 * len(view.rules.arc_sines)
    ids = nearest_ships(view.enemies, ahead.x, ahead.y, WATCHED)
    friends = nearest_ships(view.friends, ship.x, ship.y, WATCHED)
    reach = ship.design.reach
    for at in range(len(ids)):
        reach = max(reach, view.ships[ids[at]].design.reach)
    field = Field(
        ids,
        np.zeros((len(ids), HABITS, 5)),
        np.zeros((len(ids), 2, CELLS, arc_count)),
        np.zeros(len(ids)),
        np.empty(5 * SECTORS // 2, np.int64),
        3.0 * max(1, math.ceil(reach / 3 / (CELLS - 1))),
        value(view, SPREAD),
        value(view, SPILL),
        caution,
    )
    for sector in range(len(field.arcs)):
        field.arcs[sector] = ((2 * sector + 1) * arc_count + SECTORS) // (2 * SECTORS) % arc_count
    worths = np.empty(len(friends))
    for at in range(len(friends)):
        worths[at] = worth_of(view, view.ships[friends[at]])
    own_worth, focus = worth_of(view, ship), value(view, FOCUS)
    for at in range(len(ids)):
        enemy = view.ships[ids[at]]
        _list_guesses(view, enemy, field.guesses[at])
        there, squares, coming = guess_at(field, at, 0), 0.0, 0.0
        for other in range(len(friends)):
            friend = view.ships[friends[other]]
            if friend is not ship:
                here = noted_move(view, friend)
                squares += (worths[other] * expected_damage(view, enemy, there, friend, here)) ** 2
                coming += expected_damage(view, friend, here, enemy, there)
        field.others[at], share = math.sqrt(squares), coming / boxes_left(enemy)
        worth = worth_of(view, enemy) * (1 + focus * min(share, 1.0)) / max(1.0, share / 2)
        _chart(view, ship, enemy, worth, field.cell, field.fire[at, 0])
        _chart(view, enemy, ship, own_worth, field.cell, field.fire[at, 1])
    return field


@inner_loop
def exchange(field: Field, at: int, move: Move, there: Move) -> tuple[float, float]:
    """The worth of our fire at enemy `at` if it stood there, and of its fire at us."""
    east, north = there.x - move.x, there.y - move.y
    apart = math.sqrt(east * east + north * north) + 1e-9
    cell = min(CELLS - 1, int(apart / field.cell))
    sector = int(_SECTOR_BY_COSINE[int((north / apart + 1) * _FINE + 0.5)])
    sector = sector if east >= 0 else SECTORS - 1 - sector
    ours = field.arcs[sector + SECTORS - 2 * move.course]
    theirs = field.arcs[sector + SECTORS + SECTORS // 2 - 2 * there.course]
    return field.fire[at, 0, cell, ours], field.fire[at, 1, cell, theirs]


@inner_loop
def margin(field: Field, guesses: Numbers, move: Move) -> float:
    """Fire given less fire taken. An enemy with better targets than this ship counts for less."""
    best, total, taken = 0.0, 0.0, 0.0
    for at in range(len(guesses)):
        ours, theirs = 0.0, 0.0
        for guess in range(guesses.shape[1]):
            weight = guesses[at, guess, WEIGHT]
            if weight == 0:
                break
            there = Move(
                STEADY,
                guesses[at, guess, X],
                guesses[at, guess, Y],
                int(guesses[at, guess, COURSE]),
                0,
            )
            given, got = exchange(field, at, move, there)
            ours, theirs = ours + weight * given, theirs + weight * got
        best, total, others = max(best, ours), total + ours, field.others[at]
        taken += field.spill * theirs + math.sqrt(others * others + theirs * theirs) - others
    return best + field.spread * (total - best) - field.caution * taken
