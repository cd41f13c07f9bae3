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
    arc_of,
    cell_of,
    cell_width,
    chart_danger,
    nearest_ships,
)

from ftsim.doctrine import (
    EDGES,
    LOST,
    MANY,
    STEADY,
    Move,
    Order,
    Point,
    Position,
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
    heading_of,
    inner_loop,
    likely_moves,
    manoeuvre,
    move_after,
    move_risk,
    offset,
    parameter,
    pick_target,
    should_hide,
    should_run,
    sight,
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
def escapes(view: View, ship: Ship, fan: Fan, move: Move, bound: float) -> float:
    """The runner's chances after this move, added up over its tracks until they pass `bound`."""
    total, table, (east, north) = 0.0, fan.table, heading_of(move)
    for track in range(len(fan.tracks)):
        chance, danger, weight = fan.tracks[track, CHANCE], fan.tracks[track, COVERED], 1.0
        for turns in range(int(fan.tracks[track, PHASES]) * (chance > 0)):
            place = Point(fan.places[track, turns, 0], fan.places[track, turns, 1])
            # Thrust takes a ship ahead more readily than aside.
            slack = fan.agility * turns * (turns + 1) / 2
            length = turns * move.speed + slack / 2
            there = Position(move.x + east * length, move.y + north * length, move.facing)
            apart = distance(there, place)
            if turns == 0:
                fire, cell = 0.0, cell_of(apart, fan.width)
                if table[-1, cell] > 0:
                    fire = table[arc_of(sight(view.rules, there, place).arcs), cell]
                    fire *= exposure(view.rules, there, place)
            else:
                facing = offset(there, place)[0] / (1 + apart) + turns * ship.turn_limit / 3
                apart = max(apart / 3, apart - slack)
                fire = table[-1, cell_of(apart, fan.width)] * min(1.0, 0.6 + 0.4 * facing)
            danger += weight * (fire + fan.closeness * 24 / (24 + apart))
            weight *= fan.foresight
        # About e**-danger, but never so small that more danger stops mattering.
        danger *= fan.cunning
        total += chance / (1 + danger + danger * danger / 2)
        if total >= bound:
            break
    return total


def bar_the_way(view: View, ship: Ship, runner: Ship, foresight: float) -> Order:
    fan = draw_fan(view, ship, runner, foresight)
    best, least = STEADY, math.inf
    for move in likely_moves(view, ship, coast(runner), 0.0, MANY):
        turn, accelerate = move.order
        # A nimble ship has so many speeds that every other one will do.
        is_between = accelerate % 2 and move.speed and abs(turn) + abs(accelerate) < ship.thrust > 4
        if is_between and not ship.is_vector:
            continue
        score = escapes(view, ship, fan, move, least)
        if score < least:
            risk = move_risk(view, ship, move)
            score += risk if risk >= LOST else score * _WARINESS * risk * view.rules.has_hazards
            if score < least:
                best, least = move.order, score
    return best


def helm(view: View, ship: Ship) -> Order:
    runner = pick_runner(view, ship)
    if runner is ship or should_run(view, ship) or should_hide(view, ship):
        target = pick_target(view, ship)
        stance = at_range(best_range(view, ship, target, 0.5) - 1.5, top_speed=6.0)
        return manoeuvre(view, ship, target, stance)
    return bar_the_way(view, ship, runner, value(view, FORESIGHT))
