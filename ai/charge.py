"""Steer at the nearest enemy, fast from afar and slow up close. Exact, for checking by hand."""

from ftsim.ai import drift
from ftsim.doctrine import STEADY, Order, Ship, View, is_within, nearest_enemy, steer_for

CLOSE = 20


def helm(view: View, ship: Ship) -> Order:
    if len(view.enemies) == 0:
        return STEADY
    enemy = nearest_enemy(view, ship)
    return steer_for(ship, enemy, 2 if is_within(ship, enemy, CLOSE) else 8)


roll_over = drift.roll_over
give_orders = drift.give_orders
fire = drift.fire
defend = drift.defend
launch_fighters = drift.launch_fighters
launch_missiles = drift.launch_missiles
fly_fighters = drift.fly_fighters
fly_missile = drift.fly_missile
attack = drift.attack
