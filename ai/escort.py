"""Keep station on the ship most worth guarding, near enough for area defence to cover it."""

from ftsim.ai._guessing import note_move, noted_move

from ftsim.doctrine import (
    LOST,
    MANY,
    STEADY,
    Move,
    Order,
    Position,
    Ship,
    View,
    at_range,
    bearing,
    best_range,
    coast,
    distance,
    few_moves,
    goal_weight,
    is_within,
    likely_moves,
    manoeuvre,
    move_of,
    move_risk,
    nearest_enemy,
    offset,
    parameter,
    pick_target,
    should_run,
    travel,
    value,
)

STATION = parameter("station", 3.0, 0, 18, "How far from its ward to keep, on the enemy's side")
LEASH = parameter(
    "leash", 22.0, 0, 48, "With no flights about, it attacks ships this near, straying half as far"
)
BOW = parameter("bow", 1.0, 0, 6, "The error in station worth accepting to face the enemy")


def pick_ward(view: View, ship: Ship) -> Ship:
    """The ship that the goal names, or else a merchant, a carrier or the dearest, even itself."""
    ward, most = ship, 0.0
    for friend in view.friends:
        worth = friend.design.points * (1.0 + 9 * friend.design.merchant + len(friend.bays))
        worth *= 100 if goal_weight(friend) > 1 else 1
        if worth > most:
            worth /= 1 + distance(ship, friend) / 48
            if worth > most:
                ward, most = friend, worth
    return ward


def post_of(view: View, ship: Ship, ward: Ship, threat: int) -> Position:
    """Escorts fan out round the ward, from the bearing of the threat."""
    rank = 0
    for friend in view.friends:
        rank += friend.id < ship.id and friend is not ward
    ahead = coast(ward)
    course = ahead.facing + threat + 2 * ((rank + 1) // 2) * (1 if rank % 2 else -1) + rank // 6
    return travel(Position(ahead.x, ahead.y, course), 0, value(view, STATION) + 2 * (rank // 6))


def is_taken(view: View, ship: Ship, move: Move) -> bool:
    """Whether a friend that has its orders already will end there."""
    is_near = False
    for friend in view.friends:
        is_near |= friend.id < ship.id and is_within(move, noted_move(view, friend), 1.0)
    return is_near


def order_for(view: View, ship: Ship) -> Order:
    ward, enemy = pick_ward(view, ship), nearest_enemy(view, ship)
    leash = value(view, LEASH)
    is_loose = len(view.enemy_flights) == 0 and distance(ship, enemy) < leash
    is_loose = is_loose and distance(ship, ward) < leash / 2
    if ward is not ship and ship.thrust and not is_loose and not should_run(view, ship):
        ahead, threat = coast(ward), coast(enemy)
        post = post_of(view, ship, ward, bearing(ahead, threat))
        later = travel(ahead, 0, 2.0 * ward.speed)
        speed = ward.speed + min(12.0, (offset(ship, post)[0] - ward.speed) / 2)
        best, least, bow = STEADY, 1e9, value(view, BOW)
        if ship.is_vector:
            moves = likely_moves(view, ship, threat, 0.0, MANY)
        else:
            moves = few_moves(view, ship, speed)
        for move in moves:
            error = distance(move, post) + distance(travel(move, 0, 2.0 * move.speed), later) / 4
            error -= bow * offset(move, threat)[0] / (1 + distance(move, threat))
            if error < least:
                error += 2 * move_risk(view, ship, move) + 6 * is_taken(view, ship, move)
                if error < least:
                    best, least = move.order, error
        if least < LOST:
            return best
    target = pick_target(view, ship)
    stance = at_range(best_range(view, ship, target, 0.2) - 1.5)
    return manoeuvre(view, ship, target, stance, quick=True)


def helm(view: View, ship: Ship) -> Order:
    order = order_for(view, ship)
    note_move(view, ship, move_of(ship, order))
    return order
