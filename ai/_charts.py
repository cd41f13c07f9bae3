"""A ship's fire at one kind of target, by range and arc, as a table that is quick to read."""

import math

import numpy as np
from ftsim.ai._danger import Ids, Numbers
from numpy.typing import NDArray

from ftsim.doctrine import (
    LANES,
    Flight,
    Kind,
    Ship,
    View,
    flight_of,
    inner_loop,
    is_armed,
    is_loaded,
    lanes_at,
    odds_at,
    punch,
    put_lanes,
)

Chart = NDArray[np.float32]
MOST_CELLS = 24
"""Of range. The last is out of reach."""
_BLUR = 0.23
"""The share of each cell that comes from its neighbours, since a guessed range is rough."""


def _reach_of(flight: Flight) -> float:
    return flight.craft.move * min(1.5, flight.craft.endurance) + flight.craft.reach / 2


@inner_loop
def longest_reach(view: View, ship: Ship) -> float:
    """Of its guns, or from how far its loaded launchers are worth using."""
    reach = ship.design.reach
    for launcher in ship.launchers:
        if is_loaded(view, ship, launcher):
            reach = max(reach, _reach_of(flight_of(view, launcher.flight)))
    return reach


@inner_loop
def fire_alike(ship: Ship, other: Ship) -> bool:
    """Whether one chart will do for both."""
    if ship.design is not other.design or ship.design.odds_vary:
        return False
    alike = (ship.fire_controls > 0) == (other.fire_controls > 0)
    for number in range(len(ship.weapons)):
        alike &= is_armed(ship.weapons[number]) == is_armed(other.weapons[number])
    return alike


@inner_loop
def _add_line(line: Numbers, cells: int, arcs: int, chart: Chart) -> None:
    """Blur line[1:] into these arcs, and wipe it."""
    line[0] = line[1]
    for cell in range(0, cells, LANES):
        here, beside = lanes_at(line, cell + 1), lanes_at(line, cell) + lanes_at(line, cell + 2)
        damage = (1 - _BLUR) * here + _BLUR / 2 * beside
        for arc in range(len(chart)):
            put_lanes(chart[arc], cell, lanes_at(chart[arc], cell) + damage * (arcs >> arc & 1))
    for cell in range(0, MOST_CELLS, LANES):
        put_lanes(line, cell, 0.0)


@inner_loop
def chart_guns(
    ship: Ship, target: Ship, steps: Ids, width: float, line: Numbers, chart: Chart
) -> None:
    """Add to chart[arc, cell]. `steps` are those of the middle of each cell that guns may reach."""
    weapons, alike, profile, cells = ship.weapons, 0, target.profile, 0
    for number in range(len(weapons) * (ship.fire_controls > 0)):
        weapon, fit = weapons[number], weapons[number].fit
        following = weapons[min(number + 1, len(weapons) - 1)]
        has_same_arcs = following is not weapon and following.arcs == weapon.arcs
        is_same_gun = following.fit.type == fit.type and following.fit.best_worth == fit.best_worth
        alike += is_armed(weapon)
        if has_same_arcs and is_same_gun and not ship.design.odds_vary:
            continue
        share, alike = alike * (0.5 if weapon.shots > 0 and fit.is_rationed else 1.0), 0
        reach = min(len(steps), math.ceil(fit.reach / width)) * (share > 0)
        for cell in range(reach):
            line[cell + 1] += share * odds_at(weapon.odds, profile, steps[cell]).worth
        cells = max(cells, reach)
        if cells and not has_same_arcs:
            _add_line(line, cells + 1, weapon.arcs, chart)
            cells = 0


@inner_loop
def chart_launchers(
    view: View, ship: Ship, target: Ship, weight: float, width: float, chart: Chart
) -> None:
    """A ship launches before it moves, so this is the worth of being placed for next turn."""
    arcs = len(chart)
    for launcher in ship.launchers:
        if is_loaded(view, ship, launcher):
            flight = flight_of(view, launcher.flight)
            damage = weight * punch(flight, target)
            for arc in range(arcs):
                is_ahead = 12 * min(arc, arcs - arc) <= flight.craft.turn * arcs
                if launcher.arcs >> arc & 1 if flight.craft.kind == Kind.SALVOS else is_ahead:
                    for cell in range(min(MOST_CELLS - 1, int(_reach_of(flight) / width))):
                        chart[arc, cell] = np.float64(chart[arc, cell]) + damage
