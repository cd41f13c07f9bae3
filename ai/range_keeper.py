"""Hold our best range from one target, with guns bearing. The yardstick for other doctrines."""

from ftsim.doctrine import (
    Order,
    Ship,
    View,
    at_range,
    best_range,
    manoeuvre,
    parameter,
    pick_target,
    value,
)

CAUTION = parameter("caution", 0.2, 0, 1, "How far the target's guns count in choosing a range")
INSIDE = parameter("inside", 1.5, 0, 6, "How far inside the edge of that range band to stay")
HOLD = parameter("hold", 0.08, 0, 1, "The weight on being at that range")
PACE = parameter("pace", 1.2, 0, 3, "The weight on a speed that can hold it")
BOW = parameter("bow", 0.7, 0, 2, "The weight on not showing the stern")
TOP_SPEED = parameter("top-speed", 7.0, 2, 24, "The most by which to overhaul the target")


def helm(view: View, ship: Ship) -> Order:
    target = pick_target(view, ship)
    stance = at_range(
        best_range(view, ship, target, value(view, CAUTION)) - value(view, INSIDE),
        hold=value(view, HOLD),
        pace=value(view, PACE),
        bow=value(view, BOW),
        top_speed=value(view, TOP_SPEED),
    )
    return manoeuvre(view, ship, target, stance)
