"""A hull with some of its weapons taken out, and as much mass of one item put in."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from attrs import evolve, frozen

from ftsim.model.rules.rule_set import RuleSet
from ftsim.model.rules.weapons import Weapon
from ftsim.model.ships.design import MOST_SYSTEMS, Design, Fitting
from ftsim.model.ships.kits import Kit, attacks_ships
from ftsim.model.ships.mounts import mount_of
from ftsim.model.ships.pricing import mount_facts
from ftsim.model.ships.shipyard import build, design_facts
from ftsim.study.engagements.fleets import Fleet

_WHOLE, _HALF, _QUARTER = 1.0, 0.5, 0.25


@frozen(eq=False)
class Rearmed:
    stock: Fleet
    opponent: Fleet
    fleet: Fleet
    stripped: Fleet
    """With the same weapons out, and nothing in their place."""
    mounts: int
    listed: float
    """The price of one."""

    @property
    def bare(self) -> float:
        """What it costs without them."""
        return self.fleet.points - self.mounts * self.listed


def rearmed(
    stock: Fleet, opponents: Sequence[Fleet], kit: Kit, rules: RuleSet, is_whole: bool
) -> list[Rearmed]:
    """For each opponent. There are none if the hull has no room for a mount, or may not carry it.

    Only a gun that keeps firing can be a ship's whole armament, and only if `is_whole`. Room for
    1.5 mounts is 1 against half of the opponents and 2 against the rest. In one fleet, the
    better-armed ships would simply be shot first.
    """
    built = stock.first_ship
    design, mass = built.design, kit.mass(built.design, rules)
    kept, freed = _without_weapons(design, rules, _share_for(kit, rules, is_whole), mass)
    if freed < mass:
        return []
    mounts = min(freed / mass, MOST_SYSTEMS / 4) if mass else 1.0

    @cache
    def armed(count: int) -> Fleet:
        name, systems = f"{stock.name} with {count} {kit.label}", (*kept, *kit.times(count))
        return Fleet.of(name, [build(name, evolve(design, systems=systems), rules)])

    def faults(fleet: Fleet) -> set[str]:
        return {each for each in fleet.first_ship.price.faults if not each.startswith("overweight")}

    if faults(armed(math.floor(mounts))) - faults(stock) - faults(armed(0)):
        return []
    totals = [math.floor(0.5 + mounts * at) for at in range(len(opponents) + 1)]
    listed = listed_price(kit, design, rules)
    return [
        Rearmed(stock, foe, armed(after - before), armed(0), after - before, listed)
        for foe, (before, after) in zip(opponents, pairwise(totals), strict=True)
    ]


def listed_price(kit: Kit, design: Design, rules: RuleSet) -> int:
    mount = mount_of(kit.fitting, rules)
    return math.ceil(mount.rule.points(mount_facts(mount, design_facts(design, rules), rules)))


def _share_for(kit: Kit, rules: RuleSet, is_whole: bool) -> float:
    mount = mount_of(kit.fitting, rules)
    if not attacks_ships(mount):
        return _QUARTER
    rule = mount.rule
    is_gun = isinstance(rule, Weapon) and not (rule.shots or rule.flies_as)
    return _WHOLE if is_gun and is_whole else _HALF


def _without_weapons(
    design: Design, rules: RuleSet, share: float, least: float
) -> tuple[list[Fitting], float]:
    """The systems left, and the mass freed: near that share, and a multiple of `least`."""
    singles = [evolve(each, count=1) for each in design.systems for _ in range(each.count)]
    masses = {
        at: Kit(each).mass(design, rules)
        for at, each in enumerate(singles)
        if attacks_ships(mount_of(each, rules))
    }
    total = sum(masses.values())
    removals: dict[float, frozenset[int]] = {0.0: frozenset()}
    # Every other one first, so that what is left is much the same mixture.
    for at in [*masses][::2] + [*masses][1::2]:
        removals = {round(m + masses[at], 2): out | {at} for m, out in removals.items()} | removals

    def misfit(mass: float) -> float:
        return abs(math.remainder(mass, least)) / least + abs(mass / total - share) / 2

    freed = min((m for m in removals if m >= least > 0), key=misfit, default=0.0)
    return [each for at, each in enumerate(singles) if at not in removals[freed]], freed
