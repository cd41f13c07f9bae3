"""Launch and leave: run in bow first, loose every missile, and keep away while they fly."""

from ftsim.ai._pilot import at_range, manoeuvre

from ftsim.doctrine import Order, Ship, View, flight_of, nearest_enemy, parameter, value
from ftsim.engine.legal import is_loaded

LAUNCH_AT = parameter("launch-at", 18.0, 6, 54, "The range to close to while it has missiles")
WAIT_AT = parameter("wait-at", 30.0, 6, 90, "The range to keep while they fly")
GUN_RANGE = parameter("gun-range", 9.0, 0, 48, "The range to fight at afterwards")
TOP_SPEED = parameter("top-speed", 12.0, 2, 40, "The most by which to overhaul the target")


def helm(view: View, ship: Ship) -> Order:
    wanted, bow = value(view, GUN_RANGE), 0.4
    for launcher in ship.launchers:
        if is_loaded(view, ship, launcher):
            wanted, bow = value(view, LAUNCH_AT), 1.0
            break
        if flight_of(view, launcher.flight).in_play:
            wanted, bow = value(view, WAIT_AT), 0.0
    stance = at_range(wanted, bow=bow, top_speed=value(view, TOP_SPEED))
    return manoeuvre(view, ship, nearest_enemy(view, ship), stance, True)
