"""What one ship is after this turn, and so what a move is worth to it."""

import math
from typing import NamedTuple

import numpy as np
from ftsim.ai._danger import Numbers
from ftsim.ai._exchange import OURS, THEIRS, Field, guess_at, margin
from ftsim.ai._nerve import NERVE, OUTRANGED
from ftsim.ai._reserve import FIGHTS, FLEES, part_to_play

from ftsim.doctrine import (
    Move,
    Ship,
    View,
    boxes_left,
    can_pivot,
    coast,
    distance,
    inner_loop,
    offset,
    parameter,
    value,
)

HOLD = parameter("hold", 0.13, 0, 0.6, "The weight on being at its guns' best range")
PACE = parameter("pace", 0.058, 0, 0.6, "The weight on a speed that suits the distance to go")
BOW = parameter("bow", 0.015, 0, 0.8, "The weight on facing the target")
ASTERN = parameter("astern", 0.16, 0, 1, "The weight on being behind it")
HALT = parameter("halt", 0.05, 0, 1, "The weight on being halted, and so free to pivot")
STAND_OFF = parameter("stand-off", 0.1, 0, 1.5, "The weight on its guns, in choosing a range")
INSIDE = parameter("inside", 3.0, -6, 18, "How far inside the edge of that range band to stay")
CLOSING = parameter("closing", 0.4, 0, 1, "The share of the way to that range to cover in a turn")
CRUISE = parameter("cruise", 16.0, 0, 30, "The most by which to overhaul the target")
KITE = parameter("kite", 0.3, 0, 2, "How readily it turns away to keep a range that suits it")
GAP = parameter("gap", 9.0, -12, 36, "How far beyond the enemy's reach a ship hangs back")

_NARROW_BOW = parameter("n-bow", 0.1, 0, 1.2)
_NARROW_PACE = parameter("n-pace", 0.05, 0, 1)
"""What guns of few arcs add to those weights. Such a ship must not overshoot."""
_NIMBLE_ASTERN = parameter("n-astern", 0.0, -1, 1)
_NIMBLE_HALT = parameter("n-halt", 0.0, -1, 1)
_NIMBLE_STAND_OFF = parameter("n-stand", 0.0, -1, 1)
_NIMBLE_NERVE = parameter("n-caution", 0.0, -1, 1)
"""How far those change for a ship with much more thrust than its target."""
_SIZE_NERVE = parameter("s-caution", 0.0, -0.8, 0.8)
_RUSH_HOLD = parameter("r-hold", 0.0, 0, 4)
_RUSH_CLOSING = parameter("r-closing", 0.0, 0, 3)
"""How far those grow when the side is outranged."""
_THEIR_SHARE = parameter("floor", 0.05, 0, 0.6)
"""Of the target's broadside in the unit of all weights, so that a weak ship still steers."""
_NEAR = parameter("near", 12.0, 3, 40)
_FLEE_HOLD = parameter("f-hold", 0.3, 0, 1)
_FLEE_PACE = parameter("f-pace", 0.3, 0, 1)
_FLEE_BOW = parameter("f-bow", 0.3, 0, 1)
_FLEE_NERVE = parameter("f-caution", 1.5, 0, 4)
_USUAL_NERVE = parameter("e-caution", 0.6, 0, 2)
_USUAL_HOLD = parameter("e-hold", 0.15, 0, 0.6)
_USUAL_PACE = parameter("e-pace", 0.12, 0, 0.6)
_USUAL_BOW = parameter("e-bow", 0.15, 0, 0.8)
_USUAL_ASTERN = parameter("e-astern", 0.15, 0, 0.6)
"""What an enemy is taken to want."""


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


def _by_range(field: Field, at: int) -> tuple[Numbers, int, float]:
    """By whose and by cell, the worth of the fire through the best arc.

    Also the nearest cell in which ours is greatest, and the most that theirs is.
    """
    best, peak, theirs = np.empty((2, field.fire.shape[1])), 0, 1e-9
    for cell in range(best.shape[1]):
        for whose in (OURS, THEIRS):
            chart, most = field.charts[at, whose], 0.0
            for arc in range(field.fire.shape[2]):
                most = max(most, field.fire[chart, cell, arc])
            best[whose, cell] = field.worths[at, whose] * most
        peak = cell if best[OURS, cell] > best[OURS, peak] + 1e-9 else peak
        theirs = max(theirs, best[THEIRS, cell])
    return best, peak, theirs


@inner_loop
def _best_cell(fire: Numbers, peak: int, wariness: float) -> int:
    """The furthest in which our fire, less that share of theirs, is greatest."""
    best, most = 1, -math.inf
    for cell in range(fire.shape[1]):
        score = fire[OURS, cell] - wariness * fire[THEIRS, cell]
        if fire[OURS, cell] > 0.1 * fire[OURS, peak] and score >= most - 1e-9:
            best, most = cell, score
    return best


@inner_loop
def _narrowness(field: Field, at: int, cell: int) -> float:
    """0 for guns that bear through three arcs in four, and about 1 for one in four."""
    arcs, total, most = field.fire[field.charts[at, OURS], cell], 0.0, 1e-9
    for arc in range(len(arcs)):
        total, most = total + arcs[arc], max(most, arcs[arc])
    return max(0.0, 1.5 - 2 * total / len(arcs) / most)


@inner_loop
def _pick_quarry(view: View, ship: Ship, field: Field) -> int:
    quarry, most = 0, 0.0
    for at in range(len(field.ids)):
        apart = value(view, _NEAR) + distance(coast(ship), guess_at(field.guesses, at, 0))
        if field.worths[at, OURS] > most * apart * apart:
            quarry, most = at, field.worths[at, OURS] / (apart * apart)
    return quarry


def take_aim(view: View, ship: Ship, field: Field) -> Aim:
    part = part_to_play(view, ship, view.ships[field.ids[0]])
    quarry = _pick_quarry(view, ship, field) if part == FIGHTS else 0
    target, width = view.ships[field.ids[quarry]], 1 / field.cells_per_unit
    fire, peak, theirs = _by_range(field, quarry)
    ours = fire[OURS, peak] + 1e-9
    broadside = ours + 0.2 * field.worths[quarry, OURS] + value(view, _THEIR_SHARE) * theirs
    clear = max(12.0, target.design.reach + value(view, GAP))
    if part == FLEES:
        return Aim(
            0,
            clear,
            broadside,
            value(view, _FLEE_NERVE),
            value(view, _FLEE_HOLD),
            value(view, _FLEE_PACE),
            value(view, _FLEE_BOW),
            0.0,
            0.0,
            0.4,
            16.0,
            True,
        )

    nimble = max(-1.0, min(1.0, (ship.thrust - target.thrust) / 4))
    wariness = max(0.0, value(view, STAND_OFF) + value(view, _NIMBLE_STAND_OFF) * nimble)
    cell = _best_cell(fire, peak, wariness * ours / theirs)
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
        view.notes[NERVE]
        * math.exp(value(view, _NIMBLE_NERVE) * nimble + value(view, _SIZE_NERVE) * size),
        value(view, HOLD) * (1 + value(view, _RUSH_HOLD) * rush) * (part == FIGHTS),
        value(view, PACE) + value(view, _NARROW_PACE) * narrow,
        value(view, BOW) + value(view, _NARROW_BOW) * narrow,
        value(view, ASTERN) * (1 + value(view, _NIMBLE_ASTERN) * nimble),
        value(view, HALT) * (1 + value(view, _NIMBLE_HALT) * nimble) * can_pivot(view.rules, 0),
        value(view, CLOSING) * (1 + value(view, _RUSH_CLOSING) * rush),
        value(view, CRUISE),
        part == FIGHTS and (has_least_range or value(view, KITE) * lead > 0.2),
    )


def usual_aim(view: View, field: Field) -> Aim:
    """What a sound enemy may be taken to be after."""
    fire, peak, _ = _by_range(field, 0)
    wanted = _best_cell(fire, peak, 0.0) / field.cells_per_unit
    broadside = fire[OURS, peak] + 0.2 * field.worths[0, OURS]
    return Aim(
        0,
        wanted,
        broadside,
        value(view, _USUAL_NERVE),
        value(view, _USUAL_HOLD),
        value(view, _USUAL_PACE),
        value(view, _USUAL_BOW),
        value(view, _USUAL_ASTERN),
        0.0,
        0.4,
        14.0,
        False,
    )


@inner_loop
def worth_of_move(field: Field, guesses: Numbers, aim: Aim, move: Move, caution: float) -> float:
    """The exchange of fire, and a little for being well placed for those to come."""
    goal = guess_at(guesses, aim.quarry, 0)
    apart = max(1.0, distance(move, goal))
    behind, facing = -offset(goal, move)[0] / apart, offset(move, goal)[0] / apart
    speed = max(-aim.cruise, min(aim.cruise, aim.closing * (apart - aim.range)))
    speed += (behind if aim.flees else max(0.3 * behind, behind)) * goal.speed
    if speed < 0:
        facing, speed = (-facing, -speed) if aim.flees else (facing, 0.0)
    exchange: float = margin(field, guesses, move, caution * aim.nerve)
    return (
        exchange / aim.broadside
        + aim.bow * facing
        + aim.astern * behind * min(1.0, apart / 12)
        + aim.halt * (move.speed == 0 and apart < aim.range + 12)
        - (aim.hold * abs(apart - aim.range) + aim.pace * abs(move.speed - speed)) / 6
    )
