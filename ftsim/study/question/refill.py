"""Refilling fleets to a points budget when a price changes.

A budget seldom buys a whole number of ships. Rounding down would charge a side for points that it
cannot spend, so 9.4 ships are played as 9 ships in six battles out of ten and 10 in the other four.
"""

import math
from collections.abc import Mapping
from itertools import accumulate, pairwise

from attrs import evolve, frozen

from ftsim.errors import InputError
from ftsim.model.reading.schema import unstructure
from ftsim.model.reading.settings import key_text
from ftsim.model.scenario.changes import Change
from ftsim.model.scenario.setup import Force, set_up
from ftsim.model.scenario.written import Squadron
from ftsim.model.ships.shipyard import build
from ftsim.play.draft import Draft


@frozen
class Refilled:
    matches: tuple[tuple[Draft, float], ...]
    """Each with the share of battles that it stands for."""
    ships: frozendict[str, float]
    """By side, of those that were refilled."""


def prices_in(draft: Draft, force: Force) -> list[int]:
    scenario, rules = draft.setup.scenario, draft.setup.rules
    names = [str(squadron.design) for squadron in force.side.ships]
    known = {ship.build.name: ship.build for ship in force.ships}
    builds = (
        known.get(n) or build(n, scenario.designs[n], rules, force.side.tech.rows) for n in names
    )
    return [max(1, built.price.points_with_fighters) for built in builds]


def refill(draft: Draft, budgets: Mapping[str, float]) -> Refilled:
    """Lines with a budget of their own keep it. The rest share what is left of their side's."""
    forces = draft.setup.forces
    sides = {f.name: counts for f in forces if (counts := _counts(draft, f, budgets.get(f.name)))}
    if not sides:
        return Refilled(((draft, 1.0),), frozendict())
    # One number from 0 to 1 rounds a side's running total of ships. So each line is rounded up just
    # as often as it should be, and the side is never a whole ship over or under.
    totals = {name: [0, *accumulate(counts.values())] for name, counts in sides.items()}
    cuts = sorted({1.0, *(round(total % 1, 6) for own in totals.values() for total in own)})
    matches = []
    for below, above in pairwise(cuts):
        fleets = {}
        for name, counts in sides.items():
            ships = list(draft.setup.scenario.sides[name].ships)
            wholes = [math.floor(total + 1 - (below + above) / 2) for total in totals[name]]
            for at, (before, after) in zip(counts, pairwise(wholes), strict=True):
                ships[at] = evolve(ships[at], count=after - before, budget=None)
            fleets[name] = tuple(ships)
        matches.append((_with_ships(draft, fleets), above - below))
    means = {
        force.name: sum(len(m.setup.forces[at].ships) * share for m, share in matches)
        for at, force in enumerate(forces)
        if force.name in sides
    }
    return Refilled(tuple(matches), frozendict(means))


def _with_ships(draft: Draft, fleets: Mapping[str, tuple[Squadron, ...]]) -> Draft:
    setup, request = draft.setup, draft.request
    sides = {n: evolve(s, ships=fleets.get(n, s.ships)) for n, s in setup.scenario.sides.items()}
    refilled = set_up(evolve(setup.scenario, sides=frozendict(sides)), setup.rules)
    # So that the command in an error replays these very fleets.
    spelt = [Change("designs", unstructure(setup.scenario.designs), "--budget")]
    spelt += [
        Change(key_text("sides", name, "ships"), unstructure(ships), "--budget")
        for name, ships in fleets.items()
    ]
    return evolve(
        draft,
        setup=evolve(setup, scenario=refilled.scenario, forces=refilled.forces),
        request=evolve(request, changes=request.changes.under(spelt)),
    )


def _counts(draft: Draft, force: Force, budget: float | None) -> dict[int, float]:
    """The ships that each refilled line can afford, by its place among the side's."""
    squadrons = list(zip(force.side.ships, prices_in(draft, force), strict=True))
    written = [1 if squadron.count is None else squadron.count for squadron, _ in squadrons]
    set_aside = sum(squadron.budget or 0 for squadron, _ in squadrons)
    cost = sum(
        n * price for n, (s, price) in zip(written, squadrons, strict=True) if s.budget is None
    )
    counts = {}
    for at, (squadron, price) in enumerate(squadrons):
        if squadron.budget is not None:
            counts[at] = squadron.budget / price
        elif budget is not None and cost:
            counts[at] = written[at] * max(0, budget - set_aside) / cost
    if len(counts) == len(squadrons) > 0 and sum(counts.values()) < 1:
        raise InputError(
            f"--budget: side {force.name} cannot afford a ship at every value tried. Raise it, or "
            "narrow the range."
        )
    return counts
