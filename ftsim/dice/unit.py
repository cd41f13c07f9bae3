"""A firer or a target, as far as the dice care."""

from collections.abc import Callable, Iterable
from functools import cache
from operator import attrgetter

from attrs import frozen

from ftsim.model.reading.formula import Number
from ftsim.model.rules.rule_set import RuleSet
from ftsim.model.rules.weapons import UNIT_FACTS
from ftsim.model.scenario.written import Tech
from ftsim.model.ships.shipyard import Build


def facts_about(role: str, names: Iterable[str]) -> tuple[str, ...]:
    """Those of the names that are facts of the "firer", or of the "target"."""
    return tuple(sorted(name for name in names if name.startswith(f"{role}.")))


@frozen(cache_hash=True)
class Unit:
    """A fighter or a missile has mass 0."""

    mass: int = 0
    thrust: int = 0
    rated_thrust: int = 0
    screens: int = 0
    armour: int = 0
    armour_boxes: int = 0
    hull: int = 0
    kind: str = ""
    tech: Tech = Tech()

    def facts(self, role: str) -> dict[str, Number]:
        """`role` is "firer" or "target"."""
        names = _FACTS[role]
        return dict(zip(names, self.values_of(names), strict=True))

    def values_of(self, names: tuple[str, ...]) -> tuple[Number, ...]:
        """Of facts such as "firer.mass"."""
        return _reader(names)(self)

    warship = property(lambda self: self.kind == "warship")
    merchant = property(lambda self: self.kind == "merchant")
    station = property(lambda self: self.kind == "station")
    tech_hit = property(lambda self: self.tech.hit)
    tech_damage = property(lambda self: self.tech.damage)


_FACTS = {
    role: tuple(f"{role}.{name}" for name in (*UNIT_FACTS, "tech_hit", "tech_damage"))
    for role in ("firer", "target")
}


@cache
def _reader(names: tuple[str, ...]) -> Callable[[Unit], tuple[Number, ...]]:
    facts = [name.partition(".")[2] for name in names]
    if len(facts) > 1:
        return attrgetter(*facts)
    return lambda unit: (getattr(unit, facts[0]),) if facts else ()


def first_alike(units: Iterable[Unit], names: Iterable[str]) -> dict[Unit, Unit]:
    """For each unit, the first that is the same as a firer, as far as these facts go."""
    read = _reader(facts_about("firer", names))
    firsts: dict[object, Unit] = {}
    return {unit: firsts.setdefault(read(unit), unit) for unit in units}


def states_of(build: Build, rules: RuleSet, tech: Tech) -> list[Unit]:
    """The design after each number of drive hits, with each number of working screens."""
    design, hull = build.design, sum(build.rows)
    return [
        Unit(
            mass=design.mass,
            thrust=thrust,
            rated_thrust=design.thrust,
            screens=level,
            armour=build.armour_levels,
            armour_boxes=build.armour_boxes,
            hull=hull,
            kind=design.kind,
            tech=tech,
        )
        for thrust in build.thrusts
        for level in range(min(design.screens, rules.damage.most_screens) + 1)
    ]
