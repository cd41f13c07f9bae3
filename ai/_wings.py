"""Fighters that shoot down enemy fighters first, when that saves more than a strike would do."""

from ftsim.doctrine import (
    NOBODY,
    Flight,
    Kind,
    Point,
    View,
    coast,
    default_attack,
    default_fly_fighters,
    distance,
    flight_of,
    fly_towards,
    nearest_enemy,
    odds_at,
    parameter,
    screen_ward,
    strike,
    strike_odds,
    towards,
    value,
)

INTERCEPT = parameter("intercept", 3.0, 0, 6, "The strikes that shooting a fighter down will save")
STRIKE = parameter("strike", 0.36, 0, 2, "What a strike given up counts for, after point defence")
CLOSE_SCREEN = parameter(
    "close-screen", 0.0, 0, 1, "The share of its groups that screen a ship, where the rules allow"
)

FIRST_NOTE, GROUPS_NOTED = 20, 28
"""These of view.notes tell whether each enemy group has moved yet this turn."""


def _mark(view: View, group: Flight) -> tuple[int, float]:
    at = FIRST_NOTE + (group.id - len(view.ships)) % GROUPS_NOTED
    return at, group.x + 1000 * group.y


def note_groups(view: View) -> None:
    """Once a turn, in `plan`."""
    for group in view.enemy_flights:
        if group.craft.kind == Kind.FIGHTERS:
            at, mark = _mark(view, group)
            view.notes[at] = mark


def _ends_at(view: View, group: Flight) -> Point:
    """An enemy group that has yet to move is taken to go for our nearest ship."""
    at, mark = _mark(view, group)
    goal, least = Point(group.x, group.y), 1e100
    for ship in view.friends:
        if view.notes[at] == mark and distance(group, ship) < least:
            ahead, least = coast(ship), distance(group, ship)
            goal = Point(ship.x, ship.y) if view.ships_have_moved else Point(ahead.x, ahead.y)
    return towards(group, goal, min(group.craft.move, distance(group, goal) - 3))


def _gain(view: View, group: Flight, other: Flight, coming: float) -> float:
    """The damage saved by firing at another group, with this many kills coming to it already."""
    if other.craft.kind != Kind.FIGHTERS or other.homing or len(view.friends) == 0:
        return 0.0
    kills = min(group.size * odds_at(group.odds, other.profile, 0).mean, other.size - coming)
    strikes = 1.0 if other.has_ordnance else min(value(view, INTERCEPT), other.endurance)
    return kills * strikes * odds_at(other.odds, view.friends[0].profile, 0).worth


def _strike_given_up(view: View, group: Flight) -> float:
    worth = odds_at(group.odds, nearest_enemy(view, group).profile, 0).worth
    return value(view, STRIKE) * (group.size * worth)


def _stays_behind(view: View, group: Flight) -> bool:
    """Whether it is among the share of the side's groups that screens, where the rules allow."""
    if not view.rules.options.screening or group.has_ordnance:
        return False
    groups = screens = 0
    for other in view.friendly_flights:
        groups += other.craft.kind == Kind.FIGHTERS
        screens += other is not group and other.screening != NOBODY
    return screens + 0.5 <= value(view, CLOSE_SCREEN) * groups


def fly_fighters(view: View, group: Flight) -> None:
    goal, most, reach = Point(group.x, group.y), 0.0, group.craft.reach
    given_up = _strike_given_up(view, group)
    for other in view.enemy_flights:
        if distance(group, other) > reach + group.allowance + other.craft.move:
            continue
        gain = _gain(view, group, other, 0.0) - given_up
        if gain > most:
            place = Point(other.x, other.y) if group.is_second_move else _ends_at(view, other)
            if distance(group, place) < reach + group.allowance * (not group.is_second_move):
                goal, most = place, gain
    if most == 0:
        if not (_stays_behind(view, group) and screen_ward(view, group)):
            default_fly_fighters(view, group)
    elif not group.is_second_move:
        # Short of contact, a group that goes for a ship cannot fire back.
        fly_towards(view, group, goal, reach / 2)


def attack(view: View, flight: Flight) -> None:
    best, most, given_up = NOBODY, 0.0, _strike_given_up(view, flight)
    for other in view.enemy_flights:
        if strike_odds(view.rules, flight, other).hit > 0:
            coming = 0.0
            for friend in view.friendly_flights:
                if friend.target == other.id:
                    coming += friend.size * odds_at(friend.odds, other.profile, 0).mean
            gain = _gain(view, flight, other, coming) - given_up
            if gain > most:
                best, most = other.id, gain
    if best == NOBODY:
        default_attack(view, flight)
    else:
        strike(view, flight_of(view, best))
