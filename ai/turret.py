"""Stop and spin: brake to a halt within range, then pivot freely so that the guns always bear."""

from ftsim.doctrine import (
    MANY,
    SOME,
    STEADY,
    Order,
    Ship,
    View,
    at_range,
    bearing,
    best_range,
    can_pivot,
    coast,
    distance,
    expected_damage,
    firepower,
    likely_moves,
    manoeuvre,
    move_risk,
    needs_room,
    parameter,
    pick_target,
    should_hide,
    should_run,
    value,
)

CONTENT = parameter("content", 0.6, 0, 1, "The share of its best fire at which it will halt")
LEAD = parameter("lead", 3.0, 0, 5, "The turns ahead that it looks for a target coming into range")


def helm(view: View, ship: Ship) -> Order:
    target = pick_target(view, ship)
    wanted, goal = best_range(view, ship, target, 0.0), coast(target)
    closing = max(0.0, distance(ship, target) - distance(coast(ship), goal))
    soon = max(wanted, distance(ship, target) - value(view, LEAD) * closing)
    best_fire = firepower(view, ship, target, wanted)
    is_content = firepower(view, ship, target, soon) > value(view, CONTENT) * best_fire
    has_duty = should_run(view, ship) or should_hide(view, ship)
    can_spin = ship.is_vector or can_pivot(view.rules, 0)
    if has_duty or needs_room(view, ship, target, wanted) or not (is_content and can_spin):
        return manoeuvre(view, ship, target, at_range(wanted - 3, top_speed=8.0))
    best, most = STEADY, -1e9
    broadside = 0.1 + best_fire
    for move in likely_moves(view, ship, goal, 0.0, MANY if ship.speed else SOME):
        score = expected_damage(view, ship, move, target, goal) / broadside
        score -= 0.3 * move.speed + 0.1 * abs(bearing(move, goal))
        if score > most:
            score -= move_risk(view, ship, move)
            if score > most:
                best, most = move.order, score
    return best
