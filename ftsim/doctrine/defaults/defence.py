"""How a ship allocates its point defence if its doctrine does not say."""

from ftsim.doctrine.toolkit.forecast import boxes_left, is_armed
from ftsim.doctrine.toolkit.orders import can_defend, defend_against
from ftsim.engine.native.compiler import entry, kernel
from ftsim.engine.referee.geometry import is_within, sight
from ftsim.engine.referee.legal import flight_of, is_ready
from ftsim.engine.referee.odds import defence_odds, shot_odds, strike_odds
from ftsim.engine.state import Flight, Ship, System, View
from ftsim.engine.terms import NOBODY, Covers, Kind

_LOITERING = 0.3
"""The threat of a fighter or missile that is attacking no ship this turn, in hull boxes."""


@kernel
def _threat(view: View, flight: Flight) -> float:
    """The damage that one kill saves. A fighter would have come back for more."""
    if not 0 <= flight.target < len(view.ships):
        return _LOITERING * (0.1 if flight.homing else 1.0 if flight.craft.size > 1 else 5.0)
    target = view.ships[flight.target]
    worth = min(strike_odds(view.rules, flight, target).worth, boxes_left(target))
    return worth * (1 + flight.endurance) / 2 if flight.craft.kind == Kind.FIGHTERS else worth


@kernel
def _best_at_ships(view: View, ship: Ship, weapon: System) -> float:
    best = 0.0
    if weapon.fit.reach and ship.fire_controls and is_armed(weapon):
        for enemy in view.enemies:
            if is_within(ship, enemy, weapon.fit.reach):
                line = sight(view.rules, ship, enemy)
                best = max(best, shot_odds(view.rules, weapon, enemy, line).worth)
    return best


@kernel
def _unanswered(view: View, ship: Ship, flight: Flight, kills: float) -> float:
    """How many of `kills` more would still find something to kill."""
    planned = flight.under_fire
    for at in range(view.sheet.written):
        line = view.sheet.lines[at]
        if line.target == flight.id:
            planned += defence_odds(view, ship, ship.systems[line.system], flight).mean
    return min(kills, flight.size) * max(0.05, 1 - 0.7 * planned / flight.size)


@entry
def default_defend(view: View, ship: Ship) -> None:
    """Each mount takes the shot that saves most; a gun, only if that beats firing at ships."""
    for is_gun in (False, True):
        for weapon in ship.defences:
            # Guns that could fire at ships choose last.
            if (weapon.fit.reach > 0 and not weapon.fit.is_sidearm) != is_gun or not is_ready(
                view, weapon
            ):
                continue
            chosen, most = NOBODY, 0.0
            for flight in view.threats:
                if weapon.fit.covers == Covers.OWN_SHIP and flight.target != ship.id:
                    continue
                kills = defence_odds(view, ship, weapon, flight).mean
                if kills > 0:
                    saved = _threat(view, flight)
                    if saved * kills <= most:
                        continue
                    saved *= _unanswered(view, ship, flight, kills)
                    if saved > most and can_defend(view, ship, weapon, flight):
                        chosen, most = flight.id, saved
            # A one-shot weapon is kept for a threat that is worth it.
            floor = 1.0 if weapon.shots > 0 else 0.0
            if chosen != NOBODY and most > max(floor, _best_at_ships(view, ship, weapon)):
                defend_against(view, ship, weapon, flight_of(view, chosen))
