"""Make every decision at random, within the rules. The floor that any doctrine should beat."""

import math

from ftsim.doctrine import (
    NOBODY,
    Flight,
    Order,
    Point,
    Ship,
    View,
    aim,
    assign,
    can_defend,
    can_fire,
    can_give,
    can_launch,
    can_lay,
    can_place,
    can_roll,
    chance,
    defend_against,
    fly_towards,
    give,
    go_home,
    invert,
    jump,
    launch,
    lay,
    legal_moves,
    nearest_enemy,
    needle_target,
    needs_repair,
    on_table,
    press_on,
    screen,
    snipe,
    steer,
    strike,
    strike_odds,
)


def pick(view: View, count: int) -> int:
    return math.floor(chance(view) * count)


def near(view: View, place: Ship, spread: float) -> Point:
    return Point(
        place.x + spread * (2 * chance(view) - 1), place.y + spread * (2 * chance(view) - 1)
    )


def helm(view: View, ship: Ship) -> Order:
    if view.rules.options.jump_danger and ship.has_ftl and chance(view) < 0.05:
        return jump(view)
    moves = legal_moves(view, ship)
    staying = [move for move in moves if on_table(view, move)]
    choices = staying if len(staying) else moves
    return choices[pick(view, len(choices))].order


def roll_over(view: View, ship: Ship) -> None:
    if can_roll(view, ship) and chance(view) < 0.3:
        invert(view)


def give_orders(view: View, ship: Ship) -> None:
    for order in ship.gauges:
        amount = pick(view, order.most + 1)
        if not order.is_for_firing and can_give(view, ship, order, amount):
            give(view, order, amount)


def lay_mines(view: View, ship: Ship) -> None:
    for system in ship.systems:
        if can_lay(view, system) and chance(view) < 0.5:
            lay(view, system, chance(view))


def urgency(view: View, ship: Ship) -> float:
    return chance(view)


def fire(view: View, ship: Ship) -> None:
    for weapon in ship.weapons:
        targets = [enemy.id for enemy in view.enemies if can_fire(view, ship, weapon, enemy)]
        if len(targets):
            aim(view, weapon, view.ships[targets[pick(view, len(targets))]])


def defend(view: View, ship: Ship) -> None:
    flights = view.threats
    for weapon in ship.defences:
        threats = [at for at in range(len(flights)) if can_defend(view, ship, weapon, flights[at])]
        if len(threats):
            defend_against(view, ship, weapon, flights[threats[pick(view, len(threats))]])


def repair(view: View, ship: Ship) -> None:
    free = ship.parties
    for system in ship.systems:
        if free and needs_repair(system):
            parties = pick(view, 1 + min(free, len(view.rules.repair_chances) - 1))
            assign(view, system, parties)
            free -= parties


def launch_fighters(view: View, ship: Ship) -> None:
    for bay in ship.bays:
        if chance(view) < 0.5 and can_launch(view, ship, bay):
            launch(view, bay)


def launch_missiles(view: View, ship: Ship) -> None:
    for launcher in ship.launchers:
        place = near(view, nearest_enemy(view, ship), 6.0)
        is_legal = can_launch(view, ship, launcher) and can_place(view, ship, launcher, place)
        if is_legal and chance(view) < 0.5:
            launch(view, launcher, place.x, place.y)


def fly_fighters(view: View, group: Flight) -> None:
    if chance(view) < 0.1:
        go_home(view)
    elif view.rules.options.screening and len(view.friends) and chance(view) < 0.4:
        screen(view, view.friends[pick(view, len(view.friends))])
    else:
        fly_towards(view, group, near(view, nearest_enemy(view, group), 8.0))


def fly_missile(view: View, missile: Flight) -> None:
    widest = missile.craft.turn
    steer(view, pick(view, 2 * widest + 1) - widest, chance(view) * missile.allowance)


def attack(view: View, flight: Flight) -> None:
    ships = [enemy.id for enemy in view.enemies if strike_odds(view.rules, flight, enemy).hit]
    others = view.enemy_flights
    flights = [at for at in range(len(others)) if strike_odds(view.rules, flight, others[at]).hit]
    choice = pick(view, len(ships) + len(flights))
    if choice < len(ships):
        target = view.ships[ships[choice]]
        if flight.has_ace and needle_target(target) != NOBODY and chance(view) < 0.5:
            snipe(view, target, needle_target(target))
        else:
            strike(view, target)
        if view.rules.options.may_press_on and chance(view) < 0.5:
            press_on(view)
    elif len(flights):
        strike(view, others[flights[choice - len(ships)]])
