"""Keep station on the ship most worth guarding, near enough for area defence to cover it."""

from ftsim.doctrine import (
    Order,
    Ship,
    View,
    at_range,
    coast,
    distance,
    edge_risk,
    few_moves,
    manoeuvre,
    nearest_enemy,
    offset,
    parameter,
    should_run,
    towards,
    travel,
    value,
)

STATION = parameter("station", 2.0, 0, 18, "How far from its ward to keep, on the enemy's side")
LEASH = parameter("leash", 14.0, 0, 48, "With no flights about, it attacks ships this near")
GUN_RANGE = parameter("gun-range", 9.0, 0, 48, "The range to fight at away from its ward")
BOW = parameter("bow", 1.5, 0, 6, "The error in station worth accepting to face the enemy")


def pick_ward(view: View, ship: Ship) -> Ship:
    """The ship that the goal names, or else a merchant, a carrier or the dearest. It may be itself."""
    ward, most = ship, 0.0
    for friend in view.friends:
        worth = friend.design.points * (1.0 + 9 * friend.design.merchant + len(friend.bays))
        for ship_id in view.goal.protect:
            worth *= 100 if ship_id == friend.id else 1
        for ship_id in view.side.enemy.goal.destroy:
            worth *= 100 if ship_id == friend.id else 1
        if worth > most:
            worth /= 1 + distance(ship, friend) / 48
            if worth > most:
                ward, most = friend, worth
    return ward


def helm(view: View, ship: Ship) -> Order:
    ward, enemy = pick_ward(view, ship), nearest_enemy(view, ship)
    is_loose = len(view.enemy_flights) == 0 and distance(ship, enemy) < value(view, LEASH)
    if ward is not ship and ship.thrust and not is_loose and not should_run(view, ship):
        ahead, threat = coast(ward), coast(enemy)
        post = towards(ahead, threat, value(view, STATION))
        later = travel(ahead, 0, 2.0 * ward.speed)
        speed = ward.speed + min(12.0, (offset(ship, post)[0] - ward.speed) / 2)
        best, least, bow = Order(0, 0), 1e9, value(view, BOW)
        for move in few_moves(view, ship, speed):
            error = distance(move, post) + distance(travel(move, 0, 2.0 * move.speed), later) / 4
            error -= bow * offset(move, threat)[0] / (1 + distance(move, threat))
            if error < least:
                error += 10 * edge_risk(view, ship, move)
                if error < least:
                    best, least = move.order, error
        if least < 1000:
            return best
    stance = at_range(value(view, GUN_RANGE))
    return manoeuvre(view, ship, enemy, stance, True)
