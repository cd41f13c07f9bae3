"""What a rule set offers a designer: each weapon and system, with all that it needs to work."""

from collections.abc import Iterator

from attrs import evolve, frozen

from ftsim.model.reading.formula import Number
from ftsim.model.rules.facts import spelt
from ftsim.model.rules.rule_set import RuleSet
from ftsim.model.rules.weapons import Weapon
from ftsim.model.ships.design import Design, Fitting
from ftsim.model.ships.mounts import Mount, is_sized, mount_of
from ftsim.model.ships.pricing import mount_facts
from ftsim.model.ships.shipyard import design_facts

_LOADS = 3
"""The size of a magazine, or of anything else that needs one."""


@frozen
class Kit:
    """One mount, and any that it is no use without: a launcher's magazine, or the reverse."""

    fitting: Fitting
    companions: tuple[Fitting, ...] = ()
    label: str = ""

    def times(self, count: int) -> tuple[Fitting, ...]:
        return tuple(evolve(f, count=count) for f in (self.fitting, *self.companions) if count)

    def mass(self, design: Design, rules: RuleSet) -> float:
        """On that hull."""
        facts = design_facts(design, rules)
        masses: list[Number] = [
            mount_facts(mount_of(each, rules), facts, rules)["mass"] for each in self.times(1)
        ]
        return float(sum(masses))


def attacks_ships(mount: Mount) -> bool:
    rule = mount.rule
    return mount.role == "bay" or bool(
        isinstance(rule, Weapon) and rule.damage and not rule.is_sidearm
    )


def does_nothing(mount: Mount, rules: RuleSet) -> bool:
    """In a battle. A turret does nothing by itself."""
    if mount.role not in ("idle", "structure"):
        return mount.role == "turret"
    read = {name.rpartition(".")[2] for name in rules.read_in_play}
    return not (mount.rule.remembers or read.intersection(map(spelt, rules.labels(mount.type))))


def kits_of(name: str, rules: RuleSet) -> Iterator[Kit]:
    """One for each class and setting of a weapon or system, with its usual arcs."""
    rule, companions = rules.fittings[name], list[Fitting]()
    if isinstance(rule, Weapon) and rule.salvo and rule.salvo.magazine:
        companions.append(_plain(rule.salvo.magazine, rules))
    for other, weapon in rules.weapons.items():
        if weapon.salvo and weapon.salvo.magazine == name and not companions:
            companions.append(_plain(other, rules))
    for class_ in range(1, rule.classes + 1) or [None]:
        for setting in rule.each_setting:
            is_usual = setting == rule.each_setting[0] and not rule.set_before_battle
            chosen = None if is_usual else setting or None
            fitting = evolve(_plain(name, rules), class_=class_, setting=chosen)
            yield Kit(fitting, tuple(companions), rule.label(name, class_, setting))


def _plain(name: str, rules: RuleSet) -> Fitting:
    rule = rules.fittings[name]
    size = _LOADS if is_sized(rule) and rule.role != "bay" else None
    return Fitting(type=name, class_=1 if rule.classes else None, size=size)


def variants_of(kit: Kit, rules: RuleSet) -> list[Kit]:
    """The same with each fan of arcs about the bow, or with each type of fighter."""
    mount, arcs = mount_of(kit.fitting, rules), rules.arcs
    if mount.role == "bay":
        return [evolve(kit, fitting=evolve(kit.fitting, fighters=t)) for t in rules.fighters.types]
    if not isinstance(mount.rule, Weapon) or mount.rule.flight or not attacks_ships(mount):
        return []
    outwards = sorted(range(len(arcs)), key=lambda at: min(at, len(arcs) - at))
    fans = (tuple(arcs[at] for at in sorted(outwards[: count + 1])) for count in range(len(arcs)))
    return [evolve(kit, fitting=evolve(kit.fitting, arcs=f)) for f in fans if f != mount.arcs]
