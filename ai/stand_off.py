"""Stay just beyond the reach of guns that ours outrange. Against the rest, fight at best range."""

from ftsim.doctrine import (
    Order,
    Ship,
    View,
    at_range,
    best_range,
    manoeuvre,
    nearest_enemy,
    parameter,
    pick_target,
    value,
)

MARGIN = parameter("margin", 12.0, 0, 24, "How far beyond the enemy's reach to stay")
CAUTION = parameter("caution", 1.5, 0, 4, "The weight on its fire, against 1 on ours")
HOLD = parameter("hold", 0.6, 0, 2, "The weight on keeping the gap")
PACE = parameter("pace", 0.15, 0, 2, "The weight on a speed that can keep it")
BOW = parameter("bow", 0.25, 0, 2, "The weight on heading the way that keeps it")


def helm(view: View, ship: Ship) -> Order:
    # The nearest enemy is the one that can close the gap.
    target = nearest_enemy(view, ship)
    lead = ship.design.reach - target.design.reach
    if lead > 0 and ship.thrust >= target.thrust:
        stance = at_range(
            target.design.reach + min(value(view, MARGIN), 0.75 * lead),
            hold=value(view, HOLD),
            pace=value(view, PACE),
            bow=value(view, BOW),
            caution=value(view, CAUTION),
            flees=True,
        )
    else:
        target = pick_target(view, ship)
        stance = at_range(best_range(view, ship, target, 0.9) - 1, caution=0.5)
    return manoeuvre(view, ship, target, stance)
