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

RANGE = parameter("range", 3.0, 0, 18, "The range to fight at")
RUSH = parameter("rush", 0.3, 0, 3, "The weight on closing, while it is not yet among the enemy")
PACE = parameter("pace", 0.4, 0, 3, "The weight on a speed that will not overshoot")
ASTERN = parameter("astern", 0.12, 0, 2, "The weight on getting behind the target")
CAUTION = parameter("caution", 0.55, 0, 2, "The weight on keeping out of its arcs, once close")
TOP_SPEED = parameter("top-speed", 14.0, 2, 40, "The most by which to overhaul the target")


def helm(view: View, ship: Ship) -> Order:
    target, wanted = pick_target(view, ship), value(view, RANGE)
    # On the way in there is nothing to gain by flinching.
    is_close = distance(ship, target) < wanted + 6 + ship.speed + target.speed
    stance = at_range(
        wanted,
        hold=0.1 if is_close else value(view, RUSH) * ship.thrust / 8,
        pace=value(view, PACE),
        caution=value(view, CAUTION) * is_close,
        astern=value(view, ASTERN) * is_close,
        top_speed=value(view, TOP_SPEED),
    )
    return manoeuvre(view, ship, target, stance)
