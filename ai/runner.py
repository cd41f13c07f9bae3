"""Run for the exit by the track whose fire phases fall where the enemy's guns are weakest.

It tries each order for this turn and a spread of orders for the next, then a dash to the edge,
and adds up the danger at the end of every move. With no exit to make for, it fights fast passes.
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
    danger_of,
    nearest_ships,
)

from ftsim.doctrine import (
    BY_FTL,
    EDGES,
    EPSILON,
    MANY,
    Flight,
    Kind,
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
    chance,
    coast,
    distance,
    exposure,
    flight_of,
    hazards_of,
    inner_loop,
    is_armed,
    likely_moves,
    manoeuvre,
    move_after,
    odds_at,
    overspeed,
    parameter,
    pick_target,
    should_run,
    sight,
    spare_thrust,
    standing,
    swerve,
    travel,
    turn_to_edge,
    value,
)

HASTE = parameter("haste", 0.07, 0.001, 0.5, "The danger worth running to get out a turn sooner")
PURSUIT = parameter("pursuit", 0.8, 0, 2, "The share of its thrust that an enemy will close with")
TRUST = parameter("trust", 0.6, 0, 1, "The belief at first that an enemy will hold its course")
FORESIGHT = parameter("foresight", 0.85, 0.5, 1.2, "What each later turn's danger counts for")
FLIGHTS = parameter("flights", 0.5, 0, 2, "The weight on danger from fighters and missiles")
JINK = parameter("jink", 0.5, 0, 1, "The share of a missile's danger that a swerve avoids")
DITHER = parameter("dither", 0.01, 0, 0.3, "Tracks this close in danger are chosen between by lot")
TOP_SPEED = parameter("top-speed", 200, 1, 200, "It does not accelerate past this speed")

WATCHED = 8
HORIZON = 14
SHORTLIST = 20
NEAR_MISS = 1.5
"""A move that costs this much more than the best, with a plain dash, gets no closer look."""
WRECK = 20.0
"""The cost of being sure to hit a rock, or to reach the exit too fast."""
LATE = 3.0
"""The cost of each turn by which a track misses the turn limit."""
COURSE, SPEED, CALM = 9, 10, 11
"""Notes on an enemy: its last course and speed, and the turns for which it has kept them.

They follow those of `admiral`, which runs a blockade with this code.
"""
X, Y, STEP_X, STEP_Y, FACING, CLOSING, BELIEF, SCALE = range(8)
"""Columns for a ship. It covers a STEP each turn if it coasts, which it does with this BELIEF."""
MOVE, REACH, TURNS_LEFT, DANGER, AVOIDED = range(2, 7)
"""Columns for a flight, after X and Y. AVOIDED is the share of its danger that a swerve avoids."""


class Gauntlet(NamedTuple):
    """The enemy, as one runner sees it."""

    ships: Numbers
    tables: Numbers
    flights: Numbers
    expected: Point
    """Where the enemy would aim a missile."""
    haste: float
    foresight: float
    top_speed: int


def plan(view: View) -> None:
    for enemy in view.enemies:
        notes = view.notes_on[enemy.id]
        if notes[COURSE]:
            is_calm = notes[COURSE] == enemy.facing and notes[SPEED] == enemy.speed
            notes[CALM] = notes[CALM] + 1 if is_calm else -1.0
        notes[COURSE], notes[SPEED] = enemy.facing, enemy.speed


def chart_flight(view: View, ship: Ship, flight: Flight, base: Point, row: Numbers) -> None:
    craft = flight.craft
    danger = flight.size * danger_of(odds_at(flight.odds, ship.profile, 0), boxes_left(ship))
    moves_blind = craft.kind != Kind.FIGHTERS or view.rules.second_move > 0
    row[X], row[Y] = base
    row[MOVE], row[REACH], row[TURNS_LEFT] = craft.move, craft.reach, flight.endurance
    row[DANGER], row[AVOIDED] = danger * value(view, FLIGHTS), value(view, JINK) * moves_blind


def chart_flights(view: View, ship: Ship) -> Numbers:
    """Those in flight, and then those still aboard."""
    rows, count = np.empty((3 * WATCHED, 7)), 0
    for flight in view.side.enemy.flights:
        base = Point(flight.x, flight.y)
        if not flight.in_play:
            if flight.carrier < 0 or not view.ships[flight.carrier].in_play:
                continue
            carrier = view.ships[flight.carrier]
            system, base = carrier.systems[flight.bay], Point(carrier.x, carrier.y)
            if not is_armed(system) or flight_of(view, system.flight) is not flight:
                continue
        if count < len(rows) and flight.size and not flight.homing:
            chart_flight(view, ship, flight, base, rows[count])
            count += 1
    return rows[:count]


def survey(view: View, ship: Ship, foresight: float) -> Gauntlet:
    ahead = coast(ship)
    ids = nearest_ships(view.enemies, ahead, WATCHED)
    ships = np.empty((len(ids), 8))
    tables = np.zeros((len(ids), 2 * len(view.rules.arc_sines) + 1, CELLS))
    for at in range(len(ids)):
        enemy, row = view.ships[ids[at]], ships[at]
        calm, trust, step = view.notes_on[enemy.id][CALM], value(view, TRUST), coast(enemy)
        row[X], row[Y], row[FACING] = enemy.x, enemy.y, enemy.facing
        row[STEP_X], row[STEP_Y] = step.x - enemy.x, step.y - enemy.y
        row[CLOSING] = value(view, PURSUIT) * (enemy.thrust + min(enemy.thrust, 0.3 * enemy.speed))
        row[BELIEF] = trust / 2 if calm < 0 else 1 - (1 - trust) / (1 + calm)
        row[SCALE] = 1 / cell_width(enemy)
        chart_danger(view, enemy, ship, tables[at])
    x, y, _ = travel(ship, 0, ship.speed + ship.thrust / 2)
    haste = value(view, HASTE)
    flights, top_speed = chart_flights(view, ship), int(value(view, TOP_SPEED))
    return Gauntlet(ships, tables, flights, Point(x, y), haste, foresight, top_speed)


@inner_loop
def danger_at(view: View, gauntlet: Gauntlet, move: Move, turns: int) -> float:
    """In the fire phase this many turns from now."""
    ships, tables, flights, total = gauntlet.ships, gauntlet.tables, gauntlet.flights, 0.0
    best_arc, burnt = tables.shape[1] - 1, turns * (turns + 1) / 2
    for at in range(len(ships)):
        x, y = ships[at, X] + turns * ships[at, STEP_X], ships[at, Y] + turns * ships[at, STEP_Y]
        enemy = Position(x, y, int(ships[at, FACING]))
        trust, scale = ships[at, BELIEF], ships[at, SCALE]
        apart, closing = distance(enemy, move) * scale, ships[at, CLOSING] * scale * burnt
        hunted = tables[at, best_arc, cell_of(apart - closing)]
        if hunted > 0:
            hunted += tables[at, best_arc, cell_of(apart - closing * (1 / 3))]
            arc = arc_of(sight(view.rules, enemy, move).arcs)
            fire = (1 - trust) * hunted / 2 + trust * tables[at, arc, cell_of(apart)]
            total += fire * exposure(view.rules, enemy, move)
    for at in range(len(flights)):
        apart = distance(Point(flights[at, X], flights[at, Y]), move)
        if apart <= min(turns, flights[at, TURNS_LEFT]) * flights[at, MOVE] + flights[at, REACH]:
            swerves = turns > 1 or distance(gauntlet.expected, move) > flights[at, REACH] + 2
            total += flights[at, DANGER] * (1 - flights[at, AVOIDED] * swerves)
    return total


@inner_loop
def danger_on_the_way(view: View, ship: Ship, start: Move, end: Move, turns: int) -> float:
    """From rocks, mines, dust and meteors, and from reaching the exit too fast."""
    if not view.rules.has_hazards:
        return 0.0
    crash, damage = hazards_of(view, ship, start, end, turns - 1)
    too_fast = overspeed(view, ship, end)
    return (
        WRECK * crash + 1.5 * damage / boxes_left(ship) + (too_fast > 0) * (WRECK + too_fast / 10)
    )


@inner_loop
def onward(ship: Ship, gauntlet: Gauntlet, move: Move, turn: int, share: float) -> Move:
    """The next move, with this share of the spare thrust spent on speed."""
    accelerate = int(share * spare_thrust(ship, turn))
    return move_after(move, turn, min(accelerate, max(0, gauntlet.top_speed - move.speed)))


@inner_loop
def homeward(view: View, ship: Ship, gauntlet: Gauntlet, move: Move) -> Move:
    """The next move of a dash, which brakes if it would reach the exit too fast."""
    turn = turn_to_edge(view.goal.exit, move.facing, ship.turn_limit)
    after = onward(ship, gauntlet, move, turn, 1.0)
    if view.rules.has_hazards and overspeed(view, ship, after):
        after = move_after(move, turn, 0)
        return swerve(ship, move, 0) if overspeed(view, ship, after) else after
    return after


@inner_loop
def dash_cost(
    view: View, ship: Ship, gauntlet: Gauntlet, start: Move, move: Move, bound: float
) -> float:
    """Of a dash from the second move on, which is from `start`. It gives up on reaching `bound`."""
    way_out, cost, weight = view.goal.exit, 0.0, 1.0
    for turns in range(2, HORIZON + 1):
        to_go = -beyond(view, move, way_out)
        cost += gauntlet.haste + LATE * (view.turn + turns - 1 > view.turns)
        cost += weight * danger_on_the_way(view, ship, start, move, turns)
        if to_go < -EPSILON:
            return cost + gauntlet.haste * to_go / (1 + move.speed)
        if beyond(view, move, EDGES) > 0:
            return cost + 100 * LATE / turns + beyond(view, move, EDGES)
        weight *= gauntlet.foresight
        cost += weight * danger_at(view, gauntlet, move, turns)
        if cost >= bound:
            return cost
        start, move = move, homeward(view, ship, gauntlet, move)
    return cost + LATE * to_go / (1 + move.speed)


@inner_loop
def best_second_move(view: View, ship: Ship, gauntlet: Gauntlet, move: Move, bound: float) -> float:
    """The least cost from the next turn on, of a spread of orders for it. At most `bound`."""
    home = turn_to_edge(view.goal.exit, move.facing, ship.turn_limit)
    limit = min(2, ship.turn_limit)
    # Under vector movement it matters little which way it faces now.
    middle = home * ship.is_vector
    for turn in range(min(middle - limit, home), max(middle + limit, home) + 1):
        for halves in range(0 if turn == 0 or abs(turn - home) < 2 else 2, 3):
            second = onward(ship, gauntlet, move, turn, halves / 2)
            bound = min(bound, dash_cost(view, ship, gauntlet, move, second, bound))
    if view.rules.has_hazards:
        bound = min(bound, dash_cost(view, ship, gauntlet, move, swerve(ship, move, 0), bound))
    return bound


def pick_track(view: View, ship: Ship, foresight: float, dither: float) -> Order:
    way_out, gauntlet, here = view.goal.exit, survey(view, ship, foresight), standing(ship)
    ahead = travel(Position(ship.x, ship.y, turn_to_edge(way_out, 12, 6)), 0, 1000.0)
    moves = likely_moves(view, ship, ahead, float(ship.speed + ship.thrust), MANY)
    now, with_dash = np.full(len(moves), math.inf), np.full(len(moves), math.inf)
    best, least = moves[0].order, math.inf
    for at, move in enumerate(moves):
        if move.speed <= max(ship.speed, gauntlet.top_speed):
            hazard = danger_on_the_way(view, ship, here, move, 1)
            if beyond(view, move, way_out) > EPSILON:
                if hazard == 0:
                    return move.order
                best, least = (move.order, hazard) if hazard < least else (best, least)
                continue
            now[at] = danger_at(view, gauntlet, move, 1) + dither * chance(view) + hazard
            now[at] += 1000 * LATE * max(0.0, math.ceil(beyond(view, move, EDGES)))
    # A plain dash after each move shows which few are worth a closer look.
    cheapest = math.inf
    for at in range(len(moves) - 1, -1, -1):
        bound = cheapest + NEAR_MISS - now[at]
        if bound > 0:
            second = homeward(view, ship, gauntlet, moves[at])
            with_dash[at] = now[at] + dash_cost(view, ship, gauntlet, moves[at], second, bound)
            cheapest = min(cheapest, with_dash[at])
    for _ in range(SHORTLIST):
        pick, cheapest = 0, math.inf
        for at in range(len(moves)):
            # This turn's danger counts twice, since a better second move cannot undo it.
            cost = with_dash[at] + now[at]
            pick, cheapest = at if cost < cheapest else pick, min(cheapest, cost)
        if cheapest == math.inf:
            break
        if now[pick] < least:
            cost = best_second_move(view, ship, gauntlet, moves[pick], least - now[pick])
            if cost < least - now[pick]:
                best, least = moves[pick].order, now[pick] + cost
        with_dash[pick] = math.inf
    return best


def helm(view: View, ship: Ship) -> Order:
    if view.goal.exit == BY_FTL or not should_run(view, ship):
        target = pick_target(view, ship)
        stance = at_range(best_range(view, ship, target, 0.5) - 3, caution=0.3, top_speed=14.0)
        return manoeuvre(view, ship, target, stance)
    return pick_track(view, ship, value(view, FORESIGHT), value(view, DITHER))
