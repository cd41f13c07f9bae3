"""What one ship is after this turn: a target, a range, and whether to fight or to keep away."""

import math
from typing import NamedTuple

import numpy as np
from ftsim.ai._danger import Numbers
from ftsim.ai._exchange import OURS, THEIRS, Field, guess_at, margin
from ftsim.ai._gunnery import noted_worth, strength_of
from ftsim.ai._nerve import BALANCE, NERVE, OUTRANGED, QUIET, STRENGTH

from ftsim.doctrine import (
    Kind,
    Move,
    Ship,
    View,
    boxes_left,
    can_fight,
    can_pivot,
    coast,
    distance,
    fighters_of,
    goal_weight,
    has_missiles_aboard,
    inner_loop,
    is_armed,
    offset,
    parameter,
    should_hide,
    value,
)

HOLD = parameter("hold", 0.13, 0, 0.6, "The weight on being at its guns' best range")
PACE = parameter("pace", 0.058, 0, 0.6, "The weight on a speed that suits the distance to go")
BOW = parameter("bow", 0.015, 0, 0.4, "The weight on facing the target")
ASTERN = parameter("astern", 0.16, 0, 0.6, "The weight on being behind it")
STAND_OFF = parameter(
    "stand-off", 0.1, 0, 1.5, "How far the target's guns count in choosing a range"
)
INSIDE = parameter("inside", 3.0, -6, 18, "How far inside the edge of that range band to stay")
CLOSING = parameter("closing", 0.4, 0, 1, "The share of the way to that range to cover in a turn")
CRUISE = parameter("cruise", 16.0, 0, 30, "The most by which to overhaul the target")
HALT = parameter("halt", 0.05, 0, 1, "The weight on being halted, and so free to pivot")
KITE = parameter("kite", 0.3, 0, 2, "How readily it turns away to keep a range that suits it")
NARROW_BOW = parameter("n-bow", 0.1, 0, 0.8)
NARROW_PACE = parameter("n-pace", 0.05, 0, 0.6)
NIMBLE_ASTERN = parameter("n-astern", 0.0, -1, 1)
NIMBLE_CAUTION = parameter("n-caution", 0.0, -1, 1)
NIMBLE_STAND = parameter("n-stand", 0.0, -1, 1)
NIMBLE_HALT = parameter("n-halt", 0.0, -1, 1)
SIZE_CAUTION = parameter("s-caution", 0.0, -0.8, 0.8)
RUSH_HOLD = parameter("r-hold", 0.0, 0, 4)
RUSH_CLOSING = parameter("r-closing", 0.0, 0, 3)
FLOOR = parameter("floor", 0.05, 0, 0.6)
NEAR = parameter("near", 12.0, 3, 60)
CARRIERS = parameter(
    "carriers", 0.5, 0, 3, "How readily a carrier leaves the fight to its fighters"
)
SHELTER = parameter("shelter", 0.7, 0, 3, "How readily a ship that the goal names keeps away")
EVADE = parameter("evade", 1.0, 0, 3, "How readily it keeps away, when holding out wins")
WITHDRAW = parameter("withdraw", 1.1, 0, 3, "How readily a cripple keeps away")
WAIT = parameter("wait", 0.5, 0, 3, "How readily it keeps away while its missiles fly")
GAP = parameter("gap", 9.0, -12, 36, "How far beyond the enemy's reach such a ship keeps")
FLEE_HOLD = parameter("f-hold", 0.3, 0, 1)
FLEE_PACE = parameter("f-pace", 0.3, 0, 1)
FLEE_BOW = parameter("f-bow", 0.3, 0, 1)
FLEE_CAUTION = parameter("f-caution", 1.5, 0, 4)
G_CAUTION = parameter("e-caution", 0.6, 0, 2)
G_HOLD = parameter("e-hold", 0.15, 0, 0.6)
G_PACE = parameter("e-pace", 0.12, 0, 0.6)
G_BOW = parameter("e-bow", 0.15, 0, 0.8)
G_ASTERN = parameter("e-astern", 0.15, 0, 0.6)


class Aim(NamedTuple):
    """Weights are in broadsides."""

    quarry: int
    """A place in the field."""
    range: float
    broadside: float
    nerve: float
    hold: float
    pace: float
    bow: float
    astern: float
    halt: float
    closing: float
    cruise: float
    flees: bool
    """Whether to turn tail when too close, rather than slow down and keep the guns bearing."""


def _urge_to_keep_away(view: View, ship: Ship, enemy: Ship) -> float:
    """Above 1, the ship does more for its side out of range."""
    guns, whole = 0.1, 0.1
    for weapon in ship.weapons:
        guns += weapon.fit.best_worth * (is_armed(weapon) and ship.fire_controls > 0)
        whole += weapon.fit.best_worth * (weapon.shots != 0)
    guns += 4.0 * has_missiles_aboard(view, ship)
    others = view.notes[STRENGTH] - strength_of(view, ship)
    urge, is_stalled = 0.0, view.notes[QUIET] > 5
    if len(ship.bays) and not is_stalled:
        urge = value(view, CARRIERS) * fighters_of(view, ship) / guns
    if goal_weight(ship) > 1 and not ship.side.goal.exit:
        urge = max(
            urge,
            value(view, SHELTER) * others / guns * (not is_stalled or len(view.goal.protect) > 0),
        )
    if view.goal.hold_out:
        urge = max(
            urge, value(view, EVADE) * (1 - view.notes[BALANCE] + (ship.thrust - enemy.thrust) / 8)
        )
    if guns < whole and (ship.parties or len(view.friends) > 1) and not is_stalled:
        urge = max(urge, value(view, WITHDRAW) * (1 - guns / whole))
    if (view.goal.points or view.goal.breaks_at) and len(view.friends) > 1 and not is_stalled:
        urge = max(urge, value(view, WITHDRAW) * (1.2 - boxes_left(ship) / ship.design.hull))
    if not has_missiles_aboard(view, ship):
        flying = 0
        for flight in view.friendly_flights:
            flying += flight.craft.kind == Kind.MISSILES
        if flying:
            urge = max(urge, value(view, WAIT) * 4 * flying / view.notes[STRENGTH])
    return urge


def _must_keep_away(view: View, ship: Ship) -> bool:
    """Where `should_hide` leaves nothing to weigh up."""
    is_weighed = view.goal.hold_out or len(view.goal.protect)
    return not can_fight(ship) or (not is_weighed and should_hide(view, ship))


@inner_loop
def _best_arcs(field: Field, at: int, best: Numbers) -> None:
    """Fill best[whose, cell] with the worth of the fire through the best arc."""
    for whose in (OURS, THEIRS):
        chart, worth = field.fire[field.charts[at, whose]], field.worths[at, whose]
        for cell in range(len(chart)):
            most = 0.0
            for arc in range(chart.shape[1]):
                most = max(most, chart[cell, arc])
            best[whose, cell] = worth * most


def _pick_quarry(view: View, ship: Ship, field: Field) -> int:
    quarry, most = 0, 0.0
    for at in range(len(field.ids)):
        apart = value(view, NEAR) + distance(coast(ship), guess_at(field.guesses, at, 0))
        score = noted_worth(view, view.ships[field.ids[at]]) / (apart * apart)
        if score > most:
            quarry, most = at, score
    return quarry


def take_aim(view: View, ship: Ship, field: Field) -> Aim:
    nearest, notes, fire = view.ships[field.ids[0]], view.notes, field.fire
    keeps_away = _must_keep_away(view, ship) or _urge_to_keep_away(view, ship, nearest) > 1
    quarry = 0 if keeps_away else _pick_quarry(view, ship, field)
    target = view.ships[field.ids[quarry]]
    ours, theirs, peak, by_range = 0.0, 1e-9, 0, np.empty((2, fire.shape[1]))
    _best_arcs(field, quarry, by_range)
    for cell in range(fire.shape[1]):
        if by_range[OURS, cell] > ours:
            ours, peak = by_range[OURS, cell], cell
        theirs = max(theirs, by_range[THEIRS, cell])
    broadside = ours + 0.2 * noted_worth(view, target) + value(view, FLOOR) * theirs
    if keeps_away:
        wanted = max(12.0, target.design.reach + value(view, GAP))
        hold, pace, bow = (
            value(view, FLEE_HOLD) / 6,
            value(view, FLEE_PACE) / 6,
            value(view, FLEE_BOW),
        )
        nerve = value(view, FLEE_CAUTION)
        return Aim(0, wanted, broadside, nerve, hold, pace, bow, 0.0, 0.0, 0.4, 16.0, True)
    nimble = max(-1.0, min(1.0, (ship.thrust - target.thrust) / 4))
    wary = max(0.0, value(view, STAND_OFF) + value(view, NIMBLE_STAND) * nimble) * ours / theirs
    best, most, all_round = 1, -math.inf, 0.0
    for cell in range(fire.shape[1]):
        dealt = by_range[OURS, cell]
        score = dealt - wary * by_range[THEIRS, cell]
        if dealt > 0.1 * ours and score >= most - 1e-9:
            best, most = cell, score
    for arc in range(fire.shape[2]):
        all_round += (
            field.worths[quarry, OURS] * fire[field.charts[quarry, OURS], peak, arc] / fire.shape[2]
        )
    narrow = max(0.0, 0.75 - all_round / (ours + 1e-9)) * 2
    wanted = (best + 2) / field.cells_per_unit - value(view, INSIDE)
    # Guns with a least range, or a gap that is worth keeping, call for turning away.
    near = by_range[OURS, 0]
    edge = by_range[OURS, best] / (ours + 1e-9) - by_range[THEIRS, best] / theirs
    if 2 * near < ours:
        wanted = max(wanted, (peak + 1) / field.cells_per_unit)
    flees = 2 * near < ours or value(view, KITE) * (edge + nimble / 4) > 0.2
    size = math.log(boxes_left(ship) / boxes_left(target))
    nerve = notes[NERVE] * math.exp(
        value(view, NIMBLE_CAUTION) * nimble + value(view, SIZE_CAUTION) * max(-1.5, min(1.5, size))
    )
    rush = notes[OUTRANGED]
    return Aim(
        quarry,
        wanted,
        broadside,
        nerve,
        value(view, HOLD) / 6 * (1 + value(view, RUSH_HOLD) * rush),
        (value(view, PACE) + value(view, NARROW_PACE) * narrow) / 6,
        value(view, BOW) + value(view, NARROW_BOW) * narrow + 0.3 * (2 * near < ours),
        value(view, ASTERN) * (1 + value(view, NIMBLE_ASTERN) * nimble),
        value(view, HALT) * (1 + value(view, NIMBLE_HALT) * nimble) * can_pivot(view.rules, 0),
        value(view, CLOSING) * (1 + value(view, RUSH_CLOSING) * rush),
        value(view, CRUISE),
        flees,
    )


def usual_aim(view: View, field: Field) -> Aim:
    """What a sound enemy may be taken to be after."""
    by_range = np.empty((2, field.fire.shape[1]))
    _best_arcs(field, 0, by_range)
    peak = 0
    for cell in range(by_range.shape[1]):
        peak = cell if by_range[OURS, cell] >= 0.9 * by_range[OURS, peak] else peak
    broadside = by_range[OURS, peak] + 0.2 * field.worths[0, OURS]
    return Aim(
        0,
        peak / field.cells_per_unit,
        broadside,
        value(view, G_CAUTION),
        value(view, G_HOLD) / 6,
        value(view, G_PACE) / 6,
        value(view, G_BOW),
        value(view, G_ASTERN),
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
        - aim.hold * abs(apart - aim.range)
        - aim.pace * abs(move.speed - speed)
    )
