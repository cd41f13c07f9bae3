"""A weapon's range bands."""

import math
from fractions import Fraction

from ftsim.model.reading.formula import Facts, Formula, Number, exact
from ftsim.model.reading.schema import formulas_in
from ftsim.model.rules.weapons import Attack

LONGEST_RANGE = 500
FINEST = 20
"""Band edges are whole twentieths of a unit."""


def band_edges(attack: Attack, facts: Facts) -> tuple[Number, ...]:
    """The far edge of each band. The last is the weapon's range."""
    if attack.bands:
        edges = [exact(edge) for edge in attack.bands]
        if edges != sorted(set(edges)) or not edges[0]:
            raise (attack.place / "bands").error("must rise from above 0, as in [6, 18, 30].")
        if attack.band or (attack.range and attack.range(facts) != edges[-1]):
            raise (attack.place / ("band" if attack.band else "range")).error(
                "cannot be given with bands, which lists every edge. Change bands instead."
            )
    else:
        edges = _even_bands(attack, facts)
    if any((edge * FINEST) % 1 for edge in edges):
        raise attack.place.error(f"ranges and bands must be multiples of {1 / FINEST}.")
    return tuple(edges)


def _even_bands(attack: Attack, facts: Facts) -> list[Number]:
    width = attack.band(facts) if attack.band else None
    if width is not None and width < Fraction(1, 2):
        raise (attack.place / "band").error("must be at least 0.5.")
    if attack.range:
        reach = attack.range(facts)
    elif width and (lists := lists_by_band(attack)):
        reach = width * len(lists[0].entries)
    else:
        raise (attack.place / "range").error("is missing. Add range = ... or bands = [...].")
    if not 0 < reach <= LONGEST_RANGE:
        raise (attack.place / "range").error(f"must be above 0 and at most {LONGEST_RANGE}.")
    if width is None:
        return [reach]
    return [min(reach, width * band) for band in range(1, math.ceil(Fraction(reach, width)) + 1)]


def lists_by_band(attack: Attack) -> list[Formula]:
    rolls = {"hit": attack.hit, "damage": attack.damage, "second": attack.second_roll}
    formulas = [formula for formula, _ in formulas_in(rolls)]
    others = (attack.attacks, attack.per_hit, attack.armour, attack.volley, attack.volley_armour)
    every = (*formulas, *others, attack.fires_when)
    return [formula for formula in every if formula and formula.listed_by == "band"]
