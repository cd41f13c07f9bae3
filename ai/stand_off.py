"""Stay just beyond the reach of guns that ours outrange. Against the rest, fight at best range."""

from ftsim.ai._pilot import at_range, best_range, manoeuvre, pick_target

from ftsim.doctrine import Order, Ship, View, nearest_enemy, parameter, value

MARGIN = parameter("margin", 6.0, 0, 24, "How far beyond the enemy's reach to stay")
CAUTION = parameter("caution", 1.5, 0, 4, "The weight on its fire, against 1 on ours")
PACE = parameter("pace", 0.6, 0, 2, "The weight on a speed that can hold the gap")


def helm(view: View, ship: Ship) -> Order:
    # The nearest enemy is the one that can close the gap.
    target = nearest_enemy(view, ship)
    lead = ship.design.reach - target.design.reach
    if lead > 0:
        gap = target.design.reach + min(value(view, MARGIN), 0.75 * lead)
        stance = at_range(
            gap, hold=0.6, pace=value(view, PACE), bow=0.0, caution=value(view, CAUTION)
        )
    else:
        target = pick_target(view, ship)
        stance = at_range(best_range(view, ship, target, 0.9) - 2, caution=0.5)
    return manoeuvre(view, ship, target, stance)
