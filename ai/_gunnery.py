"""Gunnery that goes for the most enemy firepower removed."""

from ftsim.doctrine import (
    Prospect,
    Ship,
    View,
    boxes_left,
    flight_of,
    goal_weight,
    is_armed,
    parameter,
    prospects,
    share_fire,
    value,
)

FINISH = parameter("finish", 0.7, 0, 1, "How far to prefer a ship for being nearly destroyed")
UNFIRED = parameter(
    "unfired", 0.3, 0, 2, "The extra weight on a ship that has yet to fire this turn"
)
KILL = parameter("kill", 0.5, 0, 3, "The extra weight on a volley that could destroy its target")
FRAIL_FIRST = parameter("frail-first", 0.5, 0, 1.5, "How far ships near destruction fire first")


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
    return guns + 0.1 + 0.01 * ship.design.hull


def worth_of(view: View, ship: Ship) -> float:
    """What a point of damage to a ship of either side is worth."""
    finish = value(view, FINISH)
    boxes = finish * boxes_left(ship) + (1 - finish) * ship.design.hull / 2
    return goal_weight(ship) * strength_of(view, ship) / (boxes + 0.5)


def urgency(view: View, ship: Ship) -> float:
    """Heavy fire goes first, and so does fire that would soon be lost."""
    return strength_of(view, ship) / (1 + value(view, FRAIL_FIRST) * boxes_left(ship) / 4)


def fire(view: View, ship: Ship) -> None:
    targets = prospects(view, ship)
    for at in range(len(targets)):
        enemy_id, line, damage, _ = targets[at]
        enemy = view.ships[enemy_id]
        worth = worth_of(view, enemy) * (1 + value(view, UNFIRED) * (enemy.controls_used == 0))
        worth *= 1 + value(view, KILL) * min(1.0, damage / boxes_left(enemy))
        targets[at] = Prospect(enemy_id, line, damage, worth)
    share_fire(view, ship, targets)
