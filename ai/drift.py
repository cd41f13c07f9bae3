"""Keep course and speed, and fire at whatever is nearest. Exact, for checking by hand."""

from ftsim.doctrine import (
    EPSILON,
    NOBODY,
    STEADY,
    Flight,
    Order,
    Ship,
    System,
    View,
    aim_all,
    can_defend,
    can_launch,
    can_place,
    defend_against,
    distance,
    flight_of,
    fly_towards,
    inner_loop,
    is_ready,
    is_within,
    launch,
    nearest_enemy,
    shot_odds,
    sight,
    steer_towards,
    strike,
    strike_odds,
)

STOP_SHORT = 3.0
LAUNCH_RANGE = 18.0
FORE_ARC = 1


def helm(view: View, ship: Ship) -> Order:
    return STEADY


def roll_over(view: View, ship: Ship) -> None:
    """It never does."""


def give_orders(view: View, ship: Ship) -> None:
    """It gives none that a rule file adds, and fires all that it can."""


@inner_loop
def has_shot(view: View, ship: Ship, target: Ship) -> bool:
    line = sight(view.rules, ship, target)
    for weapon in ship.weapons:
        if is_ready(view, weapon) and shot_odds(view.rules, weapon, target, line).hit > 0:
            return True
    return False


def nearest_target(view: View, ship: Ship) -> Ship:
    """The nearest enemy that some weapon has a chance to hit, or else the ship itself."""
    reach = 0.0
    for weapon in ship.weapons:
        reach = max(reach, weapon.fit.reach * is_ready(view, weapon))
    target, least = ship, reach + 3 * EPSILON
    for enemy in view.enemies:
        apart = distance(ship, enemy)
        if apart < least - EPSILON and has_shot(view, ship, enemy):
            target, least = enemy, apart
    return target


def fire(view: View, ship: Ship) -> None:
    # The very nearest enemy is usually the one, and is much quicker to find.
    nearest = nearest_enemy(view, ship)
    if len(view.enemies) == 0 or not is_within(ship, nearest, ship.design.reach):
        return
    target = nearest if has_shot(view, ship, nearest) else nearest_target(view, ship)
    if target is not ship:
        aim_all(view, target)


def is_needed_against_ships(view: View, ship: Ship, weapon: System) -> bool:
    if weapon.fit.reach == 0:
        return False
    for enemy in view.enemies:
        if is_within(ship, enemy, weapon.fit.reach) and (
            shot_odds(view.rules, weapon, enemy, sight(view.rules, ship, enemy)).hit > 0
        ):
            return True
    return False


def defend(view: View, ship: Ship) -> None:
    for weapon in ship.defences:
        threat, least = NOBODY, 1e300
        for flight in view.threats:
            apart = distance(ship, flight)
            if apart < least - EPSILON and can_defend(view, ship, weapon, flight):
                threat, least = flight.id, apart
        if threat != NOBODY and not is_needed_against_ships(view, ship, weapon):
            defend_against(view, ship, weapon, flight_of(view, threat))


def launch_fighters(view: View, ship: Ship) -> None:
    for bay in ship.bays:
        if can_launch(view, ship, bay):
            launch(view, bay)


def launch_missiles(view: View, ship: Ship) -> None:
    enemy = nearest_enemy(view, ship)
    line = sight(view.rules, ship, enemy)
    if len(view.enemies) and line.distance <= LAUNCH_RANGE + EPSILON and line.arcs & FORE_ARC:
        for launcher in ship.launchers:
            if can_launch(view, ship, launcher) and can_place(view, ship, launcher, enemy):
                launch(view, launcher, enemy.x, enemy.y)


def fly_fighters(view: View, group: Flight) -> None:
    enemy = nearest_enemy(view, group)
    if len(view.enemies) and not group.is_second_move:
        fly_towards(view, group, enemy, STOP_SHORT)


def fly_missile(view: View, missile: Flight) -> None:
    steer_towards(view, missile, nearest_enemy(view, missile), STOP_SHORT)


def attack(view: View, flight: Flight) -> None:
    target, least = NOBODY, flight.craft.reach + 3 * EPSILON
    for enemy in view.enemies:
        apart = distance(flight, enemy)
        if apart < least - EPSILON and strike_odds(view.rules, flight, enemy).hit > 0:
            target, least = enemy.id, apart
    if target != NOBODY:
        strike(view, view.ships[target])
