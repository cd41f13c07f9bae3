"""What fighters and missiles go for if their doctrine does not say."""

from ftsim.doctrine.defaults.gunnery import needle_target, system_worth
from ftsim.doctrine.toolkit.forecast import boxes_left, target_value
from ftsim.doctrine.toolkit.orders import press_on, snipe, strike
from ftsim.doctrine.toolkit.ordnance import expected_at, flak
from ftsim.engine.native.compiler import entry, kernel
from ftsim.engine.referee.geometry import bearing, distance, is_within
from ftsim.engine.referee.legal import flight_of
from ftsim.engine.referee.odds import has_any_shot, odds_at, strike_odds
from ftsim.engine.state import Flight, Ship, View
from ftsim.engine.terms import NOBODY, Kind

_SLAUGHTER = 0.25
"""Fighters keep clear of a ship if less than this share of them would live to strike it."""
_LAST_CHANCE = 3
"""Unless there are only this many turns left."""
_SYSTEM_LASTS = 4.0


@kernel
def _strike_force(view: View, flight: Flight, enemy: Ship) -> int:
    """How many of the flight's kind could attack the ship along with it."""
    count, near = 0, distance(flight, enemy) + flight.craft.move
    for other in view.friendly_flights:
        if other.craft.kind == flight.craft.kind and not other.homing:
            joins = has_any_shot(other.odds, enemy.profile) and is_within(other, enemy, near)
            count += other.size * joins
    return max(1, count)


@kernel
def _survivors(view: View, flight: Flight, enemy: Ship) -> float:
    """The share that would get through the ship's point defence."""
    kills = flak(flight, enemy)
    return max(0.05, 1 - 0.8 * kills / _strike_force(view, flight, enemy)) if kills else 1.0


@kernel
def would_be_slaughtered(view: View, group: Flight, enemy: Ship) -> bool:
    """Whether to leave the ship to friends' guns, which will thin its defences."""
    has_guns = False
    for friend in view.friends:
        has_guns |= friend.fire_controls > 0 and len(friend.weapons) > len(friend.bays)
    can_wait = has_guns and view.turns - view.turn >= _LAST_CHANCE and not enemy.side.goal.exit
    is_fighters = group.craft.kind == Kind.FIGHTERS
    return is_fighters and can_wait and _survivors(view, group, enemy) < _SLAUGHTER


@kernel
def best_prey(view: View, flight: Flight) -> int:
    """The enemy ship that is worth most, allowing for its defences and the turns to reach it."""
    best, most = NOBODY, 0.0
    for enemy in view.enemies:
        worth = min(flight.size * odds_at(flight.odds, enemy.profile, 0).worth, boxes_left(enemy))
        worth *= target_value(view, enemy)
        if worth <= most:
            continue
        goal = expected_at(view, enemy, 0, 1)
        gap = distance(flight, goal) - flight.craft.reach / 2
        turns = max(1.0, gap / max(1.0, flight.allowance))
        score = worth / (turns * turns * turns)
        if score > most and flight.craft.kind == Kind.MISSILES:
            wide = max(0, abs(bearing(flight, goal)) - 1)
            score /= 1 + wide * wide
        if score > most:
            score *= _through(view, flight, enemy)
        if score > most:
            best, most = enemy.id, score
    return best


@kernel
def _through(view: View, flight: Flight, enemy: Ship) -> float:
    """A fighter that is shot down loses its later strikes too."""
    share = _survivors(view, flight, enemy)
    return share * share if flight.craft.kind == Kind.FIGHTERS else share


@kernel
def _is_worth_sniping(view: View, group: Flight, target: Ship) -> bool:
    """One chance in six of a system, for as long as the ship may last, against two dice."""
    number = needle_target(target)
    if number == NOBODY:
        return False
    turns = min(_SYSTEM_LASTS, boxes_left(target) / 4)
    given_up = 2 * odds_at(group.odds, target.profile, 0).worth
    return turns * system_worth(target, target.systems[number]) / 6 > given_up


@kernel
def _is_a_bomber(view: View, group: Flight, target: Ship) -> bool:
    """Whether its fighters do far more to the ship than they could in a dogfight."""
    at_ship = odds_at(group.odds, target.profile, 0).worth
    for other in view.enemy_flights:
        if other.craft.kind == Kind.FIGHTERS:
            return at_ship > 2 * odds_at(group.odds, other.profile, 0).mean
    return False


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
        share = _survivors(view, flight, enemy)
        needed = max(0.1, 1.5 * boxes_left(enemy) - coming * share)
        score = min(worth * share, needed) * target_value(view, enemy) * (1.25 if coming else 1.0)
        if score > most and not (share < _SLAUGHTER and would_be_slaughtered(view, flight, enemy)):
            best, most = enemy.id, score
    if best != NOBODY:
        target, system = view.ships[best], NOBODY
        for result in strike_odds(view.rules, flight, target).results:
            system = needle_target(target) if result.knock_out and system == NOBODY else system
        if flight.has_ace and _is_worth_sniping(view, flight, target):
            snipe(view, target, needle_target(target))
        else:
            strike(view, target, system)
        if view.rules.options.may_press_on and _is_a_bomber(view, flight, target):
            press_on(view)
        return
    for other in view.enemy_flights:
        score = strike_odds(view.rules, flight, other).mean * (0.2 if other.homing else 1.0)
        if score > most:
            best, most = other.id, score
    if best != NOBODY:
        strike(view, flight_of(view, best))
