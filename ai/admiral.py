"""The strongest all-rounder: guess the enemy's orders, and look two turns ahead at fire both ways.

Each ship weighs the fire that it would give and take after each move, over the orders that the
enemy has shown itself likely to write. Its few best moves are then judged by the best move that
could follow. Ships choose in turn, so each allows for where its friends have been ordered to.
"""

import math

import numpy as np
from ftsim.ai._danger import inner_loop
from ftsim.ai._exchange import COURSE, WEIGHT, Field, X, Y, guess_at, margin, survey
from ftsim.ai._guessing import guess_orders, note_move, noted_move
from ftsim.ai._gunnery import strength_of, worth_of

from ftsim.ai import _gunnery
from ftsim.doctrine import (
    Move,
    Order,
    Point,
    Ship,
    View,
    at_range,
    bearing,
    best_range,
    chance,
    distance,
    edge_risk,
    firepower,
    manoeuvre,
    move_after,
    move_of,
    offset,
    parameter,
    repair_by_worth,
    should_hide,
    should_run,
    speed_to_hold,
    value,
)

CAUTION = parameter("caution", 0.8, 0, 2.5, "The weight on fire taken, against 1 on fire given")
ODDS = parameter("odds", 0.3, -1, 1, "How far it grows bolder when it is the stronger")
PATIENCE = parameter(
    "patience", 0.15, 0, 0.6, "The caution that it loses with each turn of no damage"
)
FORESIGHT = parameter("foresight", 0.6, 0, 1.5, "What the second turn's fire counts for")
LATER_CAUTION = parameter("later-caution", 0.8, 0, 2, "The weight on fire taken in the second turn")
RANGE_CAUTION = parameter(
    "range-caution", 0.5, 0, 1, "How far a target's guns count in choosing a range"
)
HOLD = parameter("hold", 0.08, 0, 0.4, "The weight on being at that range")
PACE = parameter("pace", 0.1, 0, 0.6, "The weight on a speed that can hold it")
TOP_SPEED = parameter("top-speed", 10.0, 2, 24, "The most by which to overhaul a target")
BOW = parameter("bow", 0.1, 0, 0.6, "The weight on facing the target")
ASTERN = parameter("astern", 0.05, -0.1, 0.5, "The weight on being behind it")
TOGETHER = parameter("together", 0.03, 0, 0.3, "The weight on keeping with the fleet")
EDGE = parameter("edge", 0.5, 0, 3, "The weight on a drive hit carrying the ship off the table")
DITHER = parameter("dither", 0.01, 0, 0.2, "Moves this close in worth are chosen between by lot")

SHORTLIST = 6
BALANCE, DAMAGE, QUIET, MIDDLE_X, MIDDLE_Y = range(8, 13)
"""In view.notes. QUIET counts the turns since a ship was last damaged."""


def plan(view: View) -> None:
    guess_orders(view)
    notes, ours, theirs, damage, x, y = view.notes, 1e-9, 1e-9, 0, 0.0, 0.0
    for ship in view.ships:
        damage += ship.damage
        might = strength_of(view, ship) * ship.in_play
        if ship.side is view.side:
            ahead = noted_move(view, ship)
            ours, x, y = ours + might, x + might * ahead.x, y + might * ahead.y
        else:
            theirs += might
    notes[QUIET] = notes[QUIET] + 1 if damage == notes[DAMAGE] else 0.0
    notes[BALANCE], notes[DAMAGE] = (ours - theirs) / (ours + theirs), damage
    notes[MIDDLE_X], notes[MIDDLE_Y] = x / ours, y / ours


def pick_quarry(view: View, ship: Ship, field: Field) -> int:
    best, most = 0, 0.0
    for at in range(len(field.ids)):
        apart = distance(noted_move(view, ship), guess_at(field, at, 0))
        score = worth_of(view, view.ships[field.ids[at]]) / (12 + apart) ** 2
        if score > most:
            best, most = at, score
    return best


@inner_loop
def best_follow_up(view: View, ship: Ship, field: Field, move: Move, quarry: int, later) -> float:
    """The best margin a turn after this move, if every enemy turns on this ship."""
    for at in range(len(field.ids)):
        there, limit = guess_at(field, at, 0), view.ships[field.ids[at]].turn_limit
        limit = 6 if there.speed == 0 and view.rules.halted_pivot else limit
        there = move_after(there, max(-limit, min(limit, bearing(there, move))), 0)
        later[at, 0, X], later[at, 0, Y] = there.x, there.y
        later[at, 0, COURSE], later[at, 0, WEIGHT] = there.course, 1.0
    limit, most = min(ship.turn_limit, 4), -math.inf
    inward = bearing(move, Point(later[quarry, 0, X], later[quarry, 0, Y]))
    if move.speed == 0 and view.rules.halted_pivot:
        most = margin(field, later, move_after(move, inward, 0))
    for turn in (-limit, max(1 - limit, min(limit - 1, inward)) * (limit > 0), limit):
        spare = ship.thrust - abs(turn)
        for accelerate in (-spare, 0, spare):
            most = max(most, margin(field, later, move_after(move, turn, accelerate)))
    return most


def helm(view: View, ship: Ship) -> Order:
    if len(view.enemies) == 0 or should_run(view, ship) or should_hide(view, ship):
        return manoeuvre(view, ship, view.side.enemy.ships[0], at_range(24.0), False)
    notes = view.notes
    boldness = value(view, ODDS) * notes[BALANCE] + value(view, PATIENCE) * max(
        0.0, notes[QUIET] - 2
    )
    nerve = max(0.2, 1 - boldness)
    field = survey(view, ship, value(view, CAUTION) * nerve)
    quarry = pick_quarry(view, ship, field)
    target, goal = view.ships[field.ids[quarry]], guess_at(field, quarry, 0)
    wanted = best_range(view, ship, target, value(view, RANGE_CAUTION)) - 3
    stance = at_range(wanted, top_speed=value(view, TOP_SPEED))
    broadside = worth_of(view, target) * (0.2 + firepower(view, ship, target, 3.0))
    hold, pace, bow = value(view, HOLD) / 6, value(view, PACE) / 6, value(view, BOW)
    astern, together = value(view, ASTERN), value(view, TOGETHER) / 6
    dither, edge = value(view, DITHER), value(view, EDGE)
    middle = Point(notes[MIDDLE_X], notes[MIDDLE_Y])

    scores, orders = np.full(SHORTLIST + 1, -math.inf), np.zeros((SHORTLIST + 1, 2), np.int64)
    pivots = ship.speed == 0 and view.rules.halted_pivot
    widest = 6 if pivots else min(6, ship.turn_limit)
    for turn in range(-widest, widest + 1):
        spare = ship.thrust - abs(turn) if abs(turn) <= ship.turn_limit else 0
        slowest = -min(spare, ship.speed)
        stride = 1 + (spare - slowest) // 6
        for step in range(slowest, spare + stride, stride):
            move = move_of(ship, Order(turn, min(step, spare)))
            apart = max(1.0, distance(move, goal))
            speed = speed_to_hold(Point(move.x, move.y), goal, stance)
            score = margin(field, field.guesses, move) / broadside + (
                bow * offset(move, goal)[0] / apart
                - astern * offset(goal, move)[0] / max(apart, 12.0)
                - hold * abs(apart - wanted)
                - pace * abs(move.speed - speed)
                - together * distance(move, middle)
            )
            if score > scores[SHORTLIST - 1]:
                risk = edge_risk(view, ship, move)
                score -= risk * (edge if risk < 1 else 1.0)
                at = SHORTLIST
                while at and scores[at - 1] < score:
                    scores[at], orders[at, 0], orders[at, 1] = (
                        scores[at - 1],
                        orders[at - 1, 0],
                        orders[at - 1, 1],
                    )
                    at -= 1
                scores[at], orders[at, 0], orders[at, 1] = score, turn, move.order.accelerate

    field = Field(
        field.ids,
        field.guesses,
        field.fire,
        field.others,
        field.arcs,
        field.cell,
        field.spread,
        field.spill,
        value(view, LATER_CAUTION) * nerve,
    )
    best, most, foresight = noted_move(view, ship), -math.inf, value(view, FORESIGHT)
    later = np.empty((len(field.ids), 1, 5))
    for at in range(SHORTLIST):
        if scores[at] > scores[0] - foresight:
            move = move_of(ship, Order(orders[at, 0], orders[at, 1]))
            score = scores[at] + dither * chance(view)
            score += foresight * best_follow_up(view, ship, field, move, quarry, later) / broadside
            if score > most:
                best, most = move, score
    note_move(view, ship, best)
    return best.order


urgency = _gunnery.urgency
fire = _gunnery.fire
repair = repair_by_worth
