"""Fighter screens, which travel with their ship and must be fought before it can be reached."""

from ftsim.engine.native.compiler import kernel, phase
from ftsim.engine.referee.geometry import Point
from ftsim.engine.referee.legal import flight_of
from ftsim.engine.referee.log import new_entry
from ftsim.engine.referee.odds import odds_at
from ftsim.engine.rules.fighters import fly_group_to
from ftsim.engine.state import Battle, Flight
from ftsim.engine.terms import NOBODY, Happening, Kind


@phase
def following_phase(battle: Battle) -> None:
    for group in battle.flights:
        if group.screening != NOBODY:
            ship = battle.ships[group.screening]
            if ship.in_play and not group.homing:
                fly_group_to(battle, group, Point(ship.x, ship.y))
            else:
                group.screening = NOBODY


@kernel
def _attacker_for(battle: Battle, screen: Flight) -> int:
    """A group that went for the screen by choice, or else the weakest of the strike."""
    ship, chosen, least = battle.ships[screen.screening], NOBODY, 1e100
    for group in screen.side.enemy.flying:
        if group.target == screen.id:
            return group.id
        if group.target == ship.id and group.craft.kind == Kind.FIGHTERS:
            worth = group.size * odds_at(group.odds, ship.profile, 0).worth
            if worth < least:
                chosen, least = group.id, worth
    return chosen


@kernel
def _is_attacked(screen: Flight) -> bool:
    is_attacked = False
    for group in screen.side.enemy.flying:
        is_attacked |= group.target == screen.screening and group.craft.kind == Kind.FIGHTERS
    return is_attacked


@phase
def barring_phase(battle: Battle) -> None:
    """Each screen takes one group into a dogfight. One that strikes a ship is off duty."""
    for screen in battle.flights:
        if 0 <= screen.target < len(battle.ships):
            screen.screening = NOBODY
    for screen in battle.flights:
        if screen.screening != NOBODY and _is_attacked(screen):
            group = flight_of(battle, _attacker_for(battle, screen))
            group.target, screen.target = screen.id, group.id
            group.foe, screen.foe = screen.id, group.id
            if battle.logging:
                new_entry(battle, Happening.TARGETS, screen.id, group.id)
