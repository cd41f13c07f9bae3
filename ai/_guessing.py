"""Guessing the enemy's orders: a few ways that it might fly, trusted by their record so far."""

from ftsim.doctrine import (
    STEADY,
    Move,
    Order,
    Ship,
    View,
    at_range,
    bearing,
    best_range,
    distance,
    move_of,
    pick_target,
    steer_for,
    take_stance,
)

COASTS, CHARGES, HALTS, KEEPS_RANGE = range(4)
HABITS = 4
"""view.notes[habit] adds up how wrong each has been, and notes_on[enemy][habit] is its order."""
X, Y, COURSE, SPEED = range(4, 8)
"""Where an enemy stood when the guesses were made, or where a friend has been ordered to."""
FAR_SPEED, NEAR_SPEED = 4, 5
"""In view.notes: the speed that the enemy seems to want when closing, and when close."""

_CLOSE = 20.0
_MEMORY = 0.75
_TURNS = 16


def noted_move(view: View, ship: Ship) -> Move:
    notes = view.notes_on[ship.id]
    return Move(STEADY, notes[X], notes[Y], int(notes[COURSE]), int(notes[SPEED]))


def note_move(view: View, ship: Ship, move: Move) -> None:
    notes = view.notes_on[ship.id]
    notes[X], notes[Y], notes[COURSE], notes[SPEED] = move.x, move.y, move.course, move.speed


def guessed_order(view: View, enemy: Ship, habit: int) -> Order:
    code = int(view.notes_on[enemy.id][habit])
    return Order(code % _TURNS - _TURNS // 2, code // _TURNS)


def trust_in(view: View, habit: int) -> float:
    """Against the other habits' trust."""
    doubt = 0.3 + view.notes[habit]
    return 1 / (doubt * doubt * doubt)


def _review(view: View) -> None:
    """Compare last turn's guesses with the orders that the enemy turned out to have written."""
    for habit in range(HABITS):
        error, count = 0.0, 0
        for enemy in view.enemies:
            before, guess = noted_move(view, enemy), guessed_order(view, enemy, habit)
            if before.course:
                turn_error = abs((enemy.course - before.course - guess.turn + 30) % 12 - 6)
                error += turn_error + abs(enemy.speed - before.speed - guess.accelerate) / 3
                count += 1
        view.notes[habit] = _MEMORY * view.notes[habit] + error / max(1, count)


def _nearest_foe(enemy: Ship) -> Ship:
    nearest, least = enemy, 1e300
    for ship in enemy.side.enemy.in_play:
        if distance(enemy, ship) < least:
            nearest, least = ship, distance(enemy, ship)
    return nearest


def _guess(view: View, enemy: Ship, foe: Ship, habit: int) -> Order:
    if habit == COASTS:
        return STEADY
    if habit == CHARGES:
        return steer_for(enemy, foe, 8 if distance(enemy, foe) > _CLOSE else 2)
    if habit == HALTS:
        if enemy.speed == 0 and view.rules.halted_pivot:
            return Order(bearing(enemy, foe), 0)
        return Order(0, -min(enemy.speed, enemy.thrust))
    target = pick_target(view, enemy)
    stance = at_range(best_range(view, enemy, target, 0.2) - 1.5)
    return take_stance(view, enemy, target, stance, False)


def guess_orders(view: View) -> None:
    """Once a turn, in `plan`."""
    _review(view)
    for enemy in view.enemies:
        foe = _nearest_foe(enemy)
        for habit in range(HABITS):
            order = _guess(view, enemy, foe, habit)
            view.notes_on[enemy.id][habit] = order.accelerate * _TURNS + order.turn + _TURNS // 2
        note_move(view, enemy, Move(STEADY, enemy.x, enemy.y, enemy.course, enemy.speed))
    for friend in view.friends:
        note_move(view, friend, move_of(friend, STEADY))
