"""Keep out of gun range while the fighters strike, and bring the guns in once they are spent."""

from ftsim.doctrine import (
    Order,
    Ship,
    View,
    at_range,
    best_range,
    fighters_of,
    flight_of,
    manoeuvre,
    nearest_enemy,
    parameter,
    pick_target,
    value,
)

MARGIN = parameter(
    "margin", 9.0, -24, 48, "How far beyond the enemy's reach to keep, with fighters"
)
SPENT_AT = parameter("spent-at", 0.15, 0, 1, "It closes when this share of its fighters can strike")
TOP_SPEED = parameter("top-speed", 5.0, 1, 24, "The most by which to outrun or overhaul the enemy")


def has_fighters(view: View, ship: Ship) -> bool:
    full = 0
    for bay in ship.bays:
        full += flight_of(view, bay.flight).craft.size
    return fighters_of(view, ship) > value(view, SPENT_AT) * full


def helm(view: View, ship: Ship) -> Order:
    is_striking = has_fighters(view, ship)
    enemy = nearest_enemy(view, ship) if is_striking else pick_target(view, ship)
    if is_striking:
        wanted = max(12.0, enemy.design.reach + value(view, MARGIN))
    else:
        wanted = best_range(view, ship, enemy, 0.2) - 1.5
    # A ship that is better armed than the enemy has no need to show it the stern.
    flees = is_striking and len(ship.weapons) < len(enemy.weapons)
    stance = at_range(wanted, top_speed=value(view, TOP_SPEED), flees=flees)
    return manoeuvre(view, ship, enemy, stance, quick=True)
