"""The strongest all-rounder: guess the enemy's orders, and look turns ahead at fire both ways.

Each ship weighs the fire that it would give and take after each move, over the orders that the
enemy is likely to write. Its few best moves are then played on for a turn or two. Ships choose one
by one, so each allows for where its friends have been ordered to. What a ship is after is in
_aims.py, _reserve.py and _places.py, gunnery in _gunnery.py, and fighters in _wings.py.
"""

import math

import numpy as np
from ftsim.ai._aims import Aim, take_aim, usual_aim, worth_of_move
from ftsim.ai._danger import Numbers
from ftsim.ai._exchange import Field, guess_at, lay_out, put_guess, survey
from ftsim.ai._guessing import (
    KEEPS_RANGE,
    THINKS,
    by_habit,
    guess_orders,
    is_leaving,
    mean_guess,
    note_guess,
    note_move,
    standing,
)
from ftsim.ai._nerve import LIKELIEST, take_stock
from ftsim.ai._places import places_for, worth_of_place

from ftsim.ai import _gunnery, _wings, picket, runner
from ftsim.doctrine import (
    EDGES,
    LOST,
    Move,
    Order,
    Ship,
    View,
    at_range,
    bearing,
    can_fight,
    can_pivot,
    chance,
    coast,
    edge_risk,
    expect,
    has_missiles_aboard,
    inner_loop,
    is_within,
    manoeuvre,
    move_after,
    move_of,
    nearest_enemy,
    on_table,
    parameter,
    repair_by_worth,
    should_run,
    spare_thrust,
    stand_off_range,
    value,
    widest_turn,
)

CAUTION = parameter("caution", 3.3, 0, 5, "The weight on fire taken, against 1 on fire given")
LATER_CAUTION = parameter("later-caution", 2.7, 0, 4, "The same in the turns after this one")
FORESIGHT = parameter("foresight", 0.42, 0, 1.2, "What each later turn's fire counts for")
EDGE = parameter("edge", 0.6, 0, 6, "The weight on a drive hit carrying the ship off the table")
DITHER = parameter("dither", 0.01, 0, 0.2, "Moves this close in worth are chosen between by lot")
BAR = parameter("bar", 6, 0, 9, "It flies as picket does against a runner with this much thrust")
PICK_WAY = parameter("pick-way", 3, 0, 9, "With this much thrust, it makes an exit as runner does")

SEARCH = ((14, 3), (9, 3), (6, 3), (5, 3), (3, 2), (2, 2))
"""Moves played on and turns looked ahead, by ships a side. Small battles can afford more."""
_NEAR_MISS = 0.7
"""A move is played on only if it is within this many broadsides, times foresight, of the best."""
_BAR_FORESIGHT, _RUN_FORESIGHT = 0.02, 0.85
_WATCHED_BY_AN_ENEMY = 4
WORTH, TURN, ACCELERATE = range(3)
"""The columns of a shortlist."""


def think_for(view: View, enemy: Ship) -> Order:
    """The order that the enemy would write if it weighed the fire as we do, but more briefly."""
    field = lay_out(view, enemy, _WATCHED_BY_AN_ENEMY, 2)
    for at in range(len(field.ids)):
        friend = view.ships[field.ids[at]]
        put_guess(field.guesses, at, 0, coast(friend), 0.5)
        put_guess(
            field.guesses,
            at,
            1,
            by_habit(view, friend, standing(friend), standing(enemy), KEEPS_RANGE),
            0.5,
        )
    aim, widest = usual_aim(field), widest_turn(view, enemy)
    best, most = coast(enemy), -math.inf
    for turn in range(-widest, widest + 1):
        spare = spare_thrust(enemy, turn)
        slowest = -min(spare, enemy.speed)
        stride = 1 + (spare - slowest) // 3
        for step in range(slowest, spare + stride, stride):
            move = move_of(enemy, Order(turn, min(step, spare)))
            score = worth_of_move(field, field.guesses, aim, move, 1.0) - (not on_table(view, move))
            if score > most:
                best, most = move, score
    return best.order


def plan(view: View) -> None:
    guess_orders(view)
    _wings.note_groups(view)
    _gunnery.note_worths(view)
    take_stock(view)
    for enemy in view.enemies:
        if len(view.friends) and not is_leaving(enemy):
            note_guess(view, enemy, THINKS, think_for(view, enemy))
        if len(view.flights):
            expect(view, enemy, mean_guess(view, enemy))
    if view.goal.exit:
        runner.plan(view)


@inner_loop
def play_on(
    view: View, ship: Ship, field: Field, aim: Aim, move: Move, later: Numbers, caution: float
) -> tuple[Move, float]:
    """Move each enemy in `later` on by its habit, against this ship. Gives our best answer."""
    habit = int(view.notes[LIKELIEST])
    for at in range(len(later)):
        there = by_habit(view, view.ships[field.ids[at]], guess_at(later, at, 0), move, habit)
        put_guess(later, at, 0, there, 1.0)
    inward, limit = bearing(move, guess_at(later, aim.quarry, 0)), min(ship.turn_limit, 4)
    best, most = move, -math.inf
    # Hard to port, towards the quarry and hard to starboard, each slower, steady and faster.
    for option in range(10):
        turn = max(1 - limit, min(limit - 1, inward)) if option % 3 == 1 else option % 3 - 1
        turn = turn * min(1, limit) if option % 3 == 1 else turn * limit
        accelerate = (option // 3 - 1) * spare_thrust(ship, turn)
        if option == 9:
            if not can_pivot(view.rules, move.speed):
                break
            turn, accelerate = inward, 0
        after = move_after(move, turn, accelerate)
        score = worth_of_move(field, later, aim, after, caution) - (not on_table(view, after))
        if score > most:
            best, most = after, score
    return best, most


@inner_loop
def shortlist(
    view: View, ship: Ship, field: Field, aim: Aim, places: Numbers, rows: Numbers
) -> None:
    """Fill the rows with the best moves, best first."""
    widest, edge, last = widest_turn(view, ship), value(view, EDGE), len(rows) - 1
    caution = value(view, CAUTION)
    for turn in range(-widest, widest + 1):
        spare = spare_thrust(ship, turn)
        slowest = -min(spare, ship.speed)
        stride = 1 + (spare - slowest) // 4
        for step in range(slowest, spare + stride, stride):
            move = move_of(ship, Order(turn, min(step, spare)))
            score = worth_of_move(field, field.guesses, aim, move, caution)
            score += worth_of_place(places, move)
            if score > rows[last, WORTH]:
                risk, at = edge_risk(view, ship, move), last
                score -= risk if risk >= LOST else edge * risk
                if score > rows[last, WORTH]:
                    while at and rows[at - 1, WORTH] < score:
                        for column in range(3):
                            rows[at, column] = rows[at - 1, column]
                        at -= 1
                    rows[at, WORTH] = score
                    rows[at, TURN], rows[at, ACCELERATE] = move.order


def fight(view: View, ship: Ship) -> Order:
    field = survey(view, ship, int(view.notes[LIKELIEST]))
    aim = take_aim(view, ship, field)
    width, depth = SEARCH[min(len(SEARCH) - 1, (len(view.ships) - 1) // 2)]
    rows = np.full((width, 3), -math.inf)
    shortlist(view, ship, field, aim, places_for(view, ship, field, aim), rows)

    foresight, caution = value(view, FORESIGHT), value(view, LATER_CAUTION)
    best, most, later = coast(ship), -math.inf, np.empty((len(field.ids), 1, 5))
    for row in range(width):
        if rows[row, WORTH] < rows[0, WORTH] - _NEAR_MISS * foresight:
            break
        first = move = move_of(ship, Order(int(rows[row, TURN]), int(rows[row, ACCELERATE])))
        score, weight = rows[row, WORTH] + value(view, DITHER) * chance(view), 1.0
        for at in range(len(later)):
            put_guess(later, at, 0, guess_at(field.guesses, at, 0), 1.0)
        for _ in range(1, depth):
            move, worth = play_on(view, ship, field, aim, move, later, caution)
            weight *= foresight
            score += weight * worth
        if score > most:
            best, most = first, score
    return best.order


def can_shell_in_peace(view: View, ship: Ship, target: Ship) -> bool:
    """Whether it can stand off from a target that cannot move, with no other enemy to mind."""
    if stand_off_range(view, ship, target) == 0 or has_missiles_aboard(view, ship):
        return False
    for enemy in view.enemies:
        if enemy.thrust and is_within(ship, enemy, enemy.design.reach + enemy.speed + ship.speed):
            return False
    return True


def order_for(view: View, ship: Ship) -> Order:
    nearest, must_run = nearest_enemy(view, ship), should_run(view, ship)
    if must_run and view.goal.exit & EDGES and ship.thrust >= value(view, PICK_WAY):
        return runner.pick_track(view, ship, _RUN_FORESIGHT, value(view, DITHER))
    if must_run or len(view.enemies) == 0 or can_shell_in_peace(view, ship, nearest):
        return manoeuvre(view, ship, nearest, at_range(min(24.0, ship.design.reach)))
    prey = picket.pick_runner(view, ship)
    if (
        prey is not ship
        and prey.thrust >= value(view, BAR)
        and ship.design.reach
        and can_fight(ship)
    ):
        return picket.bar_the_way(view, ship, prey, _BAR_FORESIGHT)
    return fight(view, ship)


def helm(view: View, ship: Ship) -> Order:
    order = order_for(view, ship)
    note_move(view, ship, move_of(ship, order))
    return order


urgency = _gunnery.urgency
fire = _gunnery.fire
repair = repair_by_worth
fly_fighters = _wings.fly_fighters
attack = _wings.attack
