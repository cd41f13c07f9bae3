"""Shipbuilding: a design's mass, its points and whatever makes it illegal."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from attrs import frozen

from ftsim.model.reading.formula import Facts, Number
from ftsim.model.rules.facts import DESIGN_FACTS, ZERO
from ftsim.model.rules.rule_set import RuleSet
from ftsim.model.rules.weapons import Weapon
from ftsim.model.ships.mounts import Fighter, Mount


@frozen
class Item:
    """One line of the bill: a part of the ship, or some systems that are alike."""

    name: str
    mass: float
    points: int


@frozen
class Price:
    points: int
    """As the edition's books print it."""
    points_with_fighters: int
    fitted_mass: float
    capacity: float
    faults: tuple[str, ...]
    items: tuple[Item, ...]

    @property
    def legal(self) -> bool:
        return not self.faults


def mount_facts(mount: Mount, ship: Facts, rules: RuleSet) -> dict[str, Number]:
    facts = {**ship, **{f"ship.{name}": ship[name] for name in DESIGN_FACTS}, **mount.facts(rules)}
    return facts | {"mass": 0 if mount.is_free else mount.rule.mass(facts)}


def _counted(mounts: tuple[Mount, ...]) -> Iterator[tuple[Mount, int]]:
    return ((mount, len(list(alike))) for mount, alike in groupby(mounts))


def fitted_facts(mounts: tuple[Mount, ...], ship: Facts, rules: RuleSet) -> dict[str, Number]:
    """`ship`, with its capacity and the count and mass of each kind of system."""
    facts: dict[str, Number] = defaultdict(int, ship)
    facts["capacity"] = rules.construction.capacity(ship)
    for mount, count in _counted(mounts):
        mass = count * mount_facts(mount, ship, rules)["mass"]
        facts["fitted_mass"] += mass
        for label in rules.labels(mount.type):
            facts[f"count.{label.replace('-', '_')}"] += count
            facts[f"mass_of.{label.replace('-', '_')}"] += mass
    for name, part in rules.construction.mass.items():
        facts[f"part.{name.replace('-', '_')}"] = mass = part(facts)
        facts["fitted_mass"] += mass
    return facts


def group_points(fighter: Fighter, size: int, switches: Facts, rules: RuleSet) -> int:
    full = rules.fighters.points(switches) + sum(p.extra_points(switches) for p in fighter.extras)
    return math.ceil(full * size / fighter.group)


def price_of(mounts: tuple[Mount, ...], ship: Facts, rules: RuleSet) -> Price:
    """`ship` holds the design's facts, its hull's and the switches."""
    construction = rules.construction
    facts = fitted_facts(mounts, ship, rules)
    items = [
        Item(
            name,
            float(facts[f"part.{name.replace('-', '_')}"]),
            math.ceil(construction.points.get(name, ZERO)(facts)),
        )
        for name in construction.points | construction.mass
    ]
    faults = [limit.says for limit in construction.limits.values() if not limit.ok(facts)]
    used, capacity = float(facts["fitted_mass"]), float(facts["capacity"])
    if used > capacity:
        faults.insert(0, f"overweight: it carries {used:g} mass and has room for {capacity:g}")
    for mount, count in _counted(tuple(mount for mount in mounts if not mount.is_free)):
        own = mount_facts(mount, ship, rules)
        name = f"{count} x " * (count > 1) + mount.label
        if 0 < len(mount.arcs) < len(rules.arcs):
            name += f" ({', '.join(mount.arcs)})"
        points = count * math.ceil(mount.rule.points(own))
        items.append(Item(name, float(count * own["mass"]), points))
        has_arcs = isinstance(mount.rule, Weapon) and not mount.rule.fires_aft
        limits = {**(construction.weapon_limits if has_arcs else {}), **mount.rule.limits}
        faults += [f"{mount.label}: {limit.says}" for limit in limits.values() if not limit.ok(own)]
    fighters = sum(group_points(m.fighter, m.size, ship, rules) for m in mounts if m.fighter)
    if construction.adjustment:
        total = facts | {"total": sum(item.points for item in items)}
        items.append(Item("adjustment", 0, math.ceil(construction.adjustment(total))))
    points = sum(item.points for item in items)
    items.append(Item("fighters", 0, fighters * construction.fighters_in_price))
    return Price(
        points=points + items[-1].points,
        points_with_fighters=points + fighters,
        fitted_mass=used,
        capacity=capacity,
        faults=tuple(dict.fromkeys(faults)),
        items=tuple(item for item in items if item.mass or item.points),
    )
