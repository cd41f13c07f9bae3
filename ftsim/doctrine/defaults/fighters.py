"""How fighters are launched and flown if their doctrine does not say."""

from ftsim.doctrine.defaults.strikes import best_prey, would_be_slaughtered
from ftsim.doctrine.toolkit.edges import LOST
from ftsim.doctrine.toolkit.forecast import nearest_enemy
from ftsim.doctrine.toolkit.hazards import hazards_of, move_risk
from ftsim.doctrine.toolkit.moves import on_table
from ftsim.doctrine.toolkit.orders import (
    can_launch,
    fly_towards,
    go_home,
    hold_steady,
    launch,
    screen,
)
from ftsim.doctrine.toolkit.ordnance import expected_at, meeting
from ftsim.engine.native.compiler import entry, kernel
from ftsim.engine.referee.geometry import Point, distance, is_within
from ftsim.engine.referee.legal import flight_of
from ftsim.engine.referee.odds import has_any_shot, odds_at
from ftsim.engine.rules.movement import coast, move_after, standing
from ftsim.engine.state import Flight, Ship, View
from ftsim.engine.terms import NOBODY, Kind


@kernel
def _must_rearm(group: Flight, enemy: Ship) -> bool:
    """Whether it has used its ordnance, and its guns are worth little beside that."""
    if group.has_ordnance or not group.craft.has_ordnance or group.carrier == NOBODY:
        return False
    fresh = odds_at(group.craft.fresh, enemy.profile, 0).worth
    return odds_at(group.odds, enemy.profile, 0).worth < fresh / 4


@kernel
def _is_now_or_never(view: View, ship: Ship, enemy: Ship) -> bool:
    """Whether a carrier will be under fire before it has braked, and well before the edge."""
    soon = move_after(coast(ship), 0, 0)
    is_threatened = is_within(soon, move_after(coast(enemy), 0, 0), enemy.design.reach)
    is_threatened |= is_within(coast(ship), coast(enemy), enemy.design.reach)
    if view.rules.has_hazards and hazards_of(view, ship, standing(ship), coast(ship), 0)[0]:
        return False
    return is_threatened and len(view.enemies) > 0 and on_table(view, soon)


@entry
def default_launch_fighters(view: View, ship: Ship) -> None:
    """Launch once the enemy is a few moves away, and hold steady for a group that can land."""
    is_awaited, enemy = False, nearest_enemy(view, ship)
    must_steer = ship.design.holds_steady and move_risk(view, ship, coast(ship)) >= LOST
    if must_steer and not _is_now_or_never(view, ship, enemy):
        return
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
    if is_awaited and ship.design.holds_steady and not must_steer:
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
def screen_ward(view: View, group: Flight) -> bool:
    """In `fly_fighters`: screen the dearest ship, if the rules allow and fighters threaten it."""
    if not view.rules.options.screening:
        return False
    ward, most, threats = NOBODY, 0.0, 0
    for ship in view.friends:
        if ship.goal_weight * ship.design.points > most:
            ward, most = ship.id, ship.goal_weight * ship.design.points
    if ward == NOBODY:
        return False
    for other in view.enemy_flights:
        is_armed = other.craft.kind == Kind.FIGHTERS and not other.homing
        threats += is_armed and has_any_shot(other.odds, view.ships[ward].profile)
    for other in view.friendly_flights:
        threats -= other is not group and other.screening != NOBODY
    if threats > 0:
        screen(view, view.ships[ward])
    return threats > 0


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
    prey = best_prey(view, group)
    if prey == NOBODY and screen_ward(view, group):
        return
    if prey != NOBODY:
        goal = meeting(view, group, group, view.ships[prey])[0]
        gap = distance(group, goal) - group.craft.reach
        if would_be_slaughtered(view, group, view.ships[prey]):
            if not group.is_second_move:
                fly_towards(view, group, goal, 1.5 * group.craft.reach)
        elif not group.is_second_move:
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
        fly_towards(view, group, expected_at(view, view.ships[group.carrier], 0, 1))
