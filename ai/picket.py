"""Bar the exit: cover the tracks that a runner could take, and most those that friends do not.

It draws a fan of tracks from the runner to its edge, and takes the move that leaves the runner
the least chance on them, this turn and later. With no runner to stop, it holds its best range.
"""

import math
from typing import NamedTuple

import numpy as np
from ftsim.ai._danger import (
    CELLS,
    Numbers,
    cell_width,
    chart_danger,
    nearest_ships,
)
from ftsim.ai._options import (
    BOW_X,
    BOW_Y,
    COURSE_X,
    COURSE_Y,
    FACING,
    HIDDEN,
    OPTION_COLUMNS,
    SPEED,
    X,
    Y,
    arc_at,
    bearing_of,
    column,
    put_option,
)

from ftsim.doctrine import (
    EDGES,
    LANES,
    LOST,
    MANY,
    STEADY,
    Lanes,
    Order,
    Point,
    Ship,
    View,
    at_range,
    best_range,
    beyond,
    boxes_left,
    coast,
    distance,
    exposure,
    firepower,
    inner_loop,
    likely_moves,
    look_up,
    manoeuvre,
    move_after,
    move_risk,
    parameter,
    pick_target,
    put_lanes,
    should_hide,
    should_run,
    spare_thrust,
    standing,
    target_value,
    travel,
    turn_to_edge,
    value,
)

SWERVE = parameter("swerve", 0.5, 0, 1.5, "The chance of each point of swerve, against none")
DAWDLE = parameter("dawdle", 0.2, 0, 2, "The chance that a runner holds back, against full thrust")
CUNNING = parameter("cunning", 3.4, 0.1, 6, "How surely a runner will find the weakest track")
AGILITY = parameter("agility", 0.1, 0, 1, "The share of thrust counted on for closing later")
FORESIGHT = parameter("foresight", 0.02, 0.01, 1.2, "What each later turn's fire counts for")
TEAMWORK = parameter("teamwork", 1.6, 0, 2, "How far to leave a track to friends that cover it")
CLOSENESS = parameter(
    "closeness", 0.9, 0.001, 2, "The weight on being near a track, in range or not"
)

SWERVES = np.array([0, 0, 0, -1, 1, -1, 1, -2, 2, -3, 3])
BOOSTS = np.array([0, 0.5, 1, 0.3, 0.3, 1, 1, 1, 1, 1, 1])
"""Each track's first order: a turn, and the share of the spare thrust that goes on speed."""
HORIZON = 3
_WARINESS = 0.2
"""The share by which a risk of 1 to the picket counts as raising the runner's chances."""
FRIENDS = 6
CHANCE, PHASES, COVERED = range(3)


class Fan(NamedTuple):
    """A runner's tracks, as one picket sees them."""

    places: Numbers
    """By track and turn."""
    tracks: Numbers
    """For each: its CHANCE, its fire PHASES on the table, and the danger COVERED by friends."""
    table: Numbers
    """The danger from this picket's guns."""
    width: float
    agility: float
    foresight: float
    cunning: float
    closeness: float


def pick_runner(view: View, ship: Ship) -> Ship:
    """The best to stop, of those that will pass near and be out soon, or else the ship itself."""
    best, most = ship, 0.0
    if not (view.side.enemy.goal.exit & EDGES and view.table.bounded):
        return best
    for enemy in view.enemies:
        to_go = -beyond(view, enemy, enemy.side.goal.exit) / (enemy.speed + enemy.thrust + 1)
        score = target_value(view, enemy) / (12 + distance(ship, coast(enemy))) / (6 + to_go)
        if enemy.is_runner and score > most:
            best, most = enemy, score
    return best


@inner_loop
def draw_track(view: View, runner: Ship, fan: Fan, track: int) -> None:
    way_out, limit, boost = runner.side.goal.exit, runner.turn_limit, BOOSTS[track]
    move = standing(runner)
    turn = SWERVES[track] + int(turn_to_edge(way_out, move.facing, limit) / 2) * (track > 0)
    chance = (1.0 if boost == 1 else value(view, DAWDLE)) * (abs(turn) <= limit)
    for _ in range(abs(SWERVES[track])):
        chance *= value(view, SWERVE)
    for turns in range(HORIZON):
        move = move_after(move, turn, int(boost * spare_thrust(runner, turn) + 0.5))
        if beyond(view, move, EDGES) > 0:
            chance *= beyond(view, move, way_out) > 0
            break
        fan.places[track, turns, 0], fan.places[track, turns, 1] = move.x, move.y
        fan.tracks[track, PHASES] += 1
        turn, boost = turn_to_edge(way_out, move.facing, limit), 1.0 * (track > 0)
    fan.tracks[track, CHANCE] = chance


@inner_loop
def add_cover(view: View, friend: Ship, runner: Ship, fan: Fan) -> None:
    """The danger on each track from a friend that flies straight, or a little better."""
    closing = value(view, AGILITY) * friend.thrust
    share = value(view, TEAMWORK) / (1 + boxes_left(runner))
    for turns in range(HORIZON):
        there = travel(friend, 0, (turns + 1.0) * friend.speed)
        for track in range(len(fan.tracks)):
            if turns < fan.tracks[track, PHASES]:
                place = Point(fan.places[track, turns, 0], fan.places[track, turns, 1])
                apart = max(0.0, distance(there, place) - closing * (turns + 1))
                fan.tracks[track, COVERED] += share * firepower(view, friend, runner, apart)
        share *= fan.foresight


def draw_fan(view: View, ship: Ship, runner: Ship, foresight: float) -> Fan:
    table = np.zeros((2 * len(view.rules.arc_sines) + 1, CELLS))
    chart_danger(view, ship, runner, table)
    fan = Fan(
        np.empty((len(SWERVES), HORIZON, 2)),
        np.zeros((len(SWERVES), 3)),
        table,
        cell_width(ship),
        value(view, AGILITY) * ship.thrust,
        foresight,
        value(view, CUNNING),
        value(view, CLOSENESS) * (0.1 + table[-1, 1]),
    )
    for track in range(len(SWERVES)):
        draw_track(view, runner, fan, track)
    friends = nearest_ships(view.friends, ship, FRIENDS)
    for at in range(len(friends)):
        if friends[at] != ship.id:
            add_cover(view, view.ships[friends[at]], runner, fan)
    return fan


@inner_loop
def fire_now(view: View, fan: Fan, batch: Numbers, place: Point, cell: Lanes) -> Lanes:
    """The danger to a runner that ends this turn at the place."""
    east, north = place.x - column(batch, X), place.y - column(batch, Y)
    arc = arc_at(bearing_of(east, north) - column(batch, FACING) * (1 / 12), len(fan.table) - 1)
    for lane in range(LANES * view.rules.has_cover):
        batch[HIDDEN, lane] = 1 - exposure(view.rules, Point(batch[X, lane], batch[Y, lane]), place)
    return look_up(fan.table, arc * CELLS + cell) * (1 - column(batch, HIDDEN))


@inner_loop
def cells_of(apart: Lanes, fan: Fan) -> Lanes:
    return np.minimum(CELLS - 1, apart * (1 / fan.width) + 0.9999)


@inner_loop
def escapes(view: View, ship: Ship, fan: Fan, batch: Numbers) -> Lanes:
    """The runner's chances after each of these moves, added up over its tracks."""
    total, speed, best_arc = 0.0, column(batch, SPEED), fan.table[len(fan.table) - 1]
    bow_x, bow_y = column(batch, BOW_X), column(batch, BOW_Y)
    way_x = column(batch, COURSE_X if ship.is_vector else BOW_X)
    way_y = column(batch, COURSE_Y if ship.is_vector else BOW_Y)
    for track in range(len(fan.tracks)):
        chance, danger, weight = fan.tracks[track, CHANCE], fan.tracks[track, COVERED], 1.0
        for turns in range(int(fan.tracks[track, PHASES]) * (chance > 0)):
            place = Point(fan.places[track, turns, 0], fan.places[track, turns, 1])
            # Thrust takes a ship ahead more readily than aside.
            slack = fan.agility * turns * (turns + 1) / 2
            length = turns * speed + slack / 2
            east = place.x - column(batch, X) - way_x * length
            north = place.y - column(batch, Y) - way_y * length
            apart = np.sqrt(east * east + north * north)
            if turns == 0:
                fire = fire_now(view, fan, batch, place, cells_of(apart, fan))
            else:
                facing = (east * bow_x + north * bow_y) / (1 + apart) + turns * ship.turn_limit / 3
                apart = np.maximum(apart * (1 / 3), apart - slack)
                fire = look_up(best_arc, cells_of(apart, fan)) * np.minimum(1.0, 0.6 + 0.4 * facing)
            danger += weight * (fire + fan.closeness * 24 / (24 + apart))
            weight *= fan.foresight
        # About e**-danger, but never so small that more danger stops mattering.
        danger = danger * fan.cunning
        total += chance / (1 + danger + danger * danger / 2)
    return total


def bar_the_way(view: View, ship: Ship, runner: Ship, foresight: float) -> Order:
    fan, moves = (
        draw_fan(view, ship, runner, foresight),
        likely_moves(view, ship, coast(runner), 0.0, MANY),
    )
    batches, count = np.zeros((len(moves) // LANES + 1, OPTION_COLUMNS, LANES)), 0
    for move in moves:
        turn, accelerate = move.order
        # A nimble ship has so many speeds that every other one will do.
        is_between = accelerate % 2 and move.speed and abs(turn) + abs(accelerate) < ship.thrust > 4
        if ship.is_vector or not is_between:
            put_option(batches[count // LANES], count % LANES, move)
            moves[count], count = move, count + 1
    best, least, scores = STEADY, math.inf, np.empty(count + LANES)
    for first in range(0, count, LANES):
        put_lanes(scores, first, escapes(view, ship, fan, batches[first // LANES]))
    for at in range(count):
        if scores[at] < least:
            score, risk = scores[at], move_risk(view, ship, moves[at])
            score += risk if risk >= LOST else score * _WARINESS * risk * view.rules.has_hazards
            if score < least:
                best, least = moves[at].order, score
    return best


def helm(view: View, ship: Ship) -> Order:
    runner = pick_runner(view, ship)
    if runner is ship or should_run(view, ship) or should_hide(view, ship):
        target = pick_target(view, ship)
        stance = at_range(best_range(view, ship, target, 0.5) - 1.5, top_speed=6.0)
        return manoeuvre(view, ship, target, stance)
    return bar_the_way(view, ship, runner, value(view, FORESIGHT))
