"""Bar the exit: cover the tracks that a runner could take, and most those that friends do not.

It draws a fan of tracks from the runner to its edge, and takes the move that leaves the runner
the least chance on them, this turn and later. With no runner to stop, it holds its best range.
"""

import math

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
    Move,
    Order,
    Point,
    Ship,
    View,
    at_range,
    best_range,
    beyond,
    boxes_left,
    can_fight,
    coast,
    distance,
    edge_risk,
    firepower,
    legal_moves,
    manoeuvre,
    move_after,
    offset,
    parameter,
    pick_target,
    sight,
    target_value,
    travel,
    turn_to_edge,
    value,
)

BOOST = parameter("boost", 0.8, 0, 1, "The share of its thrust that a runner will spend on speed")
SWERVE = parameter("swerve", 0.7, 0, 1.5, "The chance of each point of swerve, against none")
CUNNING = parameter("cunning", 1.0, 0.1, 4, "How surely a runner will find the weakest track")
AGILITY = parameter("agility", 0.4, 0, 1, "The share of thrust counted on for closing later")
FORESIGHT = parameter("foresight", 0.85, 0.2, 1.2, "What each later turn's fire counts for")
TEAMWORK = parameter("teamwork", 1.0, 0, 2, "How far to leave a track to friends that cover it")
CLOSENESS = parameter(
    "closeness", 0.1, 0.001, 1, "The weight on nearness to a track, in range or not"
)

SWERVES = (0, 0, -1, 1, -2, 2)
"""Each track's first turn. The first track coasts, and the others gain speed."""
HORIZON = 5
FRIENDS = 5


def pick_runner(view: View, ship: Ship) -> Ship:
    """The best enemy to stop, of those that will pass near, and the sooner out the better."""
    best, most = view.enemies[0], 0.0
    for enemy in view.enemies:
        to_go = -beyond(view, enemy, enemy.side.goal.exit) / (enemy.speed + enemy.thrust + 1)
        score = target_value(view, enemy) / (12 + distance(ship, coast(enemy))) / (6 + to_go)
        if score > most:
            best, most = enemy, score
    return best


def draw_tracks(view: View, runner: Ship) -> tuple[Numbers, Numbers]:
    """Places by track and turn; and by track, its chance and its fire phases on the table."""
    places, tracks = np.empty((len(SWERVES), HORIZON, 2)), np.zeros((len(SWERVES), 2))
    way_out, limit = runner.side.goal.exit, runner.turn_limit
    for track, swerve in enumerate(SWERVES):
        move = Move(Order(0, 0), runner.x, runner.y, runner.course, runner.speed)
        turn = swerve + turn_to_edge(way_out, move.course, limit) // 2 * (track > 0)
        tracks[track, 0] = value(view, SWERVE) ** abs(swerve) * (abs(turn) <= limit)
        for turns in range(HORIZON):
            boost = value(view, BOOST) * (runner.thrust - abs(turn)) * (track > 0)
            move = move_after(move, turn, int(boost + 0.5))
            if beyond(view, move, EDGES) > 0:
                tracks[track, 0] *= beyond(view, move, way_out) > 0
                break
            places[track, turns, 0], places[track, turns, 1] = move.x, move.y
            tracks[track, 1] += 1
            turn = turn_to_edge(way_out, move.course, limit)
    return places, tracks


def cover_by_friends(view: View, ship: Ship, runner: Ship, places: Numbers, phases: int) -> float:
    """The danger on one track from the nearest friends, if they fly straight."""
    total = 0.0
    for friend_id in nearest_ships(view.friends, ship.x, ship.y, FRIENDS + 1):
        friend = view.ships[friend_id]
        for turns in range(phases * (friend is not ship)):
            there = travel(friend, 0, (turns + 1.0) * friend.speed)
            apart = distance(there, Point(places[turns, 0], places[turns, 1]))
            closing = value(view, AGILITY) * friend.thrust * (turns + 1)
            total += firepower(view, friend, runner, max(0.0, apart - closing))
    return total / (1 + boxes_left(runner))


def survival(danger: float) -> float:
    """About e**-danger, but never so small that more danger stops mattering."""
    return 1 / (1 + danger + danger * danger / 2)


def helm(view: View, ship: Ship) -> Order:
    has_runners = view.side.enemy.goal.exit & EDGES and view.table.bounded and len(view.enemies)
    if not (has_runners and can_fight(ship)) or view.goal.exit:
        target = pick_target(view, ship)
        stance = at_range(best_range(view, ship, target, 0.5) - 3, top_speed=6.0)
        return manoeuvre(view, ship, target, stance, False)
    runner, width = pick_runner(view, ship), cell_width(ship)
    places, tracks = draw_tracks(view, runner)
    table = np.zeros((2 * len(view.rules.arc_sines) + 1, CELLS))
    chart_danger(view, ship, runner, table)
    covered = np.empty(len(tracks))
    for track in range(len(tracks)):
        phases = int(tracks[track, 1])
        covered[track] = value(view, TEAMWORK) * cover_by_friends(
            view, ship, runner, places[track], phases
        )
    agility, foresight = value(view, AGILITY) * ship.thrust, value(view, FORESIGHT)
    cunning, closeness = value(view, CUNNING), value(view, CLOSENESS) * table[-1].max()

    best, least = Order(0, 0), math.inf
    for move in legal_moves(view, ship):
        if (
            move.order.accelerate % 2
            and abs(move.order.turn) + abs(move.order.accelerate) < ship.thrust > 4
        ):
            continue
        escapes = 0.0
        for track in range(len(tracks)):
            danger, weight = covered[track], 1.0
            for turns in range(int(tracks[track, 1]) * (tracks[track, 0] > 0)):
                place = Point(places[track, turns, 0], places[track, turns, 1])
                if turns == 0:
                    line = sight(view.rules, move, place)
                    apart = line.distance
                    fire = table[arc_of(line.arcs), cell_of(apart, width)]
                else:
                    # Thrust takes a ship ahead more readily than aside.
                    slack = agility * turns * (turns + 1) / 2
                    there = travel(move, 0, turns * move.speed + slack / 2)
                    apart = distance(there, place)
                    facing = offset(there, place)[0] / (1 + apart) + turns * ship.turn_limit / 3
                    apart = max(apart / 3, apart - slack)
                    fire = table[-1, cell_of(apart, width)] * min(1.0, 0.6 + 0.4 * facing)
                danger += weight * (fire + closeness * 24 / (24 + apart))
                weight *= foresight
            escapes += tracks[track, 0] * survival(cunning * danger)
        if escapes < least:
            risk = edge_risk(view, ship, move)
            escapes *= 1 + (risk if risk >= 1 else 0.0)
            if escapes < least:
                best, least = move.order, escapes
    return best
