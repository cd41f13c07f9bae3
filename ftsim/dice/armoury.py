"""The guns of a rule set, and which of them a weapon uses against each kind of target."""

from collections.abc import Iterable
from functools import cache

from attrs import evolve

from ftsim.dice.gun import Gun
from ftsim.dice.unit import Unit, facts_about
from ftsim.model.reading.formula import Facts, Formula, Number
from ftsim.model.rules.bands import band_edges
from ftsim.model.rules.rule_set import Modifier, RuleSet
from ftsim.model.rules.weapons import Attack, DamageRoll


class Armoury:
    def __init__(self, rules: RuleSet) -> None:
        self.rules = rules
        self._switches = rules.switch_facts
        self._guns: dict[tuple[str, int, str, bool], Gun] = {}
        self._reaches: dict[tuple[int, int], float] = {}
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
        if not rule:
            return 0.0
        if (key := (id(rule), class_)) not in self._reaches:
            self._reaches[key] = float(band_edges(rule, {**self._switches, "class": class_})[-1])
        return self._reaches[key]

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
        value_of = cache(
            lambda facts: aspect(self._switches | dict(zip(names, facts, strict=True)))
        )
        return [value_of(target.values_of(names)) for target in targets]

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
