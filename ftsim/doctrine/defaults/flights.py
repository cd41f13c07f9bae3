"""How fighters and missiles are launched and flown if their doctrine does not say."""

from ftsim.doctrine.defaults.gunnery import needle_target
from ftsim.doctrine.toolkit.edges import LOST, edge_risk
from ftsim.doctrine.toolkit.forecast import boxes_left, nearest_enemy, target_value
from ftsim.doctrine.toolkit.orders import (
    can_launch,
    fly_towards,
    go_home,
    hold_steady,
    launch,
    steer_towards,
    strike,
)
from ftsim.engine.native.compiler import entry, kernel
from ftsim.engine.referee.geometry import Located, Point, bearing, distance, is_within, towards
from ftsim.engine.referee.legal import can_place, flight_of, is_loaded
from ftsim.engine.referee.odds import has_any_shot, odds_at, strike_odds
from ftsim.engine.rules.movement import coast, travel
from ftsim.engine.state import Flight, Ship, View
from ftsim.engine.terms import NOBODY, Kind

_FAST = 18
"""At this speed a small swerve takes a ship out of reach of where it would have coasted to."""
_OVERKILL = 2.5
_NEVER_MEETS = 4


@kernel
def _expected_at(view: View, ship: Ship, guess: int, turns: int) -> Point:
    """Where a ship is likely to be for the attacks of this turn (1) or a later one.

    Guesses of different numbers fan out around a fast ship.
    """
    moves = turns - view.ships_have_moved
    boost = ship.thrust / 2 * (ship.is_runner and ship.side.goal.exit > 0)
    swerve = ((guess + 1) % 3 - 1) * (ship.speed + boost >= _FAST) * min(1, ship.turn_limit)
    x, y, _ = travel(ship, swerve, moves * (ship.speed + boost * (moves + 1) / 2))
    return Point(x, y)


@kernel
def _meeting(view: View, start: Located, flight: Flight, ship: Ship) -> tuple[Point, int]:
    """Where and in how many turns a flight from `start` can first attack, or _NEVER_MEETS."""
    craft = flight.craft
    for turns in range(1, _NEVER_MEETS):
        place = _expected_at(view, ship, flight.id, turns)
        slack = craft.reach * (1.0 if view.ships_have_moved and turns == 1 else 0.5)
        if is_within(start, place, turns * craft.move + slack):
            return place, turns
    return _expected_at(view, ship, 0, 2), _NEVER_MEETS


@kernel
def _best_prey(view: View, flight: Flight) -> int:
    """The enemy ship that is worth most, allowing for the turns needed to reach it."""
    best, most = NOBODY, 0.0
    for enemy in view.enemies:
        worth = min(flight.size * odds_at(flight.odds, enemy.profile, 0).worth, boxes_left(enemy))
        worth *= target_value(view, enemy)
        if worth <= most:
            continue
        goal = _expected_at(view, enemy, 0, 1)
        gap = distance(flight, goal) - flight.craft.reach / 2
        turns = max(1.0, gap / max(1.0, flight.allowance))
        score = worth / (turns * turns * turns)
        if score > most and flight.craft.kind == Kind.MISSILES:
            wide = max(0, abs(bearing(flight, goal)) - 1)
            score /= 1 + wide * wide
        if score > most:
            best, most = enemy.id, score
    return best


@kernel
def _must_rearm(group: Flight, enemy: Ship) -> bool:
    """Whether it has used its ordnance, and its guns are worth little beside that."""
    if group.has_ordnance or not group.craft.has_ordnance or group.carrier == NOBODY:
        return False
    fresh = odds_at(group.craft.fresh, enemy.profile, 0).worth
    return odds_at(group.odds, enemy.profile, 0).worth < fresh / 4


@entry
def default_launch_fighters(view: View, ship: Ship) -> None:
    """Launch once the enemy is a few moves away, and hold steady for a group that can land."""
    if view.rules.carrier_holds_steady and edge_risk(view, ship, coast(ship)) >= LOST:
        return
    is_awaited, enemy = False, nearest_enemy(view, ship)
    for bay in ship.bays:
        group = flight_of(view, bay.flight)
        if can_launch(view, ship, bay):
            closing = group.craft.move + ship.speed + enemy.speed
            # A carrier that keeps out of range may never get any nearer.
            near = max(3 * closing, enemy.design.reach + 2 * group.craft.move)
            if len(view.enemy_flights) or distance(ship, enemy) <= near:
                launch(view, bay)
        elif group.in_play and bay.working and (group.homing or _must_rearm(group, enemy)):
            is_awaited |= is_within(group, coast(ship), group.craft.move)
    if is_awaited and view.rules.carrier_holds_steady:
        hold_steady(view)


@kernel
def _waits_for_more(view: View, group: Flight, prey: Ship, goal: Point) -> bool:
    """Whether a turn's delay would bring up enough other groups to swamp its defences."""
    if not len(prey.defences) or prey.side.goal.exit or prey.speed > group.craft.move / 2:
        return False
    now, next_turn = 0, 0
    for other in view.friendly_flights:
        if other.craft.kind == Kind.FIGHTERS and has_any_shot(other.odds, prey.profile):
            moves = (distance(other, goal) - other.craft.reach) / other.craft.move
            # Groups move in the order of their ids.
            moves += other.id < group.id
            now += other.size * (moves <= 1)
            next_turn += other.size * (1 < moves <= 2)
    return now < 4 * len(prey.defences) and 2 * next_turn >= now


@entry
def default_fly_fighters(view: View, group: Flight) -> None:
    """Mass on the best ship. A group that can harm none goes for fighters, or home to rearm."""
    nearest = nearest_enemy(view, group)
    has_target = is_within(group, nearest, group.craft.reach)
    if _must_rearm(group, nearest):
        carrier = view.ships[group.carrier]
        if carrier.in_play and carrier.systems[group.bay].working:
            go_home(view)
            return
    prey = _best_prey(view, group)
    if prey != NOBODY:
        goal = _meeting(view, group, group, view.ships[prey])[0]
        gap = distance(group, goal) - group.craft.reach
        if not group.is_second_move:
            short = group.craft.reach / 2 * view.ships_have_moved
            if 0 < gap <= group.allowance and _waits_for_more(view, group, view.ships[prey], goal):
                short = 1.5 * group.craft.reach
            fly_towards(view, group, goal, short)
        elif 0 < gap < group.allowance and group.endurance > 1 and not has_target:
            fly_towards(view, group, goal, group.craft.reach / 2)
        return
    quarry, least = NOBODY, 3 * group.allowance
    for other in view.enemy_flights:
        if odds_at(group.odds, other.profile, 0).hit and distance(group, other) < least:
            quarry, least = other.id, distance(group, other)
    if quarry != NOBODY:
        if not group.is_second_move or group.craft.reach < least < group.allowance:
            fly_towards(view, group, flight_of(view, quarry))
    elif not group.is_second_move and group.carrier != NOBODY:
        fly_towards(view, group, _expected_at(view, view.ships[group.carrier], 0, 1))


@entry
def default_attack(view: View, flight: Flight) -> None:
    """The ship in reach where the strike is worth most, or else a flight."""
    best, most = NOBODY, 0.0
    for enemy in view.enemies:
        if not is_within(flight, enemy, flight.craft.reach):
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
        target, system = view.ships[best], NOBODY
        for result in strike_odds(view.rules, flight, target).results:
            system = needle_target(target) if result.knock_out and system == NOBODY else system
        strike(view, target, system)
        return
    for other in view.enemy_flights:
        score = strike_odds(view.rules, flight, other).mean * (0.2 if other.homing else 1.0)
        if score > most:
            best, most = other.id, score
    if best != NOBODY:
        strike(view, flight_of(view, best))


@kernel
def _punch(flight: Flight, size: int, target: Ship) -> float:
    return size * odds_at(flight.craft.fresh, target.profile, 0).worth


@entry
def default_launch_missiles(view: View, ship: Ship) -> None:
    """Launch all that can meet an enemy within two turns, short of overkill."""
    launched = 0.0
    for launcher in ship.launchers:
        if not is_loaded(view, ship, launcher):
            continue
        flight = flight_of(view, launcher.flight)
        craft, is_salvo = flight.craft, flight.craft.kind == Kind.SALVOS
        most_turns = min(2, craft.endurance)
        limit = most_turns * craft.move + craft.reach
        best, place, most, boxes = ship, Point(0.0, 0.0), 0.0, 0
        for enemy in view.enemies:
            if not is_within(ship, enemy, limit + most_turns * (enemy.speed + enemy.thrust)):
                continue
            goal, turns = _meeting(view, ship, flight, enemy)
            if turns > most_turns:
                continue
            goal, boxes = towards(ship, goal, craft.move), boxes + boxes_left(enemy)
            score = target_value(view, enemy) * min(boxes_left(enemy), 12) / (4 + enemy.thrust)
            if score > most and (
                can_place(view, ship, launcher, goal)
                if is_salvo
                else abs(bearing(ship, goal)) <= craft.turn
            ):
                best, place, most = enemy, goal, score
        if most > 0 and can_launch(view, ship, launcher):
            coming = launched
            for other in view.friendly_flights:
                if other.craft.kind != Kind.FIGHTERS and is_within(other, best, limit):
                    coming += _punch(other, other.size, best)
            # Against a fast ship most will miss, so there is no overkill to fear.
            if coming < _OVERKILL * (boxes + 6) or best.speed + best.thrust >= _FAST:
                launch(view, launcher, place.x, place.y)
                launched += _punch(flight, craft.size, best)


@entry
def default_fly_missile(view: View, missile: Flight) -> None:
    """Stop a little short of where it can meet the best target, to keep that ahead."""
    prey = _best_prey(view, missile)
    if prey != NOBODY:
        goal = _meeting(view, missile, missile, view.ships[prey])[0]
        steer_towards(view, missile, goal, missile.craft.reach / 3)
