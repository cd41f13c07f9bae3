"""A hull with some of its weapons taken out, and as much mass of one item put in."""

import math

from attrs import evolve, frozen

from ftsim.model.rules.rule_set import RuleSet
from ftsim.model.rules.weapons import Weapon
from ftsim.model.ships.design import MOST_SYSTEMS, Design, Fitting
from ftsim.model.ships.kits import Kit, attacks_ships
from ftsim.model.ships.mounts import mount_of
from ftsim.model.ships.pricing import mount_facts
from ftsim.model.ships.shipyard import Build, build, design_facts
from ftsim.study.engagements.fleets import Fleet

_COPIES = 20
"""A number of mounts is good to one part in this many."""
_WHOLE, _HALF, _QUARTER = 1.0, 0.5, 0.25


@frozen(eq=False)
class Rearmed:
    stock: Fleet
    fleet: Fleet
    stripped: Fleet
    """With the same weapons out, and nothing in their place."""
    mounts: float
    listed: float
    """The price of one."""

    @property
    def bare(self) -> float:
        """What it costs without them."""
        return self.fleet.points - self.mounts * self.listed


def rearmed(stock: Fleet, kit: Kit, rules: RuleSet, is_whole: bool) -> Rearmed | None:
    """None if the hull has no room for one, or may not carry it.

    Only a gun that keeps firing can be a ship's whole armament, and only if `is_whole`.
    """
    built = stock.lines[0][0]
    design, mass = built.design, kit.mass(built.design, rules)
    kept, freed = _without_weapons(design, rules, _share_for(kit, rules, is_whole), mass)
    if freed < mass:
        return None
    mounts = min(freed / mass, MOST_SYSTEMS / 4) if mass else 1.0
    fewer, more = math.floor(mounts), round(mounts % 1 * _COPIES)

    def armed(count: int, word: str = kit.label) -> Build:
        systems = (*kept, *kit.times(count))
        return build(f"{stock.name} with {count} {word}", evolve(design, systems=systems), rules)

    lines = [(armed(fewer), _COPIES - more), (armed(fewer + 1), more)]
    stripped = armed(0)
    # Ships that cannot each have a whole number of mounts may be overweight, and even out.
    faults = {*lines[0][0].price.faults} - {*built.price.faults, *stripped.price.faults}
    if any(not fault.startswith("overweight") for fault in faults):
        return None
    return Rearmed(
        stock,
        Fleet(f"{stock.name} with {kit.label}", tuple(line for line in lines if line[1]), _COPIES),
        Fleet.of(stripped.name, [stripped]),
        fewer + more / _COPIES,
        listed_price(kit, design, rules),
    )


def listed_price(kit: Kit, design: Design, rules: RuleSet) -> int:
    mount = mount_of(kit.fitting, rules)
    return math.ceil(mount.rule.points(mount_facts(mount, design_facts(design, rules), rules)))


def _share_for(kit: Kit, rules: RuleSet, is_whole: bool) -> float:
    mount = mount_of(kit.fitting, rules)
    if not attacks_ships(mount):
        return _QUARTER
    rule = mount.rule
    is_gun = isinstance(rule, Weapon) and not (rule.shots or rule.flight or rule.salvo)
    return _WHOLE if is_gun and is_whole else _HALF


def _without_weapons(
    design: Design, rules: RuleSet, share: float, least: float
) -> tuple[list[Fitting], float]:
    """The systems left, and the mass freed: that share of its weapons', or room for one mount."""
    singles = [evolve(each, count=1) for each in design.systems for _ in range(each.count)]
    masses = {
        at: Kit(each).mass(design, rules)
        for at, each in enumerate(singles)
        if attacks_ships(mount_of(each, rules))
    }
    wanted = max(least, share * sum(masses.values())) if least else 0
    removed: set[int] = set()
    freed = 0.0
    # Every other one first, so that what is left is much the same mixture.
    for at in [*masses][::2] + [*masses][1::2]:
        if freed < wanted:
            removed, freed = removed | {at}, freed + masses[at]
    return [each for at, each in enumerate(singles) if at not in removed], freed
