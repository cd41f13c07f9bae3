"""Keep out of gun range while the fighters strike, and bring the guns in once they are spent."""

from ftsim.doctrine import (
    Order,
    Ship,
    View,
    at_range,
    flight_of,
    manoeuvre,
    nearest_enemy,
    parameter,
    value,
)

STAND_OFF = parameter("stand-off", 30.0, 6, 90, "The range to keep while its fighters can strike")
GUN_RANGE = parameter("gun-range", 10.0, 0, 48, "The range to fight at without them")
TOP_SPEED = parameter("top-speed", 8.0, 1, 24, "Low enough for spent fighters to catch it")


def has_fighters(view: View, ship: Ship) -> bool:
    """Whether at least a third of its fighters can still strike."""
    left, full = 0, 0
    for bay in ship.bays:
        group = flight_of(view, bay.flight)
        is_ready = group.in_play or (bay.working and group.ready_on <= view.turn + 1)
        left, full = left + group.size * (is_ready and not group.homing), full + group.craft.size
    return 3 * left >= full > 0


def helm(view: View, ship: Ship) -> Order:
    is_striking = has_fighters(view, ship)
    wanted = value(view, STAND_OFF) if is_striking else value(view, GUN_RANGE)
    stance = at_range(wanted, top_speed=value(view, TOP_SPEED), flees=is_striking)
    return manoeuvre(view, ship, nearest_enemy(view, ship), stance, True)
