"""Jumping in, and the danger of a jump near a ship or a rock."""

from ftsim.engine.native.compiler import entry, kernel, subroutine
from ftsim.engine.referee.draws import For, derive, roll, roll_total
from ftsim.engine.referee.geometry import COS, SIN, Located, is_within
from ftsim.engine.referee.log import note
from ftsim.engine.referee.rosters import call_the_roll
from ftsim.engine.rules.damage import harm, number_of
from ftsim.engine.rules.deployment import bring_in, keep_on_table
from ftsim.engine.rules.movement import carry_out
from ftsim.engine.rules.shots import shoot_down
from ftsim.engine.state import Battle, Rules, Ship
from ftsim.engine.terms import Cause, Fate, Happening, Terrain

DANGER_RANGE = 6.0
_MISS, _WAY, _DANGER, _OWN_DAMAGE, _BLAST = range(5)
"""A ship's dice."""


@entry
def is_near_a_rock(rules: Rules, place: Located) -> bool:
    is_near = False
    for feature in rules.terrain:
        reach = feature.radius + DANGER_RANGE
        is_near |= feature.kind == Terrain.ASTEROID and is_within(place, feature, reach)
    return is_near


@kernel
def _is_crowded(battle: Battle, ship: Ship) -> bool:
    is_crowded = is_near_a_rock(battle.rules, ship)
    for other in battle.ships:
        is_crowded |= other.in_play and other is not ship and is_within(ship, other, DANGER_RANGE)
    return is_crowded


@kernel
def _dice(battle: Battle, ship: Ship) -> int:
    return derive(battle.luck ^ ship.key, For.JUMP.value)


@subroutine
def _blast(battle: Battle, ship: Ship) -> None:
    """No screen or armour stops it."""
    key, cause = _dice(battle, ship), number_of(battle, Cause.JUMP)
    for other in battle.ships:
        if other.in_play and other is not ship and is_within(ship, other, DANGER_RANGE):
            harm(battle, other, 0, roll_total(key ^ other.key, _BLAST, 2, 6), cause)
    for flight in battle.flights:
        if flight.in_play and is_within(ship, flight, DANGER_RANGE):
            shoot_down(battle, flight, flight.size, cause)


@subroutine
def begin_jumps(battle: Battle) -> None:
    """Once every ship has moved. One whose drive fails goes on, through whatever lies ahead."""
    wakes = battle.workspace.wakes
    for ship in battle.ships:
        wake = wakes[ship.id]
        wake.is_crowded = ship.in_play and wake.jumps and _is_crowded(battle, ship)
    for ship in battle.ships:
        wake = wakes[ship.id]
        if wake.is_crowded and roll(_dice(battle, ship), _DANGER, 6) == 1:
            wake.jumps = wake.is_crowded = False
            carry_out(ship, 0.5)
            note(battle, Happening.FAILS_TO_JUMP, ship.id, 0, 0)


@subroutine
def jump_out(battle: Battle) -> None:
    """The rest of that die's results. Ships that jump together endanger each other."""
    for ship in battle.ships:
        if battle.workspace.wakes[ship.id].is_crowded and ship.in_play:
            key, cause = _dice(battle, ship), number_of(battle, Cause.JUMP)
            if roll(key, _DANGER, 6) < 5:
                harm(battle, ship, 0, roll(key, _OWN_DAMAGE, 6), cause)
            else:
                harm(battle, ship, 0, ship.design.hull - ship.damage, cause)
                _blast(battle, ship)


@subroutine
def jump_in(battle: Battle) -> None:
    """Each lands a die's length from its point, in any direction, and that is its whole move."""
    wakes = battle.workspace.wakes
    for ship in battle.ships:
        is_due = ship.jumps_in and ship.fate == Fate.NOT_ARRIVED and ship.arrives <= battle.turn
        wakes[ship.id].jumps = is_due
        if is_due:
            miss, way = roll(_dice(battle, ship), _MISS, 6), roll(_dice(battle, ship), _WAY, 12) - 1
            ship.x, ship.y = ship.x + miss * SIN[way], ship.y + miss * COS[way]
            keep_on_table(battle, ship)
            bring_in(battle, ship)
            call_the_roll(ship.side.in_play, ship.side.ships)
    for ship in battle.ships:
        wakes[ship.id].is_crowded = wakes[ship.id].jumps and _is_crowded(battle, ship)
    for ship in battle.ships:
        if wakes[ship.id].is_crowded:
            damage = roll(_dice(battle, ship), _DANGER, 6)
            damage *= roll(_dice(battle, ship), _OWN_DAMAGE, 6) if damage == 6 else 1
            if ship.in_play:
                harm(battle, ship, 0, damage, number_of(battle, Cause.JUMP))
            _blast(battle, ship)
