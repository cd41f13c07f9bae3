"""The states that a ship can be in, as far as some formulas can tell them apart."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, product
from typing import Any, NamedTuple

from attrs import evolve, frozen

from ftsim.dice.unit import Unit, unit_of
from ftsim.errors import InputError
from ftsim.model.reading.formula import Formula, Number, parts_of, values_of
from ftsim.model.rules.facts import UNIT_FACTS, spelt
from ftsim.model.rules.gauges import OF_A_HIT, SHOTS, Effect
from ftsim.model.rules.rule_set import RuleSet
from ftsim.model.rules.weapons import Equipment
from ftsim.model.scenario.written import Tech
from ftsim.model.ships.design import MOST_SCREENS, MOST_THRUST
from ftsim.model.ships.intricacy import effects_on
from ftsim.model.ships.shipyard import Build

MOST_STATES = 50_000
MOST_READ = 120
"""A speed, or the damage of one attack, reads as this at most."""
_MOST_NEARBY = 12
_MOST_KNOWN = 200
_STEERED = ("thrust", "screens")
"""The facts that effects change."""
_BEHIND = {"drive-hits": "thrust", "generators": "screens"}
_BY_DAMAGE = ("damage", "hull_left", "rows_lost")


class Variable(NamedTuple):
    """Something about a ship that changes in play, from 0 to `most`."""

    reading: str
    """How the engine finds it."""
    fact: str
    most: int
    start: int = 0
    members: tuple[int, ...] = ()
    """The gauges or the mounts that it adds up."""
    plus: int = 0


@frozen
class Chart:
    variables: tuple[Variable, ...]
    offsets: tuple[tuple[int, ...], ...]
    """For each variable, by its value. They add up to a place in `states`."""
    states: tuple[Unit, ...]


def with_effects(unit: Unit, rules: RuleSet, effects: Iterable[Effect]) -> Unit:
    """The rule set's own facts, and then each effect that holds."""
    for name, formula in rules.facts.items():
        unit = unit.noting({spelt(name): formula(facts_for(unit, rules, formula))})
    for effect in effects:
        if effect.when(facts_for(unit, rules, effect.when)):
            for key, most in (("thrust", MOST_THRUST), ("screens", MOST_SCREENS)):
                if formula := getattr(effect, key):
                    value = max(0, min(most, formula.whole(facts_for(unit, rules, formula))))
                    changed: Any = {key: value}
                    unit = evolve(unit, **changed)
    return unit


def facts_for(unit: Unit, rules: RuleSet, *formulas: Formula) -> dict[str, Number]:
    return unit.facts(name for each in formulas for name in each.names) | rules.switch_facts


class States:
    """Of one design. `friends` are its side's designs, which may lend it their systems."""

    def __init__(
        self, build: Build, rules: RuleSet, tech: Tech, turns: int, friends: Sequence[Build] = ()
    ) -> None:
        self.build, self.rules, self._tech = build, rules, tech
        self.effects = effects_on(build, rules)
        self._variables = [*self._of_the_record(turns), *self._of_systems(friends)]
        self._fixed = {f"{r}.{n}" for r in ("firer", "target", "ship") for n in UNIT_FACTS}
        self._fixed -= {f"{r}.{n}" for r in ("firer", "target", "ship") for n in _STEERED}
        self._fixed |= rules.switch_facts.keys()
        starts = (self._facts(each, each.start) for each in self._variables)
        self._charts: dict[object, Chart] = {}
        self._start = {name: value for facts in starts for name, value in facts.items()}

    def unit(self, facts: Mapping[str, Number] = frozendict(), mount: int | None = None) -> Unit:
        """As it starts, but for these facts."""
        return with_effects(self.plain(facts, mount), self.rules, self.effects)

    def plain(self, facts: Mapping[str, Number], mount: int | None) -> Unit:
        """The same, before any effects."""
        own = {each.fact: each.start for each in self._of_a_mount(mount)}
        record = {**self._start, **own, **facts}
        hits, screens = (int(record.pop(key)) for key in ("drive-hits", "generators"))
        if "damage" in facts and "rows_lost" not in facts:
            record |= self._facts(Variable("damage", "damage", 0), int(facts["damage"]))
        return unit_of(self.build, self._tech, hits, screens).noting(record)

    def chart(self, formulas: Iterable[Formula], role: str, mount: int | None = None) -> Chart:
        """For formulas that call the ship "firer", "target" or "ship", and may be a mount's."""
        key = (tuple(formulas), role, mount)
        if key not in self._charts:
            self._charts[key] = self._chart(*key)
        return self._charts[key]

    def _chart(self, formulas: Iterable[Formula], role: str, mount: int | None) -> Chart:
        readers = self._with_sources([(each, role) for each in formulas])
        own = [*self._of_a_mount(mount)]
        shadowed = {each.fact[1:] for each in own}
        sorted_out = {v: self._classes(v, readers, shadowed) for v in (*self._variables, *own)}
        varying = {v: classes for v, classes in sorted_out.items() if max(classes)}
        sizes = [max(classes) + 1 for classes in varying.values()]
        if math.prod(sizes) > MOST_STATES:
            names = ", ".join(each.fact.lstrip(".") for each in varying)
            raise InputError(
                f"{self.rules.name}: its formulas tell over {MOST_STATES:,} states of "
                f"{self.build.name} apart, by {names}. Read fewer of those at once, or read them "
                "in coarser steps, as in min(3, target.speed // 6)."
            )
        strides = [math.prod(sizes[at + 1 :]) for at in range(len(sizes))]
        firsts = [
            [self._facts(v, classes.index(number)) for number in range(size)]
            for (v, classes), size in zip(varying.items(), sizes, strict=True)
        ]
        return Chart(
            tuple(varying),
            tuple(
                tuple(stride * number for number in classes)
                for classes, stride in zip(varying.values(), strides, strict=True)
            ),
            tuple(
                self.unit({key: n for facts in chosen for key, n in facts.items()}, mount)
                for chosen in product(*firsts)
            ),
        )

    def _with_sources(self, readers: list[tuple[Formula, str]]) -> list[tuple[Formula, str]]:
        """With the formulas behind any derived fact that they read."""
        sources = {spelt(name): [formula] for name, formula in self.rules.facts.items()}
        for key in _STEERED:
            own = (each for each in self.effects if getattr(each, key))
            sources[key] = [f for each in own for f in (each.when, getattr(each, key))]
        for formula, role in readers:
            for name in [name for name in sources if f"{role}.{name}" in formula.names]:
                readers += [(source, "ship") for source in sources.pop(name)]
        return readers

    def _classes(
        self, variable: Variable, readers: list[tuple[Formula, str]], shadowed: Collection[str]
    ) -> list[int]:
        """For each of its values, a number that it shares with those that come to the same."""
        parts: list[Formula] = []
        for formula, role in readers if variable.most else ():
            if scope := formula.names.intersection(self._names(variable, role, shadowed)):
                if variable.fact in _BEHIND:
                    return [*range(variable.most + 1)]
                own = {
                    name for name in self._fixed if name.startswith(f"{role}.") or "." not in name
                }
                parts += parts_of([formula], scope, own)
        if not parts:
            return [0]
        whole, numbers = unit_of(self.build, self._tech), dict[object, int]()
        units = (whole.noting(self._facts(variable, value)) for value in range(variable.most + 1))
        values = (values_of(parts, facts_for(unit, self.rules, *parts)) for unit in units)
        return [numbers.setdefault(each, len(numbers)) for each in values]

    def _names(self, variable: Variable, role: str, shadowed: Collection[str]) -> list[str]:
        """By which formulas can read it."""
        fact = _BEHIND.get(variable.fact, variable.fact)
        if fact.startswith("."):
            bare = [fact[1:]] * (role != "target")
        elif fact == "turn":
            bare = [fact] * (role != "firer")
        else:
            bare = [fact] * (
                role == "ship" and variable.reading == "gauge" and fact not in shadowed
            )
        facts = _BY_DAMAGE if fact == "damage" else [fact]
        return [*(n for n in bare if n not in self._fixed), *(f"{role}.{name}" for name in facts)]

    def _facts(self, variable: Variable, value: int) -> dict[str, Number]:
        if variable.fact == "damage":
            ends = [*accumulate(self.build.rows)]
            lost = sum(end <= value for end in ends)
            return dict(zip(_BY_DAMAGE, (value, ends[-1] - value, lost), strict=True))
        return {variable.fact: value + variable.plus}

    def _of_the_record(self, turns: int) -> Iterator[Variable]:
        build = self.build
        own = [m.rule for m in build.mounts if m.role == "fire-control"]
        controls = build.free_fire_controls + sum(getattr(each, "counts_as", 1) for each in own)
        yield Variable("drive-hits", "drive-hits", 2 * bool(build.design.thrust))
        yield Variable("generators", "generators", build.screens, build.screens)
        yield Variable("speed", "speed", MOST_READ)
        yield Variable("turned", "turned", 6)
        yield Variable("damage", "damage", sum(build.rows))
        yield Variable("armour", "armour_left", build.armour_boxes, build.armour_boxes)
        yield Variable("fire-controls", "fire_controls", controls, controls)
        yield Variable("turn", "turn", turns, 1)
        for name in OF_A_HIT:
            yield Variable(name, f".{name}", MOST_READ)

    def _of_systems(self, friends: Sequence[Build]) -> Iterator[Variable]:
        gauges, mounts, rules = self.build.gauges, self.build.mounts, self.rules
        for name in dict.fromkeys(gauge.name for gauge in gauges):
            own = {at: gauge for at, gauge in enumerate(gauges) if gauge.name == name}
            most, start = (sum(getattr(g, key) for g in own.values()) for key in ("most", "start"))
            yield Variable("gauge", spelt(name), most, start, tuple(own))
        read = {name.partition(".")[2] for name in rules.read_in_play} - {*UNIT_FACTS}
        counts = Counter(label for mount in mounts for label in rules.labels(mount.type))
        lent = {
            label: None
            for mount in (mount for friend in (self.build, *friends) for mount in friend.mounts)
            if isinstance(mount.rule, Equipment) and mount.rule.reach
            for label in rules.labels(mount.type)
        }
        for label in (label for label in {**counts, **lent} if spelt(label) in read):
            if label in lent:
                yield Variable("nearby", spelt(label), _MOST_NEARBY, counts[label])
                continue
            having = [at for at, mount in enumerate(mounts) if label in rules.labels(mount.type)]
            losable = tuple(at for at in having if mounts[at].is_a_system)
            fixed = len(having) - len(losable)
            yield Variable("working", spelt(label), len(losable), len(losable), losable, fixed)

    def _of_a_mount(self, mount: int | None) -> Iterator[Variable]:
        if mount is None:
            return
        for at, gauge in enumerate(self.build.gauges):
            if gauge.mount == mount:
                yield Variable("own", f".{spelt(gauge.name)}", gauge.most, gauge.start, (at,))
        if shots := self.build.mounts[mount].shots:
            yield Variable("shots", f".{SHOTS}", shots, shots, (mount,))


_known: dict[object, States] = {}


def states_of(
    build: Build, rules: RuleSet, tech: Tech, turns: int, friends: Sequence[Build]
) -> States:
    """Kept, since a study sets up the same ships hundreds of times. Each holds its own rules."""
    key = (build, id(rules), tech, turns, *friends)
    if (known := _known.get(key)) is None:
        if len(_known) >= _MOST_KNOWN:
            _known.clear()
        known = _known[key] = States(build, rules, tech, turns, friends)
    return known
