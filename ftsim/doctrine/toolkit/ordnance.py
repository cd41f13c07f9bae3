"""Sizing up fighters and missiles: where they can meet a ship, and what they would do to it."""

from ftsim.doctrine.toolkit.forecast import is_armed
from ftsim.engine.native.compiler import entry, kernel
from ftsim.engine.referee.geometry import Located, Point, is_within
from ftsim.engine.referee.legal import flight_of, is_loaded
from ftsim.engine.referee.odds import odds_at
from ftsim.engine.rules.movement import coast, travel
from ftsim.engine.state import Flight, Ship, View
from ftsim.engine.terms import Covers

FAST = 18
"""At this speed a small swerve takes a ship out of reach of where it would have coasted to."""
NEVER_MEETS = 4


@entry
def expect(view: View, enemy: Ship, place: Located) -> None:
    """In `plan`: have fighters and missiles aim here, not where the enemy would coast to."""
    if len(view.expected):
        noted = view.expected[enemy.id]
        noted[0], noted[1], noted[2] = view.turn, place.x, place.y


@kernel
def expected_at(view: View, ship: Ship, guess: int, turns: int) -> Point:
    """Where a ship is likely to be for the attacks of this turn (1) or a later one.

    Guesses of different numbers fan out around a fast ship.
    """
    moves, noted = turns - view.ships_have_moved, view.expected[ship.id]
    is_told = noted[0] == view.turn and not view.ships_have_moved
    boost = ship.thrust / 2 * (ship.is_runner and ship.side.goal.exit > 0 and not is_told)
    swerve = ((guess + 1) % 3 - 1) * (ship.speed + boost >= FAST) * min(1, ship.turn_limit)
    x, y, _ = travel(ship, swerve, moves * (ship.speed + boost * (moves + 1) / 2))
    if is_told:
        ahead = coast(ship)
        return Point(x + moves * (noted[1] - ahead.x), y + moves * (noted[2] - ahead.y))
    return Point(x, y)


@kernel
def meeting(view: View, start: Located, flight: Flight, ship: Ship) -> tuple[Point, int]:
    """Where and in how many turns a flight from `start` can first attack, or NEVER_MEETS."""
    craft = flight.craft
    for turns in range(1, NEVER_MEETS):
        place = expected_at(view, ship, flight.id, turns)
        slack = craft.reach * (1.0 if view.ships_have_moved and turns == 1 else 0.5)
        if is_within(start, place, turns * craft.move + slack):
            return place, turns
    return expected_at(view, ship, 0, 2), NEVER_MEETS


@entry
def punch(flight: Flight, target: Ship) -> float:
    """The damage expected of a whole fresh flight that meets no point defence."""
    craft = flight.craft
    on_target = (craft.size + 1) / 2 if craft.locks_on else float(craft.size)
    return on_target * odds_at(craft.fresh, target.profile, 0).worth


@entry
def flak(flight: Flight, target: Ship) -> float:
    """The kills to expect if this flight attacks the ship, from it and friends that cover it."""
    kills = 0.0
    for ship in target.side.in_play:
        if ship is target or (
            ship.design.cover_reach and is_within(ship, target, ship.design.cover_reach)
        ):
            for weapon in ship.defences:
                covers = weapon.fit.covers
                lacks_control = covers == Covers.WITH_AREA_FIRE_CONTROL and not (
                    ship.area_fire_controls
                )
                guards = covers != Covers.OWN_SHIP and not lacks_control
                if is_armed(weapon) and (ship is target or guards):
                    # A gun that can fire at ships seldom gives that up.
                    is_gun = weapon.fit.reach and weapon.shots < 0 and not weapon.fit.is_sidearm
                    share = 0.3 if is_gun else 1.0
                    kills += share * odds_at(weapon.odds, flight.profile, 0).mean
    return kills


@entry
def has_missiles_aboard(view: View, ship: Ship) -> bool:
    """Whether it could launch a missile or a salvo now."""
    for launcher in ship.launchers:  # noqa: SIM110 (Numba compiles no generator)
        if is_loaded(view, ship, launcher):
            return True
    return False


@entry
def fighters_of(view: View, ship: Ship) -> int:
    """Those of a carrier's fighters that can still strike, in flight or about to be launched."""
    left = 0
    for bay in ship.bays:
        group = flight_of(view, bay.flight)
        is_ready = group.in_play or (bay.working and group.ready_on <= view.turn + 1)
        left += group.size * (is_ready and not group.homing)
    return left
