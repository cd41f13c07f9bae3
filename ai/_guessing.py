"""Guessing the enemy's orders: a few ways that it might fly, each trusted by its record so far."""

from ftsim.doctrine import (
    EDGES,
    STEADY,
    Move,
    Order,
    Point,
    Ship,
    View,
    at_range,
    bearing,
    burn_towards,
    can_pivot,
    coast,
    distance,
    is_within,
    likely_move,
    move_after,
    move_of,
    nearest_order,
    spare_thrust,
    speed_to_hold,
    standing,
    travel,
    turn_between,
    turn_to_edge,
)

COASTS, CHARGES, HALTS, KEEPS_RANGE, THINKS = range(5)
HABITS = 5
"""view.notes[habit] adds up how wrong each has been, and notes_on[enemy][habit] is its order."""
X, Y, COURSE, SPEED = range(HABITS, HABITS + 4)
FACING, COURSE_X, COURSE_Y = range(13, 16)
"""In notes_on: where an enemy stood for the guesses, or where a friend has been ordered to."""
CHANCES = 16
"""From here in notes_on, by habit: the chance that the enemy does much as that habit would."""

_DOUBT = 2.8
"""What every habit's record starts from, so that a lucky turn or two does not single one out."""
_SIMPLE_TRUST = 0.55
"""In any other habit, against THINKS."""
_MEMORY = 0.75
_LEAST_CHANCE = 0.2
"""A guess that is less likely is not worth the time that it takes to weigh."""
_TURNS = 16
"""An order is noted as one number, with room for this many different turns."""


def noted_move(view: View, ship: Ship) -> Move:
    notes = view.notes_on[ship.id]
    course, speed, facing = int(notes[COURSE]), int(notes[SPEED]), int(notes[FACING])
    return Move(STEADY, notes[X], notes[Y], course, speed, facing, notes[COURSE_X], notes[COURSE_Y])


def note_move(view: View, ship: Ship, move: Move) -> None:
    notes = view.notes_on[ship.id]
    notes[X], notes[Y], notes[COURSE], notes[SPEED] = move.x, move.y, move.course, move.speed
    notes[FACING], notes[COURSE_X], notes[COURSE_Y] = move.facing, move.course_x, move.course_y


def guessed_order(view: View, enemy: Ship, habit: int) -> Order:
    code = int(view.notes_on[enemy.id][habit])
    return Order(code % _TURNS - _TURNS // 2, code // _TURNS)


def trust_in(view: View, habit: int) -> float:
    """Against the other habits' trust."""
    doubt = _DOUBT + view.notes[habit]
    return (1.0 if habit == THINKS else _SIMPLE_TRUST) / (doubt * doubt * doubt)


def _by_vector_habit(enemy: Ship, there: Move, foe: Move, habit: int) -> Move:
    if habit == CHARGES:
        return burn_towards(enemy, there, foe, 8.0 if distance(there, foe) > 20 else 2.0)
    if habit >= KEEPS_RANGE and is_making_for_an_edge(enemy):
        turn = turn_to_edge(enemy.side.goal.exit, there.facing, enemy.turn_limit)
        return move_after(there, turn, spare_thrust(enemy, turn))
    ahead = move_after(foe, 0, 0)
    speed = speed_to_hold(there, ahead, at_range(10.0)) * (habit != HALTS)
    return likely_move(enemy, there, ahead, speed, 0)


def is_making_for_an_edge(ship: Ship) -> bool:
    return ship.is_runner and ship.side.goal.exit & EDGES != 0


def by_habit(view: View, enemy: Ship, there: Move, foe: Move, habit: int) -> Move:
    """A quick guess at the next move from there, with its foe where given.

    It takes THINKS for KEEPS_RANGE. `admiral` thinks this turn's order through, in its place.
    """
    if habit == COASTS:
        return move_after(there, 0, 0)
    if enemy.is_vector:
        return _by_vector_habit(enemy, there, foe, habit)
    if habit == CHARGES:
        turn, speed = bearing(there, foe), 8 if distance(there, foe) > 20 else 2
    else:
        ahead = move_after(foe, 0, 0)
        turn = bearing(travel(there, 0, float(there.speed)), ahead)
        speed = int(max(0.0, speed_to_hold(there, ahead, at_range(10.0)))) * (habit != HALTS)
        if speed == there.speed and can_pivot(view.rules, speed):
            return move_after(there, turn, 0)
    if habit >= KEEPS_RANGE and is_making_for_an_edge(enemy):
        turn = turn_to_edge(enemy.side.goal.exit, there.course, 6)
        speed = there.speed + enemy.thrust
    limit = max(0, enemy.thrust - there.speed) if habit == HALTS else 6
    order = nearest_order(enemy, max(-limit, min(limit, turn)), speed - there.speed)
    return move_after(there, order.turn, order.accelerate)


def _review(view: View) -> None:
    """Compare last turn's guesses with the orders that the enemy turned out to have written."""
    for habit in range(HABITS):
        error, count = 0.0, 0
        for enemy in view.enemies:
            before, guess = noted_move(view, enemy), guessed_order(view, enemy, habit)
            if before.course and enemy.is_vector:
                guessed = move_after(before, guess.turn, guess.accelerate)
                error += (
                    abs(turn_between(guessed.facing, enemy.facing)) + distance(guessed, enemy) / 2
                )
                count += 1
            elif before.course:
                turn_error = abs((enemy.course - before.course - guess.turn + 30) % 12 - 6)
                error += turn_error + abs(enemy.speed - before.speed - guess.accelerate) / 3
                count += 1
        view.notes[habit] = _MEMORY * view.notes[habit] + error / max(1, count)


def mean_guess(view: View, enemy: Ship) -> Point:
    x, y, total = 0.0, 0.0, 0.0
    for habit in range(HABITS):
        move, trust = move_of(enemy, guessed_order(view, enemy, habit)), trust_in(view, habit)
        x, y, total = x + trust * move.x, y + trust * move.y, total + trust
    return Point(x / total, y / total)


def _is_much_like(enemy: Ship, move: Move, other: Move) -> bool:
    is_alike = move.facing == other.facing and abs(move.speed - other.speed) <= 2
    return is_alike and (not enemy.is_vector or is_within(move, other, 2.0))


def note_chances(view: View, enemy: Ship, likeliest: int) -> None:
    """Guesses that come to much the same are merged, and those little trusted are left out."""
    notes, total, least = view.notes_on[enemy.id], 0.0, 0.3 * trust_in(view, likeliest)
    for step in range(HABITS):
        habit = (likeliest + step) % HABITS
        notes[CHANCES + habit], weight = 0.0, trust_in(view, habit)
        if weight >= least:
            move = move_of(enemy, guessed_order(view, enemy, habit))
            for before in range(step):
                earlier = (likeliest + before) % HABITS
                if notes[CHANCES + earlier] and _is_much_like(
                    enemy, move, move_of(enemy, guessed_order(view, enemy, earlier))
                ):
                    habit = earlier
                    break
            notes[CHANCES + habit] += weight
            total += weight
    least, total = _LEAST_CHANCE * total, 0.0
    for habit in range(HABITS):
        notes[CHANCES + habit] *= habit == likeliest or notes[CHANCES + habit] >= least
        total += notes[CHANCES + habit]
    for habit in range(HABITS):
        notes[CHANCES + habit] /= total


def guess_orders(view: View) -> None:
    """Once a turn, in `plan`."""
    _review(view)
    for enemy in view.enemies:
        nearest, least = enemy, 1e100
        for friend in view.friends:
            if distance(enemy, friend) < least:
                nearest, least = friend, distance(enemy, friend)
        for habit in range(HABITS):
            order = by_habit(view, enemy, standing(enemy), standing(nearest), habit).order
            note_guess(view, enemy, habit, order)
        note_move(view, enemy, standing(enemy))
    for friend in view.friends:
        note_move(view, friend, coast(friend))


def note_guess(view: View, enemy: Ship, habit: int, order: Order) -> None:
    view.notes_on[enemy.id][habit] = order.accelerate * _TURNS + order.turn + _TURNS // 2


def is_leaving(ship: Ship) -> bool:
    return ship.is_runner and ship.side.goal.exit > 0
