"""What one ship is after this turn, and so what a move is worth to it."""

import math
from typing import NamedTuple

import numpy as np
from ftsim.ai._charts import MOST_CELLS
from ftsim.ai._danger import Numbers
from ftsim.ai._exchange import OURS, THEIRS, Field, guess_at, margin
from ftsim.ai._nerve import NERVE, OUTRANGED
from ftsim.ai._options import BOW_X, BOW_Y, COURSE_X, COURSE_Y, SPEED, X, Y, column
from ftsim.ai._reserve import FIGHTS, FLEES, part_to_play

from ftsim.doctrine import (
    LANES,
    Lanes,
    Located,
    Move,
    Pad,
    Ship,
    View,
    ahead_on_course,
    bow_of,
    boxes_left,
    can_fight,
    can_pivot,
    carve,
    coast,
    distance,
    flight_of,
    inner_loop,
    lanes_at,
    parameter,
    put_lanes,
    value,
)

HOLD = parameter("hold", 0.22, 0, 0.6, "The weight on being at its guns' best range")
PACE = parameter("pace", 0.14, 0, 0.6, "The weight on a speed that suits the distance to go")
BOW = parameter("bow", 0.25, 0, 0.8, "The weight on facing the target")
ASTERN = parameter("astern", 0.46, 0, 1, "The weight on being behind it")
HALT = parameter("halt", 0.17, 0, 1, "The weight on being halted, and so free to pivot")
STAND_OFF = parameter("stand-off", 0.35, 0, 1.5, "The weight on its guns, in choosing a range")
INSIDE = parameter("inside", 8.2, -6, 18, "How far inside the edge of that range band to stay")
CLOSING = parameter("closing", 0.29, 0, 1, "The share of the way to that range to cover in a turn")
CRUISE = parameter("cruise", 19.0, 0, 30, "The most by which to overhaul the target")
KITE = parameter("kite", 0.05, 0, 2, "How readily it turns away to keep a range that suits it")
GAP = parameter("gap", 32.0, -12, 36, "How far beyond the enemy's reach a ship hangs back")

_NARROW_BOW, _NARROW_PACE = 0.58, 0.45
"""What guns of few arcs add to those weights. Such a ship must not overshoot."""
_NIMBLE_ASTERN, _NIMBLE_HALT, _NIMBLE_STAND_OFF, _NIMBLE_NERVE = 0.71, -0.41, -0.74, 0.24
"""How those change for a ship with much more thrust than its target."""
_SIZE_NERVE = 0.22
"""How its caution grows with its size against the target's."""
_RUSH_HOLD, _RUSH_CLOSING = 1.7, 1.8
"""How those grow when the side is outranged."""
_THEIR_SHARE = 0.093
"""Of the target's broadside in the unit of all weights, so that a weak ship still steers."""
_NEAR = 8.9
"""Targets within about this range count as equally near."""
_ROUNDING = 1e-5
"""The share by which equal cells of a chart may differ."""
_FLEEING = 2.4, 0.78, 0.48, 0.05, 0.0, 0.0, 0.4, 16.0
_USUAL = 0.42, 0.15, 0.095, 0.34, 0.27, 0.0, 0.4, 14.0
"""From `nerve` to `cruise` of an Aim: for a ship that flees, and as taken for an enemy."""


class Aim(NamedTuple):
    """Weights are in broadsides. Those on range and speed are for each 6 units."""

    quarry: int
    """A place in the field."""
    range: float
    broadside: float
    nerve: float
    """What it multiplies its caution by."""
    hold: float
    pace: float
    bow: float
    astern: float
    halt: float
    closing: float
    cruise: float
    flees: bool
    """Whether to turn tail when too close, rather than slow down and keep the guns bearing."""
    is_vector: bool


@inner_loop
def _by_range(field: Field, at: int, best: Numbers) -> tuple[int, float]:
    """Fill in, by whose and by cell, the worth of the fire through the best arc.

    Gives the nearest cell in which ours is greatest, and the most that theirs is.
    """
    for whose in range(2):
        chart = field.fire[field.charts[at, whose]]
        for cell in range(0, field.cells, LANES):
            most = 0.0
            for arc in range(len(chart)):
                most = np.maximum(most, lanes_at(chart[arc], cell))
            put_lanes(best[whose], cell, most * field.worths[at, whose])
    peak, ours, theirs = 0, -1.0, 1e-9
    for cell in range(field.cells):
        peak = cell if best[OURS, cell] > ours * (1 + _ROUNDING) else peak
        ours, theirs = max(ours, best[OURS, cell]), max(theirs, best[THEIRS, cell])
    return peak, theirs


@inner_loop
def _best_cell(fire: Numbers, cells: int, peak: int, wariness: float) -> int:
    """The furthest in which our fire, less that share of theirs, is greatest."""
    best, most = 1, -math.inf
    for cell in range(cells):
        score = fire[OURS, cell] - wariness * fire[THEIRS, cell]
        if (
            fire[OURS, cell] > 0.1 * fire[OURS, peak]
            and score >= most - _ROUNDING * fire[OURS, peak]
        ):
            best, most = cell, score
    return best


@inner_loop
def _narrowness(field: Field, at: int, cell: int) -> float:
    """0 for guns that bear through three arcs in four, and about 1 for one in four."""
    chart, total, most = field.fire[field.charts[at, OURS]], 0.0, 1e-9
    for arc in range(len(chart)):
        damage = np.float64(chart[arc, cell])
        total, most = total + damage, max(most, damage)
    return max(0.0, 1.5 - 2 * total / len(chart) / most)


@inner_loop
def _pick_quarry(ship: Ship, field: Field) -> int:
    quarry, most = 0, 0.0
    for at in range(len(field.ids)):
        apart = _NEAR + distance(coast(ship), guess_at(field.guesses, at, 0))
        if field.worths[at, OURS] > most * apart * apart:
            quarry, most = at, field.worths[at, OURS] / (apart * apart)
    return quarry


def _gap(view: View, ship: Ship) -> float:
    """A carrier with no guns never closes to fight, so it must wait near enough to launch."""
    if len(ship.bays) == 0 or can_fight(ship):
        return value(view, GAP)
    return min(value(view, GAP), 1.4 * flight_of(view, ship.bays[0].flight).craft.move)


@inner_loop
def take_aim(view: View, ship: Ship, field: Field, pad: Pad) -> Aim:
    part = part_to_play(view, ship, view.ships[field.ids[0]])
    quarry = _pick_quarry(ship, field) if part == FIGHTS else 0
    target, width = view.ships[field.ids[quarry]], 1 / field.cells_per_unit
    fire = carve(pad, (2, MOST_CELLS), np.float64)
    peak, theirs = _by_range(field, quarry, fire)
    ours = fire[OURS, peak] + 1e-9
    broadside = ours + 0.2 * field.worths[quarry, OURS] + _THEIR_SHARE * theirs
    clear = max(12.0, target.design.reach + _gap(view, ship))
    if part == FLEES:
        return Aim(0, clear, broadside, *_FLEEING, True, ship.is_vector)

    nimble = max(-1.0, min(1.0, (ship.thrust - target.thrust) / 4))
    wariness = max(0.0, value(view, STAND_OFF) + _NIMBLE_STAND_OFF * nimble)
    cell = _best_cell(fire, field.cells, peak, wariness * ours / theirs)
    wanted = (cell + 2) * width - value(view, INSIDE)
    has_least_range = 2 * fire[OURS, 0] < fire[OURS, peak]
    if has_least_range:
        wanted = max(wanted, (peak + 1) * width)
    lead = fire[OURS, cell] / ours - fire[THEIRS, cell] / theirs + nimble / 4
    size = max(-1.5, min(1.5, math.log(boxes_left(ship) / boxes_left(target))))
    narrow, rush = _narrowness(field, quarry, peak), view.notes[OUTRANGED]
    return Aim(
        quarry,
        wanted if part == FIGHTS else clear,
        broadside,
        view.notes[NERVE] * math.exp(_NIMBLE_NERVE * nimble + _SIZE_NERVE * size),
        value(view, HOLD) * (1 + _RUSH_HOLD * rush) * (part == FIGHTS),
        value(view, PACE) + _NARROW_PACE * narrow,
        value(view, BOW) + _NARROW_BOW * narrow,
        value(view, ASTERN) * (1 + _NIMBLE_ASTERN * nimble),
        value(view, HALT) * (1 + _NIMBLE_HALT * nimble) * can_pivot(view.rules, 0),
        value(view, CLOSING) * (1 + _RUSH_CLOSING * rush),
        value(view, CRUISE),
        part == FIGHTS and (has_least_range or value(view, KITE) * lead > 0.2),
        ship.is_vector,
    )


@inner_loop
def usual_aim(ship: Ship, field: Field, pad: Pad) -> Aim:
    """What a sound enemy may be taken to be after."""
    fire = carve(pad, (2, MOST_CELLS), np.float64)
    peak, _ = _by_range(field, 0, fire)
    wanted = _best_cell(fire, field.cells, peak, 0.0) / field.cells_per_unit
    broadside = fire[OURS, peak] + 0.2 * field.worths[0, OURS]
    return Aim(0, wanted, broadside, *_USUAL, False, ship.is_vector)


@inner_loop
def _speed_at(aim: Aim, apart: Lanes, opening: Lanes, goal: Move) -> Lanes:
    speed = np.maximum(-aim.cruise, np.minimum(aim.cruise, aim.closing * (apart - aim.range)))
    return speed + np.maximum((1.0 if aim.flees else 0.3) * opening, opening) * goal.speed


@inner_loop
def speed_for(aim: Aim, place: Located, goal: Move) -> float:
    """Towards the quarry. Below 0, the range can be held only by going away."""
    apart = max(1.0, distance(place, goal))
    speed: float = _speed_at(aim, apart, -ahead_on_course(goal, place) / apart, goal)
    return speed


@inner_loop
def worth_of_moves(
    field: Field, guesses: Numbers, aim: Aim, batch: Numbers, caution: float
) -> Lanes:
    """The exchange of fire, and a little for being well placed for those to come."""
    goal, own_speed = guess_at(guesses, aim.quarry, 0), column(batch, SPEED)
    east, north = goal.x - column(batch, X), goal.y - column(batch, Y)
    apart = np.maximum(1.0, np.sqrt(east * east + north * north))
    east, north = east / apart, north / apart
    bow_x, bow_y = bow_of(goal)
    behind = east * bow_x + north * bow_y
    facing = east * column(batch, BOW_X) + north * column(batch, BOW_Y)
    if aim.is_vector:
        speed = _speed_at(aim, apart, east * goal.course_x + north * goal.course_y, goal)
        across = east * speed - column(batch, COURSE_X) * own_speed
        up = north * speed - column(batch, COURSE_Y) * own_speed
        error = np.sqrt(across * across + up * up)
    else:
        speed = _speed_at(aim, apart, behind, goal)
        if aim.flees:
            facing, speed = facing * np.copysign(1.0, speed), abs(speed)
        error = abs(own_speed - np.maximum(0.0, speed))
    return (
        margin(field, guesses, batch, caution * aim.nerve) / aim.broadside
        + aim.bow * facing
        + aim.astern * behind * np.minimum(1.0, apart * (1 / 12))
        + aim.halt * (own_speed < 1) * (apart < aim.range + 12)
        - (aim.hold * abs(apart - aim.range) + aim.pace * error) * (1 / 6)
    )
