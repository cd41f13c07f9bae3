"""Shipbuilding: a design's mass, its points and whatever makes it illegal."""

import math
from collections import defaultdict

from attrs import frozen

from ftsim.model.formula import Facts, Number
from ftsim.model.mounts import Fighter, Mount
from ftsim.model.rules import RuleSet
from ftsim.model.weapons import DESIGN_FACTS, Weapon


@frozen
class Price:
    points: int
    """As the edition's books print it."""
    points_with_fighters: int
    fitted_mass: float
    capacity: float
    faults: tuple[str, ...]

    @property
    def legal(self) -> bool:
        return not self.faults


def mount_facts(mount: Mount, ship: Facts, rules: RuleSet) -> dict[str, Number]:
    facts = {**ship, **{f"ship.{name}": ship[name] for name in DESIGN_FACTS}, **mount.facts(rules)}
    return facts | {"mass": mount.rule.mass(facts)}


def fitted_facts(mounts: tuple[Mount, ...], ship: Facts, rules: RuleSet) -> dict[str, Number]:
    """`ship`, with its capacity and the count and mass of each kind of system."""
    facts: dict[str, Number] = defaultdict(int, ship)
    facts["capacity"] = rules.construction.capacity(ship)
    for mount in mounts:
        mass = mount_facts(mount, ship, rules)["mass"]
        facts["fitted_mass"] += mass
        for label in rules.labels(mount.type):
            facts[f"count.{label.replace('-', '_')}"] += 1
            facts[f"mass_of.{label.replace('-', '_')}"] += mass
    for name, part in rules.construction.mass.items():
        facts[f"part.{name.replace('-', '_')}"] = mass = part(facts)
        facts["fitted_mass"] += mass
    return facts


def group_points(fighter: Fighter, size: int, switches: Facts, rules: RuleSet) -> int:
    full = rules.fighters.points(switches) + sum(p.extra_points(switches) for p in fighter.extras)
    return math.ceil(full * size / rules.fighters.group)


def price_of(mounts: tuple[Mount, ...], ship: Facts, rules: RuleSet) -> Price:
    """`ship` holds the design's facts, its hull's and the switches."""
    construction = rules.construction
    facts = fitted_facts(mounts, ship, rules)
    points = sum(math.ceil(part(facts)) for part in construction.points.values())
    fighters = sum(group_points(m.fighter, m.size, ship, rules) for m in mounts if m.fighter)
    faults = [limit.says for limit in construction.limits.values() if not limit.ok(facts)]
    used, capacity = float(facts["fitted_mass"]), float(facts["capacity"])
    if used > capacity:
        faults.insert(0, f"overweight: it carries {used:g} mass and has room for {capacity:g}")
    for mount in mounts:
        own = mount_facts(mount, ship, rules)
        points += math.ceil(mount.rule.points(own))
        has_arcs = isinstance(mount.rule, Weapon) and not mount.rule.fires_aft
        limits = (construction.weapon_limits if has_arcs else {}) | mount.rule.limits
        faults += [f"{mount.label}: {limit.says}" for limit in limits.values() if not limit.ok(own)]
    listed = points + fighters * construction.fighters_in_price
    return Price(listed, points + fighters, used, capacity, tuple(dict.fromkeys(faults)))
