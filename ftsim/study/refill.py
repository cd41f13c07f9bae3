"""Refilling fleets to a points budget when a price changes.

A budget seldom buys a whole number of ships. Rounding down would charge a side for points that it
cannot spend, so 9.4 ships are played as 9 ships in six battles out of ten and 10 in the other four.
"""

import math
from collections.abc import Mapping
from itertools import accumulate, pairwise
from typing import Any

from attrs import frozen

from ftsim.errors import InputError
from ftsim.model.schema import unstructure
from ftsim.model.setup import Force
from ftsim.model.shipyard import build
from ftsim.study.cases import Case
from ftsim.study.match import Match


@frozen
class Line:
    """One line of a side's ships."""

    key: str
    price: int
    count: float
    has_budget: bool

    def setting(self, ships: int) -> dict[str, Any]:
        if self.has_budget:
            return {f"{self.key}.budget": ships * self.price}
        return {f"{self.key}.count": ships}


@frozen
class Refilled:
    matches: tuple[tuple[Match, float], ...]
    """Each with the share of battles that it stands for."""
    ships: dict[str, float]
    """By side, of those that were refilled."""


def prices_in(match: Match, force: Force) -> list[int]:
    scenario, rules = match.setup.scenario, match.setup.rules
    names = [str(squadron.design) for squadron in force.side.ships]
    known = {ship.build.name: ship.build for ship in force.ships}
    builds = (
        known.get(n) or build(n, scenario.designs[n], rules, force.side.tech.rows) for n in names
    )
    return [max(1, built.price.points_with_fighters) for built in builds]


def refill(case: Case, changes: Mapping[str, Any], budgets: Mapping[str, float]) -> Refilled:
    """Lines with a budget of their own keep it. The rest share what is left of their side's."""
    match = case.match(changes)
    forces, scenario = match.setup.forces, match.setup.scenario
    sides = {f.name: lines for f in forces if (lines := _lines(match, f, budgets.get(f.name)))}
    if not sides:
        return Refilled(((match, 1.0),), {})
    # A fleet file's ships have no keys to set until they are spelt out.
    spelt = {"designs": unstructure(scenario.designs)}
    spelt |= {f'sides."{name}".ships': unstructure(scenario.sides[name].ships) for name in sides}
    # One number from 0 to 1 rounds a side's running total of ships. So each line is rounded up just
    # as often as it should be, and the side is never a whole ship over or under.
    totals = {name: [0, *accumulate(line.count for line in lines)] for name, lines in sides.items()}
    cuts = sorted({1.0, *(round(total % 1, 6) for own in totals.values() for total in own)})
    matches = []
    for below, above in pairwise(cuts):
        settings = {**changes, **spelt}
        for name, lines in sides.items():
            wholes = [math.floor(total + 1 - (below + above) / 2) for total in totals[name]]
            for line, (before, after) in zip(lines, pairwise(wholes), strict=True):
                settings |= line.setting(after - before)
        matches.append((case.match(settings), above - below))
    ships = {
        force.name: sum(len(m.setup.forces[at].ships) * share for m, share in matches)
        for at, force in enumerate(forces)
        if force.name in sides
    }
    return Refilled(tuple(matches), ships)


def _lines(match: Match, force: Force, budget: float | None) -> list[Line]:
    squadrons = list(zip(force.side.ships, prices_in(match, force), strict=True))
    counts = [1 if squadron.count is None else squadron.count for squadron, _ in squadrons]
    set_aside = sum(squadron.budget or 0 for squadron, _ in squadrons)
    cost = sum(
        n * price for n, (s, price) in zip(counts, squadrons, strict=True) if s.budget is None
    )
    lines = []
    for at, (squadron, price) in enumerate(squadrons):
        key = f'sides."{force.name}".ships[{at}]'
        if squadron.budget is not None:
            lines.append(Line(key, price, squadron.budget / price, True))
        elif budget is not None and cost:
            count = counts[at] * max(0, budget - set_aside) / cost
            lines.append(Line(key, price, count, False))
    if len(lines) == len(squadrons) > 0 and sum(line.count for line in lines) < 1:
        raise InputError(
            f"--budget: side {force.name} cannot afford a ship at every value tried. Raise it, or "
            "narrow the range."
        )
    return lines
