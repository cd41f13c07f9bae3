"""The guns of a rule set, and which of them a weapon uses against each kind of target."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from attrs import evolve

from ftsim.dice.gun import Gun
from ftsim.dice.reading import reading_of
from ftsim.dice.unit import Unit
from ftsim.model.reading.formula import Facts, Formula
from ftsim.model.rules.bands import band_edges
from ftsim.model.rules.facts import spelt
from ftsim.model.rules.gauges import SHOTS
from ftsim.model.rules.rolls import DamageRoll
from ftsim.model.rules.rule_set import Modifier, RuleSet
from ftsim.model.rules.weapons import Attack
from ftsim.model.ships.mounts import Mount

TARGETS = ("ships", "fighters", "missiles", "salvos", "blasts")


class Arm(NamedTuple):
    """A weapon in one class and setting."""

    weapon: str
    class_: int = 1
    setting: str = ""


def arm_of(mount: Mount) -> Arm:
    return Arm(mount.type, mount.class_, mount.setting)


def arms_of(weapon: str, rules: RuleSet) -> list[Arm]:
    """In every class and setting."""
    rule = rules.weapons[weapon]
    classes = range(1, max(1, rule.classes) + 1)
    return [Arm(weapon, class_, setting) for class_ in classes for setting in rule.each_setting]


class Armoury:
    """`meets_layers` is whether any target has several layers of armour."""

    def __init__(self, rules: RuleSet, meets_layers: bool = False) -> None:
        self.rules, self._meets_layers = rules, meets_layers
        self.switches = rules.switch_facts
        self._guns: dict[tuple[Arm, str, bool], Gun] = {}
        self._reaches: dict[tuple[int, Arm], float] = {}
        self.gun = cache(self._gun)
        self.fires_flak = cache(self._fires_flak)

    def _gun(self, arm: Arm, against: str, firer: Unit) -> Gun | None:
        """How the weapon fires at one of TARGETS, if it can."""
        if not self._rule_for(arm, against, firer):
            return None
        flak = against != "ships" and self.fires_flak(arm, firer)
        if (arm, against, flak) not in self._guns:
            rule, switches = self.rules.weapons[arm.weapon], frozenset(self.switches)
            attack, modifiers = self._attack(arm.weapon, against, flak)
            own = frozenset(map(spelt, (*rule.gauges, *rule.orders, SHOTS)))
            reading = reading_of(attack, modifiers, own, self.rules.angles | {"turn"}, switches)
            layered = self._meets_layers and against == "ships"
            self._guns[arm, against, flak] = Gun(
                attack, modifiers, reading, self.facts(arm), layered
            )
        return self._guns[arm, against, flak]

    def reach(self, arm: Arm, against: str, firer: Unit) -> float:
        """That gun's range, or 0, without the work of making it."""
        rule = self._rule_for(arm, against, firer)
        if not rule:
            return 0.0
        if (key := (id(rule), arm)) not in self._reaches:
            self._reaches[key] = float(band_edges(rule, self.facts(arm))[-1])
        return self._reaches[key]

    def facts(self, arm: Arm) -> Facts:
        return self.rules.weapons[arm.weapon].facts(arm.class_, arm.setting) | self.switches

    def facts_that_choose_a_gun(self, weapons: Iterable[str]) -> list[str]:
        """Firers that are the same in these have the same guns."""
        tests = {self.rules.weapons[name].defends_when for name in weapons}
        tests |= {self.rules.flak.when} if self.rules.flak else set()
        return sorted({name for test in tests for name in test.names if name.startswith("firer.")})

    def _rule_for(self, arm: Arm, against: str, firer: Unit) -> Attack | None:
        rule = self.rules.weapons[arm.weapon]
        if against == "ships":
            return rule if rule.damage else None
        if against != "blasts" and self.fires_flak(arm, firer):
            return rule
        defence = rule.defences[against]
        can_fire = defence and defence.damage and self._passes(rule.defends_when, arm, firer)
        return defence if can_fire else None

    def _fires_flak(self, arm: Arm, firer: Unit) -> bool:
        flak = self.rules.flak
        return bool(
            flak
            and self.rules.weapons[arm.weapon].hit
            and self.rules.labels(arm.weapon).intersection(flak.weapons)
            and self._passes(flak.when, arm, firer)
        )

    def _passes(self, test: Formula, arm: Arm, firer: Unit) -> bool:
        return bool(test({**firer.facts(test.names), **self.facts(arm)}))

    def _attack(self, weapon: str, against: str, flak: bool) -> tuple[Attack, tuple[Modifier, ...]]:
        rules, rule = self.rules, self.rules.weapons[weapon]
        if against == "ships":
            return rule.at_ships, rules.modifiers_of(weapon)
        if against == "blasts" or not (flak and rules.flak):
            defence = rule.defences[against]
            assert defence is not None
            return defence, ()
        kills_one = DamageRoll(score=Formula.of(1))
        attack = evolve(
            rule.at_ships, damage=kills_one, second_roll=None, per_hit=None, volley=None
        )
        penalty = rules.flak.fighters if against == "fighters" else rules.flak.missiles
        return evolve(attack, harms="hull"), (Modifier(weapons=(weapon,), hit=penalty),)
