"""Which odds a shot has. The engine rolls on these, and doctrines plan with them."""

from ftsim.engine.native.compiler import entry, kernel
from ftsim.engine.native.deferred import deferred
from ftsim.engine.referee.draws import For, roll, ticket
from ftsim.engine.referee.geometry import (
    Pose,
    Position,
    Sight,
    cover_between,
    distance,
    is_within,
    pose_of,
    sight,
    step_of,
)
from ftsim.engine.state import GUIDE, Flight, Odds, OddsTable, Result, Rules, Ship, System, View
from ftsim.engine.terms import NOBODY, Covers, Need


@entry
def odds_at(table: OddsTable, profile: int, step: int) -> Odds:
    """Against a target's profile, at a step of range from `step_of`."""
    row = table[profile]
    return row[min(step, len(row) - 1)]


@kernel
def draw_result(odds: Odds, key: int, number: int) -> Result:
    chance = ticket(key, For.SHOT + number)
    result = odds.guide[roll(key, For.SHOT + number, GUIDE) - 1]
    while result.up_to <= chance:
        result = odds.results[result.number + 1]
    return result


@kernel
def has_any_shot(table: OddsTable, profile: int) -> bool:
    """At any range."""
    return len(table[profile]) > 1


@entry
def lock_on_chance(rules: Rules, line: Sight) -> float:
    """That a ship's guns get to fire at all."""
    return rules.options.lock_on if line.is_veiled else 1.0


@entry
def shot_odds(rules: Rules, weapon: System, target: Ship, line: Sight) -> Odds:
    """The weapon's odds along a line of sight, whether or not it is ready."""
    profile = target.profile + line.slant
    if weapon.arcs & line.arcs:
        return odds_at(weapon.odds, profile, line.step)
    return rules.no_shot


@entry
def strike_odds(rules: Rules, flight: Flight, target: Ship | Flight) -> Odds:
    """The odds of each fighter or missile of a flight."""
    line = sight(rules, flight, target)
    if line.arcs & ~flight.craft.blind_arcs:
        return odds_at(flight.odds, target.profile + line.slant, line.step)
    return rules.no_shot


@entry
def guards_friend(view: View, ship: Ship, flight: Flight) -> bool:
    """Whether firing at this flight would defend a ship other than `ship`."""
    return flight.target != ship.id and 0 <= flight.target < len(view.ships)


@deferred(Need.INTRICACY)
def _bears(rules: Rules, weapon: System, ship: Pose, flight: Pose) -> bool:
    arcs = sight(rules, Position(ship.x, ship.y, ship.course), flight).arcs
    return (weapon.arcs | weapon.fit.spare_arcs) & arcs != 0


@entry
def defence_odds(view: View, ship: Ship, weapon: System, flight: Flight) -> Odds:
    """The weapon's odds against a flight, whether or not it is ready."""
    rules, fit = view.rules, weapon.fit
    if flight.foe != NOBODY or ship.out_of_control:
        return rules.no_shot
    if fit.covers == Covers.FLAK:
        line = sight(rules, ship, flight)
        bears = weapon.arcs & line.arcs and not ship.jumping
        return odds_at(weapon.odds, flight.profile, line.step) if bears else rules.no_shot
    apart = distance(ship, flight)
    covered = flight.target == ship.id or fit.covers == Covers.AREA
    may_guard = fit.covers != Covers.OWN_SHIP and guards_friend(view, ship, flight)
    if may_guard and is_within(ship, view.ships[flight.target], fit.cover_range):
        covered, apart = True, min(apart, fit.cover_range)
    if not covered or (fit.defence_needs_fire_control and ship.fire_controls == 0):
        return rules.no_shot
    if cover_between(rules, ship, flight)[0]:
        return rules.no_shot
    if fit.defends_in_arcs and not _bears(rules, weapon, pose_of(ship), pose_of(flight)):
        return rules.no_shot
    return odds_at(weapon.odds, flight.profile, step_of(rules, apart))
