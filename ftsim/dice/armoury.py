"""The guns of a rule set, and the facts about a firer or a target that their tables depend on."""

from collections.abc import Callable, Iterable
from functools import cache
from operator import attrgetter

from attrs import evolve, frozen

from ftsim.dice.gun import Gun, facts_about
from ftsim.model.bands import band_edges
from ftsim.model.formula import Facts, Formula, Number
from ftsim.model.rules import Modifier, RuleSet
from ftsim.model.scenario import Tech
from ftsim.model.weapons import UNIT_FACTS, Attack, DamageRoll


@frozen(cache_hash=True)
class Unit:
    """A firer or a target, as far as the dice care. A fighter or a missile has mass 0."""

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


class Armoury:
    def __init__(self, rules: RuleSet) -> None:
        self.rules = rules
        self._switches = rules.switch_facts
        self._guns: dict[tuple[str, int, str, bool], Gun] = {}
        self.gun = cache(self._gun)
        self.fires_flak = cache(self._fires_flak)

    def _gun(self, weapon: str, class_: int, against: str, firer: Unit) -> Gun | None:
        """How the weapon fires at "ships", "fighters", "missiles" or "salvos", if it can."""
        if not self._rule_for(weapon, class_, against, firer):
            return None
        flak = against != "ships" and self.fires_flak(weapon, class_, firer)
        key = (weapon, class_, against, flak)
        if key not in self._guns:
            facts = {**self._switches, "class": class_}
            self._guns[key] = Gun(*self._attack(weapon, against, flak), facts)
        return self._guns[key]

    def reach(self, weapon: str, class_: int, against: str, firer: Unit) -> float:
        """That gun's range, or 0, without the work of making it."""
        rule = self._rule_for(weapon, class_, against, firer)
        return float(band_edges(rule, {**self._switches, "class": class_})[-1]) if rule else 0.0

    def _rule_for(self, weapon: str, class_: int, against: str, firer: Unit) -> Attack | None:
        rule = self.rules.weapons[weapon]
        if against == "ships":
            return rule if rule.damage else None
        if self.fires_flak(weapon, class_, firer):
            return rule
        defence = rule.defences[against]
        can_fire = defence and defence.damage and rule.defends_when(self._facts(class_, firer))
        return defence if can_fire else None

    def _fires_flak(self, weapon: str, class_: int, firer: Unit) -> bool:
        flak = self.rules.flak
        return bool(
            flak
            and self.rules.weapons[weapon].hit
            and self.rules.labels(weapon).intersection(flak.weapons)
            and flak.when(self._facts(class_, firer))
        )

    def facts_that_choose_a_gun(self, weapons: Iterable[str]) -> frozenset[str]:
        """Firers that are the same in these have the same guns."""
        tests = {self.rules.weapons[name].defends_when for name in weapons}
        tests |= {self.rules.flak.when} if self.rules.flak else set()
        return frozenset[str]().union(*(test.names for test in tests))

    def measure(self, aspect: Formula, targets: Iterable[Unit]) -> list[Number]:
        """What one of a gun's aspects comes to for each target."""
        names = facts_about("target", aspect.names)
        read = _reader(names)
        value_of = cache(
            lambda facts: aspect(self._switches | dict(zip(names, facts, strict=True)))
        )
        return [value_of(read(target)) for target in targets]

    def _facts(self, class_: int, firer: Unit) -> Facts:
        return {**self._switches, "class": class_, **firer.facts("firer")}

    def _attack(self, weapon: str, against: str, flak: bool) -> tuple[Attack, tuple[Modifier, ...]]:
        rules, rule = self.rules, self.rules.weapons[weapon]
        if against == "ships":
            labels = rules.labels(weapon)
            return rule, tuple(
                m for m in rules.modifiers.values() if labels.intersection(m.weapons)
            )
        if not (flak and rules.flak):
            defence = rule.defences[against]
            assert defence is not None
            return defence, ()
        kills_one = DamageRoll(score=Formula.of(1))
        attack = evolve(rule, damage=kills_one, second_roll=None, per_hit=None, volley=None)
        penalty = rules.flak.fighters if against == "fighters" else rules.flak.missiles
        return attack, (Modifier(weapons=(weapon,), hit=penalty),)
