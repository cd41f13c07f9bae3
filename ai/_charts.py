"""A ship's fire at one kind of target, by range and arc, as a table that is quick to read."""

import math

import numpy as np
from ftsim.ai._danger import Ids, Numbers

from ftsim.doctrine import (
    Flight,
    Kind,
    Ship,
    View,
    flight_of,
    inner_loop,
    is_armed,
    is_loaded,
    odds_at,
    punch,
)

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
def chart_guns(
    view: View, ship: Ship, target: Ship, steps: Ids, width: float, chart: Numbers
) -> None:
    """Add to chart[cell, arc]. `steps` are those of the middle of each cell."""
    weapons, alike, profile, blur = ship.weapons, 0, target.profile, _BLUR
    for number in range(len(weapons) * (ship.fire_controls > 0)):
        weapon, fit = weapons[number], weapons[number].fit
        alike += is_armed(weapon)
        if number + 1 < len(weapons):
            other = weapons[number + 1]
            is_same_gun = other.fit.type == fit.type and other.fit.best_worth == fit.best_worth
            if is_same_gun and other.arcs == weapon.arcs and not ship.design.odds_vary:
                continue
        share, alike = alike * (0.5 if weapon.shots > 0 and weapon.fit.is_rationed else 1.0), 0
        if share == 0:
            continue
        odds, arcs = weapon.odds, weapon.arcs
        nearer = here = odds_at(odds, profile, steps[0]).worth
        # Unsigned, so that no time goes on allowing for an index from the end.
        for cell in range(np.uint64(min(len(chart) - 1, 1 + math.ceil(fit.reach / width)))):
            further = odds_at(odds, profile, steps[cell + np.uint64(1)]).worth
            damage = share * (here + blur * ((nearer + further) / 2 - here))
            nearer, here = here, further
            for arc in range(np.uint64(chart.shape[1])):
                chart[cell, arc] += damage if arcs >> int(arc) & 1 else 0.0


@inner_loop
def chart_launchers(
    view: View, ship: Ship, target: Ship, weight: float, width: float, chart: Numbers
) -> None:
    """A ship launches before it moves, so this is the worth of being placed for next turn."""
    arcs = chart.shape[1]
    for launcher in ship.launchers:
        if is_loaded(view, ship, launcher):
            flight = flight_of(view, launcher.flight)
            damage = weight * punch(flight, target)
            for arc in range(arcs):
                is_ahead = 12 * min(arc, arcs - arc) <= flight.craft.turn * arcs
                if launcher.arcs >> arc & 1 if flight.craft.kind == Kind.SALVOS else is_ahead:
                    for cell in range(min(len(chart) - 1, int(_reach_of(flight) / width))):
                        chart[cell, arc] += damage
