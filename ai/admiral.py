"""The strongest all-rounder: guess the enemy's orders, and look turns ahead at fire both ways.

Each ship weighs the fire that it would give and take after each move, over the orders that the
enemy is likely to write (_search.py). Ships choose one by one, so each allows for where its friends
have been ordered to. What a ship is after is in _aims.py, _reserve.py and _places.py, gunnery in
_gunnery.py, and fighters in _wings.py. For a blockade it calls on `runner` and `picket`.
"""

from ftsim.ai._guessing import (
    THINKS,
    guess_orders,
    is_leaving,
    mean_guess,
    note_chances,
    note_guess,
    note_move,
)
from ftsim.ai._nerve import LIKELIEST, take_stock
from ftsim.ai._search import DITHER, fight, think_for

from ftsim.ai import _gunnery, _wings, picket, runner
from ftsim.doctrine import (
    EDGES,
    Order,
    Ship,
    View,
    at_range,
    can_fight,
    expect,
    has_missiles_aboard,
    is_within,
    manoeuvre,
    move_of,
    nearest_enemy,
    parameter,
    repair_by_worth,
    should_run,
    stand_off_range,
    value,
)

BAR = parameter("bar", 6, 0, 9, "It flies as picket does against a runner with this much thrust")
PICK_WAY = parameter("pick-way", 3, 0, 9, "With this much thrust, it makes an exit as runner does")

_BAR_FORESIGHT, _RUN_FORESIGHT = 0.02, 0.85
_CROWD = 8
"""With more ships in play than this, thinking each enemy's order through gains next to nothing."""


def plan(view: View) -> None:
    guess_orders(view)
    _wings.note_groups(view)
    _gunnery.note_worths(view)
    take_stock(view)
    is_open = 0 < len(view.friends) <= _CROWD - len(view.enemies)
    for enemy in view.enemies:
        if is_open and not is_leaving(enemy):
            note_guess(view, enemy, THINKS, think_for(view, enemy))
        note_chances(view, enemy, int(view.notes[LIKELIEST]))
        if len(view.flights):
            expect(view, enemy, mean_guess(view, enemy))
    if view.goal.exit:
        runner.plan(view)


def can_shell_in_peace(view: View, ship: Ship, target: Ship) -> bool:
    """Whether it can stand off from a target that cannot move, with no other enemy to mind."""
    if stand_off_range(view, ship, target) == 0 or has_missiles_aboard(view, ship):
        return False
    for enemy in view.enemies:
        if enemy.thrust and is_within(ship, enemy, enemy.design.reach + enemy.speed + ship.speed):
            return False
    return True


def order_for(view: View, ship: Ship) -> Order:
    nearest, must_run = nearest_enemy(view, ship), should_run(view, ship)
    if must_run and view.goal.exit & EDGES and ship.thrust >= value(view, PICK_WAY):
        return runner.pick_track(view, ship, _RUN_FORESIGHT, value(view, DITHER))
    if must_run or len(view.enemies) == 0 or can_shell_in_peace(view, ship, nearest):
        return manoeuvre(view, ship, nearest, at_range(min(24.0, ship.design.reach)))
    prey = picket.pick_runner(view, ship)
    has_guns = ship.design.reach > 0 and can_fight(ship)
    if prey is not ship and prey.thrust >= value(view, BAR) and has_guns:
        return picket.bar_the_way(view, ship, prey, _BAR_FORESIGHT)
    return fight(view, ship)


def helm(view: View, ship: Ship) -> Order:
    order = order_for(view, ship)
    note_move(view, ship, move_of(ship, order))
    return order


urgency = _gunnery.urgency
give_orders = _gunnery.give_orders
fire = _gunnery.fire
repair = repair_by_worth
fly_fighters = _wings.fly_fighters
attack = _wings.attack
