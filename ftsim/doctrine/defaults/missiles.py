"""How missiles and salvos are launched and flown if their doctrine does not say."""

from ftsim.doctrine.defaults.spending import place_marker
from ftsim.doctrine.defaults.strikes import best_prey
from ftsim.doctrine.toolkit.forecast import boxes_left, target_value
from ftsim.doctrine.toolkit.orders import can_launch, launch, steer_towards
from ftsim.doctrine.toolkit.ordnance import FAST, flak, meeting, punch
from ftsim.engine.native.compiler import entry, kernel
from ftsim.engine.referee.geometry import Located, Point, bearing, distance, is_within, towards
from ftsim.engine.referee.legal import can_place, flight_of, is_loaded
from ftsim.engine.referee.odds import odds_at
from ftsim.engine.state import Flight, Ship, System, View
from ftsim.engine.terms import NOBODY, Kind

_OVERKILL = 2.5
"""Missiles pick their targets late, so they are counted against all the boxes in reach."""
_DOOMED = 0.75
"""No salvo goes at a ship that is expected to lose this share of its boxes to others."""
_CLUSTER = 3.0
_STRAY = 0.5
"""The chance that a salvo aimed at a ship close by takes this one."""


@kernel
def _appeal(view: View, enemy: Ship) -> float:
    return target_value(view, enemy) * min(boxes_left(enemy), 12) / (4 + enemy.thrust)


@kernel
def _share_of(place: Located, goal: Point, reach: float) -> float:
    """Of a salvo placed here, for a ship expected at `goal`. It takes whichever ends up nearest."""
    apart = distance(place, goal)
    return 1.0 if apart <= _CLUSTER / 3 else _STRAY * (apart <= reach - _CLUSTER / 3)


@kernel
def _salvos_at(view: View, ship: Ship, enemy: Ship, goal: Point) -> float:
    """The damage on its way to an enemy, from salvos placed already and those on this sheet."""
    coming = 0.0
    for other in view.friendly_flights:
        if other.craft.kind == Kind.SALVOS:
            coming += _share_of(other, goal, other.craft.reach) * punch(other, enemy)
    for at in range(view.sheet.written):
        line = view.sheet.lines[at]
        other = flight_of(view, ship.systems[line.system].flight)
        if other.craft.kind == Kind.SALVOS:
            coming += _share_of(line, goal, other.craft.reach) * punch(other, enemy)
    return coming


@kernel
def _place_salvo(view: View, ship: Ship, launcher: System, salvo: Flight) -> None:
    """Enough at one ship to swamp its point defence, and then on to the next."""
    place, most = Point(0.0, 0.0), 0.0
    for enemy in view.enemies:
        goal, turns = meeting(view, ship, salvo, enemy)
        score = _appeal(view, enemy) * (punch(salvo, enemy) > 0)
        goal = towards(ship, goal, salvo.craft.move)
        if turns > 1 or 1.5 * score <= most or not can_place(view, ship, launcher, goal):
            continue
        coming = _salvos_at(view, ship, enemy, goal)
        stopped = 0.8 * flak(salvo, enemy) * odds_at(salvo.craft.fresh, enemy.profile, 0).worth
        if coming - stopped >= _DOOMED * boxes_left(enemy):
            # Against a fast ship most will miss, so there is no overkill to fear.
            score *= 0.01 * (view.turn == view.turns or enemy.speed + enemy.thrust >= FAST + 6)
        else:
            score *= max(0.2, min(1.0, 1 - (stopped - coming) / (2 * punch(salvo, enemy) + 0.01)))
            score *= 1.5 if coming else 1.0
        if score > most:
            place, most = goal, score
    if most > 0:
        launch(view, launcher, place.x, place.y)


@kernel
def _launch_missile(
    view: View, ship: Ship, launcher: System, missile: Flight, launched: float
) -> float:
    """If it can meet an enemy within two turns. Gives the damage that this adds to `launched`."""
    craft = missile.craft
    most_turns = min(2, craft.endurance)
    limit = most_turns * craft.move + craft.reach
    best, most, boxes = ship, 0.0, 0
    for enemy in view.enemies:
        if not is_within(ship, enemy, limit + most_turns * (enemy.speed + enemy.thrust)):
            continue
        goal, turns = meeting(view, ship, missile, enemy)
        if turns <= most_turns:
            boxes += boxes_left(enemy)
            if _appeal(view, enemy) > most and abs(bearing(ship, goal)) <= craft.turn:
                best, most = enemy, _appeal(view, enemy)
    if most == 0:
        return 0.0
    for other in view.friendly_flights:
        if other.craft.kind != Kind.FIGHTERS and is_within(other, best, limit):
            launched += punch(other, best)
    if launched >= _OVERKILL * (boxes + 6) and best.speed + best.thrust < FAST:
        return 0.0
    launch(view, launcher, 0.0, 0.0)
    return punch(missile, best)


@entry
def default_launch_missiles(view: View, ship: Ship) -> None:
    """Launch all that can meet an enemy, short of overkill."""
    launched = 0.0
    for launcher in ship.launchers:
        if is_loaded(view, ship, launcher) and can_launch(view, ship, launcher):
            flight = flight_of(view, launcher.flight)
            if len(flight.craft.aimed) or not flight.craft.homes:
                place_marker(view, ship, launcher, flight)
            elif flight.craft.kind == Kind.SALVOS:
                _place_salvo(view, ship, launcher, flight)
            else:
                launched += _launch_missile(view, ship, launcher, flight, launched)


@entry
def default_fly_missile(view: View, missile: Flight) -> None:
    """Stop a little short of where it can meet the best target, to keep that ahead."""
    prey = best_prey(view, missile)
    if prey != NOBODY:
        goal = meeting(view, missile, missile, view.ships[prey])[0]
        steer_towards(view, missile, goal, missile.craft.reach / 3)
