"""Launch and leave: run in bow first, loose every missile, and hang back while they fly."""

from ftsim.doctrine import (
    Kind,
    Order,
    Ship,
    View,
    at_range,
    best_range,
    has_missiles_aboard,
    jump,
    manoeuvre,
    parameter,
    pick_target,
    run_in,
    value,
)

CLOSE_TO = parameter("close-to", 18.0, 6, 54, "The range to make for while it has missiles aboard")
WAIT_AT = parameter("wait-at", 34.0, 0, 60, "The range to keep while friendly missiles are flying")
RUN_IN = parameter("run-in", 4.0, 1, 30, "The most by which to overhaul the target")
RUSH = parameter("rush", 20.0, 1, 40, "The same, for a target that has no drive")
CAUTION = parameter("caution", 0.5, 0, 2, "The weight on the target's fire, against 1 on ours")
LEAVE = parameter("leave", False, 0, 1, "Whether a ship jumps out once its missiles are gone")


def helm(view: View, ship: Ship) -> Order:
    is_spent = len(ship.launchers) > 0 and not has_missiles_aboard(view, ship)
    if is_spent and ship.has_ftl and value(view, LEAVE):
        return jump(view)
    target = pick_target(view, ship)
    top_speed, caution = value(view, RUN_IN), value(view, CAUTION)
    if has_missiles_aboard(view, ship):
        stance = run_in(target, value(view, CLOSE_TO), top_speed, value(view, RUSH), caution)
    else:
        wanted = best_range(view, ship, target, 0.2) - 1.5
        for flight in view.friendly_flights:
            if flight.craft.kind == Kind.MISSILES:
                wanted = max(wanted, value(view, WAIT_AT))
                break
        stance = at_range(wanted, caution=caution, top_speed=top_speed)
    return manoeuvre(view, ship, target, stance, quick=True)
