"""Close to point-blank range and stay there, astern of the target if it can. For short guns."""

from ftsim.doctrine import (
    Order,
    Ship,
    View,
    at_range,
    distance,
    manoeuvre,
    parameter,
    pick_target,
    value,
)

RANGE = parameter("range", 5.0, 0, 18, "The range to fight at")
ASTERN = parameter("astern", 0.3, 0, 2, "The weight on getting behind the target")
CAUTION = parameter("caution", 0.5, 0, 2, "The weight on keeping out of its arcs, once close")
TOP_SPEED = parameter("top-speed", 16.0, 2, 40, "The most by which to overhaul the target")


def helm(view: View, ship: Ship) -> Order:
    target = pick_target(view, ship)
    # On the way in there is nothing to gain by flinching.
    is_close = distance(ship, target) < value(view, RANGE) + ship.speed + target.speed
    stance = at_range(
        value(view, RANGE),
        caution=value(view, CAUTION) * is_close,
        astern=value(view, ASTERN) * is_close,
        top_speed=value(view, TOP_SPEED),
    )
    return manoeuvre(view, ship, target, stance, False)
