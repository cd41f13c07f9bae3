"""A firer or a target, as far as the dice care."""

from collections.abc import Iterable, Mapping

from attrs import evolve, frozen

from ftsim.model.reading.formula import Number
from ftsim.model.rules.facts import TECH_FACTS, UNIT_FACTS
from ftsim.model.scenario.written import Tech
from ftsim.model.ships.shipyard import Build

_FIELDS = {
    f"{role}.{name}": name
    for role in ("firer", "target", "ship")
    for name in (*UNIT_FACTS, *TECH_FACTS)
}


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
    armour_layers: int = 0
    skill: int = 0
    record: frozendict[str, Number] = frozendict()
    """Every other fact, without its "firer." or "target.". One that is not here is 0.

    A mount's own gauges are under ".name", and an angle is under its whole name.
    """

    def value(self, name: str) -> Number:
        """Of a fact as a formula writes it."""
        if field := _FIELDS.get(name):
            value: Number = getattr(self, field)
            return value
        role, _, fact = name.rpartition(".")
        return self.record.get(name if role else f".{name}", self.record.get(fact, 0))

    def values_of(self, names: Iterable[str]) -> tuple[Number, ...]:
        return tuple(map(self.value, names))

    def facts(self, names: Iterable[str]) -> dict[str, Number]:
        return {name: self.value(name) for name in names}

    def noting(self, facts: Mapping[str, Number]) -> Unit:
        return evolve(self, record=self.record | frozendict(facts)) if facts else self

    warship = property(lambda self: self.kind == "warship")
    merchant = property(lambda self: self.kind == "merchant")
    station = property(lambda self: self.kind == "station")
    tech_hit = property(lambda self: self.tech.hit)
    tech_damage = property(lambda self: self.tech.damage)


def unit_of(build: Build, tech: Tech, drive_hits: int = 0, screens: int | None = None) -> Unit:
    """With all its screens up, unless told otherwise."""
    design = build.design
    return Unit(
        mass=design.mass,
        thrust=build.thrusts[drive_hits],
        rated_thrust=design.thrust,
        screens=build.screens if screens is None else screens,
        armour=build.armour_levels,
        armour_boxes=build.armour_boxes,
        hull=sum(build.rows),
        kind=design.kind,
        tech=tech,
        armour_layers=sum(map(bool, design.layers)) * bool(build.armour_boxes),
    )
