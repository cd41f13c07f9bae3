"""Launch and leave: run in bow first, loose every missile, and keep away while they fly."""

from ftsim.doctrine import (
    Order,
    Ship,
    View,
    at_range,
    flight_of,
    is_loaded,
    manoeuvre,
    nearest_enemy,
    parameter,
    value,
)

LAUNCH_AT = parameter("launch-at", 18.0, 6, 54, "The range to close to while it has missiles")
WAIT_AT = parameter("wait-at", 30.0, 6, 90, "The range to keep while they fly")
GUN_RANGE = parameter("gun-range", 9.0, 0, 48, "The range to fight at afterwards")
TOP_SPEED = parameter("top-speed", 12.0, 2, 40, "The most by which to overhaul the target")


def helm(view: View, ship: Ship) -> Order:
    wanted, flees = value(view, GUN_RANGE), False
    for launcher in ship.launchers:
        if is_loaded(view, ship, launcher):
            wanted, flees = value(view, LAUNCH_AT), False
            break
        if flight_of(view, launcher.flight).in_play:
            wanted, flees = value(view, WAIT_AT), True
    stance = at_range(wanted, top_speed=value(view, TOP_SPEED), flees=flees)
    return manoeuvre(view, ship, nearest_enemy(view, ship), stance, True)
