"""The guns of a rule set, and the facts about a firer or a target that their tables depend on."""

from functools import cache, lru_cache

from attrs import evolve, frozen

from ftsim.dice.gun import Gun
from ftsim.model.formula import Facts, Formula, Number
from ftsim.model.rules import Modifier, RuleSet
from ftsim.model.scenario import Tech
from ftsim.model.weapons import KINDS, UNIT_FACTS, Attack, DamageRoll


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
        return dict(_facts_of(self, role))


@lru_cache(maxsize=4096)
def _facts_of(unit: Unit, role: str) -> Facts:
    values = {
        name: unit.kind == name if name in KINDS else getattr(unit, name) for name in UNIT_FACTS
    }
    values |= {"tech_hit": unit.tech.hit, "tech_damage": unit.tech.damage}
    return {f"{role}.{name}": value for name, value in values.items()}


class Armoury:
    def __init__(self, rules: RuleSet) -> None:
        self.rules = rules
        self._switches = rules.switch_facts
        self._guns: dict[tuple[str, int, str, bool], Gun | None] = {}
        self.gun = cache(self._gun)

    def _gun(self, weapon: str, class_: int, against: str, firer: Unit) -> Gun | None:
        """How the weapon fires at "ships", "fighters", "missiles" or "salvos", if it can."""
        flak = against != "ships" and self.fires_flak(weapon, class_, firer)
        rule = self.rules.weapons[weapon]
        if against != "ships" and not flak and not rule.defends_when(self._facts(class_, firer)):
            return None
        key = (weapon, class_, against, flak)
        if key not in self._guns:
            attack, modifiers = self._attack(weapon, against, flak)
            facts = {**self._switches, "class": class_}
            self._guns[key] = Gun(attack, modifiers, facts) if attack and attack.damage else None
        return self._guns[key]

    def fires_flak(self, weapon: str, class_: int, firer: Unit) -> bool:
        flak = self.rules.flak
        return bool(
            flak
            and self.rules.weapons[weapon].hit
            and self.rules.labels(weapon).intersection(flak.weapons)
            and flak.when(self._facts(class_, firer))
        )

    def _facts(self, class_: int, firer: Unit) -> Facts:
        return {**self._switches, "class": class_, **firer.facts("firer")}

    def _attack(
        self, weapon: str, against: str, flak: bool
    ) -> tuple[Attack | None, tuple[Modifier, ...]]:
        rules, rule = self.rules, self.rules.weapons[weapon]
        if against == "ships":
            labels = rules.labels(weapon)
            return rule, tuple(
                m for m in rules.modifiers.values() if labels.intersection(m.weapons)
            )
        if not (flak and rules.flak):
            return rule.defences[against], ()
        kills_one = DamageRoll(score=Formula.of(1))
        attack = evolve(rule, damage=kills_one, second_roll=None, per_hit=None, volley=None)
        penalty = rules.flak.fighters if against == "fighters" else rules.flak.missiles
        return attack, (Modifier(weapons=(weapon,), hit=penalty),)
