"""Gunnery that goes for the most enemy firepower removed, soonest."""

from ftsim.doctrine import (
    Prospect,
    Ship,
    View,
    boxes_left,
    expected_damage,
    flight_of,
    goal_weight,
    is_armed,
    parameter,
    prospects,
    share_fire,
    spend_wisely,
    value,
    weigh_orders,
)

FINISH = parameter("finish", 0.43, 0, 1, "How far to prefer a ship for being nearly destroyed")
BEARING = parameter("bearing", 1.3, 0, 3, "The extra weight on a target whose guns bear on us")
UNFIRED = parameter("unfired", 1.4, 0, 3, "The extra weight on one that has yet to fire this turn")
THRESHOLD = parameter("threshold", 1.3, 0, 3, "The extra weight on a volley that could end a row")
FRAIL_FIRST = parameter("frail-first", 0.43, 0, 1.5, "How far ships near destruction fire first")
GOAL = parameter("goal", 0.84, 0, 3, "The extra weight on a ship that a goal names")
THRIFT = parameter("thrift", 0.3, 0, 1.5, "How good a shot must be to use up charge or rounds")
ZEAL = parameter(
    "zeal", 0.0, -1, 1, "How readily it gives a rule file's orders: -1 never, 1 always"
)

_BULK = 0.16
"""What a hull box counts for, against a point of firepower."""
WORTH, STRENGTH = 12, 21
"""In notes_on."""


def strength_of(view: View, ship: Ship) -> float:
    """About the damage that it can do in a turn at close range."""
    guns = 0.0
    for weapon in ship.weapons:
        share = 1.0 if is_armed(weapon) else 0.25 * (ship.parties > 0 and weapon.shots != 0)
        guns += weapon.fit.best_worth * share * (0.4 if weapon.shots > 0 else 1.0)
    guns *= 1.0 if ship.fire_controls else 0.4
    for launcher in ship.launchers:
        guns += 2.0 * is_armed(launcher)
    for bay in ship.bays:
        group = flight_of(view, bay.flight)
        guns += group.size * (0.1 if group.in_play else 0.5)
    if ship.side.goal.exit and ship.is_runner:
        guns = max(guns, 0.25 * ship.design.hull)
    return guns + 0.1 + _BULK * ship.design.hull


def worth_of(view: View, ship: Ship, strength: float) -> float:
    """What a point of damage is worth, to a ship of either side that has this `strength_of`."""
    finish, weight = value(view, FINISH), goal_weight(ship)
    weight = 1 + (weight - 1) * value(view, GOAL) if weight > 1 else weight
    boxes = finish * boxes_left(ship) + (1 - finish) * ship.design.hull / 2
    # A ship that the goal names matters even with no guns.
    return weight * strength / (boxes + 0.5) + 0.4 * (weight - 1)


def note_worths(view: View) -> None:
    """Once a turn, in `plan`. They hold until the first shot."""
    for ship in view.ships:
        if ship.in_play:
            notes, strength = view.notes_on[ship.id], strength_of(view, ship)
            notes[WORTH], notes[STRENGTH] = worth_of(view, ship, strength), strength


def noted_strength(view: View, ship: Ship) -> float:
    return view.notes_on[ship.id][STRENGTH]


def noted_worth(view: View, ship: Ship) -> float:
    return view.notes_on[ship.id][WORTH]


def urgency(view: View, ship: Ship) -> float:
    """Heavy fire goes first, and so does fire that would soon be lost."""
    return strength_of(view, ship) / (1 + value(view, FRAIL_FIRST) * boxes_left(ship) / 4)


def _boxes_to_row_end(ship: Ship) -> int:
    for end in ship.design.row_ends:
        if end > ship.damage:
            return end - ship.damage + ship.armour
    return 1


def fire(view: View, ship: Ship) -> None:
    targets = prospects(view, ship)
    for at in range(len(targets) * (len(targets) > 1)):
        enemy_id, line, damage, _ = targets[at]
        enemy = view.ships[enemy_id]
        strength = strength_of(view, enemy)
        threat = expected_damage(view, enemy, enemy, ship, ship) / strength
        has_fired = enemy.controls_used > 0 or view.rules.simultaneous or view.rules.last_shots
        weight = 1 + threat * (value(view, BEARING) + value(view, UNFIRED) * (not has_fired))
        weight *= 1 + value(view, THRESHOLD) * min(1.0, damage / _boxes_to_row_end(enemy))
        targets[at] = Prospect(enemy_id, line, damage, weight * worth_of(view, enemy, strength))
    share_fire(view, ship, targets)
    if ship.design.odds_vary:
        spend_wisely(view, ship, value(view, THRIFT))


def give_orders(view: View, ship: Ship) -> None:
    weigh_orders(view, ship, value(view, ZEAL))
