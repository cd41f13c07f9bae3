"""How fighters and missiles are launched and flown if their doctrine does not say."""

from ftsim.doctrine.forecast import boxes_left, nearest_enemy, target_value
from ftsim.doctrine.moves import coast, on_table
from ftsim.doctrine.orders import (
    can_launch,
    fly_towards,
    go_home,
    hold_steady,
    launch,
    steer_towards,
    strike,
)
from ftsim.engine.compiler import entry, kernel
from ftsim.engine.geometry import Point, bearing, distance, odds_at, towards, travel
from ftsim.engine.legal import can_place, flight_of, strike_odds
from ftsim.engine.state import Flight, Ship, View
from ftsim.engine.terms import NOBODY, Kind


@kernel
def _expected_at(view: View, ship: Ship) -> Point:
    """Where a ship is likely to be when this turn's attacks are made."""
    if view.ships_have_moved:
        return Point(ship.x, ship.y)
    ahead = coast(ship)
    return Point(ahead.x, ahead.y)


@kernel
def _best_prey(view: View, flight: Flight) -> int:
    """The enemy ship that is worth most, allowing for the turns needed to reach it."""
    best, most = NOBODY, 0.0
    for enemy in view.enemies:
        worth = min(flight.size * odds_at(flight.odds, enemy.profile, 0).worth, boxes_left(enemy))
        gap = distance(flight, _expected_at(view, enemy)) - flight.craft.reach / 2
        turns = max(1.0, gap / max(1.0, flight.allowance))
        score = worth * target_value(view, enemy) / (turns * turns * turns)
        if flight.craft.kind == Kind.MISSILES:
            score /= 1 + max(0, abs(bearing(flight, _expected_at(view, enemy))) - 1) ** 2
        if score > most:
            best, most = enemy.id, score
    return best


@entry
def default_launch_fighters(view: View, ship: Ship) -> None:
    """Launch once the enemy is a few moves away, and hold steady for a group that can land."""
    is_awaited = False
    for bay in ship.bays:
        group, enemy = flight_of(view, bay.flight), nearest_enemy(view, ship)
        if can_launch(view, ship, bay):
            closing = group.craft.move + ship.speed + enemy.speed
            if len(view.enemy_flights) or distance(ship, enemy) <= 3 * closing:
                launch(view, bay)
        elif group.in_play and group.homing and bay.working:
            is_awaited |= distance(group, coast(ship)) <= group.craft.move
    if is_awaited and on_table(view, travel(ship, 0, 2.0 * ship.speed)):
        hold_steady(view)


@entry
def default_fly_fighters(view: View, group: Flight) -> None:
    """Go for the best ship. A group that can harm none goes for fighters, or home to rearm."""
    is_second_move = group.allowance != group.craft.move
    prey = _best_prey(view, group)
    if prey != NOBODY:
        goal = _expected_at(view, view.ships[prey])
        gap = distance(group, goal) - group.craft.reach
        if not is_second_move:
            fly_towards(view, group, goal, group.craft.reach / 2 * view.ships_have_moved)
        elif 0 < gap < group.allowance and group.endurance > 1:
            if distance(group, nearest_enemy(view, group)) > group.craft.reach:
                fly_towards(view, group, goal, group.craft.reach / 2)
        return
    quarry, least = NOBODY, 3 * group.allowance
    for other in view.enemy_flights:
        if odds_at(group.odds, other.profile, 0).hit and distance(group, other) < least:
            quarry, least = other.id, distance(group, other)
    must_rearm = group.craft.has_ordnance and not group.has_ordnance
    if quarry != NOBODY and not must_rearm:
        if not is_second_move or group.craft.reach < least < group.allowance:
            fly_towards(view, group, flight_of(view, quarry))
    elif must_rearm:
        go_home(view)
    elif not is_second_move and group.carrier != NOBODY:
        fly_towards(view, group, _expected_at(view, view.ships[group.carrier]))


@entry
def default_attack(view: View, flight: Flight) -> None:
    """The ship in reach where the strike is worth most, or else a flight."""
    best, most = NOBODY, 0.0
    for enemy in view.enemies:
        if distance(flight, enemy) > flight.craft.reach + 1:
            continue
        worth, coming = flight.size * strike_odds(view.rules, flight, enemy).worth, 0.0
        for other in view.friendly_flights:
            if worth and other.target == enemy.id:
                coming += other.size * odds_at(other.odds, enemy.profile, 0).worth
        # Striking together swamps point defence, up to the point of overkill.
        needed = max(0.1, 1.5 * boxes_left(enemy) - coming)
        score = min(worth, needed) * target_value(view, enemy) * (1.25 if coming else 1.0)
        if score > most:
            best, most = enemy.id, score
    if best != NOBODY:
        strike(view, view.ships[best])
        return
    for other in view.enemy_flights:
        score = strike_odds(view.rules, flight, other).mean * (0.2 if other.homing else 1.0)
        if score > most:
            best, most = other.id, score
    if best != NOBODY:
        strike(view, flight_of(view, best))


@entry
def default_launch_missiles(view: View, ship: Ship) -> None:
    """Launch all that can reach an enemy. A salvo goes where its target would coast to."""
    for launcher in ship.launchers:
        if not can_launch(view, ship, launcher):
            continue
        craft = flight_of(view, launcher.flight).craft
        best, most = Point(0.0, 0.0), 0.0
        for enemy in view.enemies:
            goal = _expected_at(view, enemy)
            score = target_value(view, enemy) * min(boxes_left(enemy), 12) / (4 + enemy.thrust)
            if craft.kind == Kind.SALVOS:
                in_reach = distance(ship, goal) <= craft.move + craft.reach / 3
                goal = towards(ship, goal, craft.move)
                in_reach = in_reach and can_place(view, ship, launcher, goal)
            else:
                in_reach = abs(bearing(ship, goal)) <= craft.turn and (
                    distance(ship, goal) <= craft.move * min(2, craft.endurance)
                )
            if in_reach and score > most:
                best, most = goal, score
        if most > 0:
            launch(view, launcher, best.x, best.y)


@entry
def default_fly_missile(view: View, missile: Flight) -> None:
    """Stop a little short of where the best target would coast to, to keep it ahead."""
    prey = _best_prey(view, missile)
    if prey != NOBODY:
        goal = _expected_at(view, view.ships[prey])
        steer_towards(view, missile, goal, missile.craft.reach / 3)
