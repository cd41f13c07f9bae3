"""One weapon on the firer that an `odds` question describes, and its curves by range."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from fractions import Fraction
from typing import Annotated, Literal

from attrs import evolve, frozen

from ftsim.dice.armoury import Arm, Armoury
from ftsim.dice.gun import Gun
from ftsim.dice.layers import mean_by_depth
from ftsim.dice.outcome import NO_SHOT, Table
from ftsim.dice.pools import MOST_DICE, TooLargeError
from ftsim.dice.unit import Unit
from ftsim.dice.volley import volleys_of
from ftsim.errors import InputError
from ftsim.model.reading.formula import Number, exact
from ftsim.model.reading.names import some_of
from ftsim.model.reading.place import Place
from ftsim.model.reading.schema import Between, Name, names_read
from ftsim.model.rules.facts import TECH_FACTS, UNIT_FACTS, spelt
from ftsim.model.rules.rule_set import Mass, RuleSet
from ftsim.model.rules.weapons import Weapon
from ftsim.model.scenario.written import Tech
from ftsim.model.ships.design import MOST_LAYERS, MOST_THRUST, Design
from ftsim.tools.given import facts_about
from ftsim.tools.odds_result import Curve, Defence, Shot
from ftsim.tools.samples import sample_ship, usual_price

Against = Literal["ships", "fighters", "missiles", "salvos", "blasts"]
Kind = Literal["warship", "merchant", "station"]
_Thrust = Annotated[int, Between(0, MOST_THRUST)]
_ARMOUR_LEVELS_SHOWN = 2
_MOST_WORK = 10_000_000
"""A few seconds' worth. A table takes about the square of its number of results to work out."""


@frozen(kw_only=True)
class Question:
    range: Annotated[float, Between(0, 1e6)] | None = None
    class_: Annotated[int, Between(1, 12)] | None = None
    mass: Mass
    thrust: _Thrust
    screens: Annotated[int, Between(0, 10)] | None = None
    armour: Annotated[int, Between(0, 10_000)] | None = None
    layers: Annotated[int, Between(1, MOST_LAYERS)] | None = None
    setting: Name | None = None
    given: frozendict[str, Annotated[int, Between(0, 10_000)]] = frozendict()
    kind: Kind
    station: bool
    firer_mass: Mass
    firer_thrust: _Thrust
    against: Against | None = None
    count: Annotated[int, Between(1, MOST_DICE)]
    arcs: Annotated[int, Between(1, 12)] | None = None
    tech_hit: Annotated[int, Between(-100, 100)]
    tech_damage: Annotated[int, Between(-20, 20)]


def _design(mass: int, thrust: int, kind: Kind) -> Design:
    return Design(mass=mass, thrust=0 if kind == "station" else thrust, kind=kind)


@frozen
class Mounted:
    """One weapon under one rule set, on the firer that the question describes."""

    rules: RuleSet
    arm: Arm
    question: Question
    against: str
    design: Design
    firer: Unit
    gun: Gun | None

    @classmethod
    def of(cls, rules: RuleSet, arm: Arm, question: Question) -> Mounted:
        name, rule = arm.weapon, rules.weapons[arm.weapon]
        asked = question.class_ or rule.usual_class or 1
        class_ = (asked if arm.class_ < 0 else arm.class_) if rule.classes else 1
        if not 1 <= class_ <= max(1, rule.classes):
            raise InputError(f"--class: {name} comes in classes 1 to {rule.classes}.")
        setting, names = arm.setting, rule.setting_names
        if question.setting and names and not setting:
            setting = names[Place("--setting").choose(question.setting, names, "setting")]
        arm = Arm(name, class_, setting)
        design = _design(
            question.firer_mass, question.firer_thrust, "station" if question.station else "warship"
        )
        tech = Tech(hit=question.tech_hit, damage=question.tech_damage)
        firer = sample_ship(rules, arm, design, facts_about("firer", question.given, rules), tech)
        can_hit = [*["ships"] * bool(rule.damage and not rule.is_sidearm)]
        can_hit += [kind for kind, attack in rule.defences.items() if attack]
        against = question.against or can_hit[0]
        gun = Armoury(rules, bool(question.layers)).gun(arm, against, firer)
        return cls(rules, arm, question, against, design, firer, gun)

    @property
    def rule(self) -> Weapon:
        return self.rules.weapons[self.arm.weapon]

    @property
    def label(self) -> str:
        return self.rule.label(*self.arm)

    @property
    def open_facts(self) -> list[str]:
        """Those that its dice read, or that lie behind them, and that no other option gives."""
        reading = self.gun.reading if self.gun else None
        names = [*reading.firer, *reading.target] if reading else []
        behind = sorted(
            names_read(self.rules.facts, self.rules.effects) - self.rules.switch_facts.keys()
        )
        for role in {name.partition(".")[0] for name in names} & {"firer", "target"}:
            names += [f"{role}.{name.rpartition('.')[2]}" for name in behind]
        derived = {*UNIT_FACTS, *TECH_FACTS, *map(spelt, self.rules.facts)} - {"skill"}
        return sorted({name for name in names if name.rpartition(".")[2] not in derived})

    def _target(self, defence: Defence) -> Unit:
        question, rules = self.question, self.rules
        screens = min(defence.screens, rules.damage.most_screens)
        if self.against != "ships":
            return Unit(screens=screens)
        facts = facts_about("target", question.given, rules)
        boxes = [defence.armour + defence.armour_boxes, *[1] * ((question.layers or 1) - 1)]
        design = evolve(
            _design(question.mass, question.thrust, question.kind),
            screens=screens,
            armour=tuple(max(1, each) for each in boxes) if question.layers else boxes[0],
        )
        return sample_ship(rules, None, design, facts)

    def notes(self) -> Iterator[str]:
        rules, rule, question = self.rules, self.rule, self.question
        if self.gun is None:
            yield f"{self.label} cannot fire at {self.against} under {rules.name}."
        elif self.against != "ships":
            yield "Against fighters and missiles, damage is kills, with targets to spare."
        elif rule.blast or rule.strip:
            yield "These figures are for each ship that is caught, with no point defence."
        elif rule.harms == "systems":
            yield f"For {self.label}, damage is hits on systems, and the hull takes none."
        elif rule.salvo and rule.salvo.aimed:
            yield "These figures are for a salvo whose missiles all hit, with no point defence."
        elif rule.salvo:
            yield "A salvo's figures are for the whole salvo, on target and with no point defence."
        elif rule.flight:
            yield "A missile's figures are for one that reaches its target."
        elif rule.fighters_only and question.count == 1:
            yield f"These are one fighter's odds. For a group, add --count {rules.fighters.group}."
        if rule.set_before_battle and not self.arm.setting:
            yield f"For another setting, add --setting: {', '.join(rule.each_setting)}."
        if self.gun and (facts := [n for n in self.open_facts if n not in question.given]):
            reading, target = self.gun.reading, self._target(Defence())
            taken = self.firer.facts(reading.firer) | target.facts(reading.target)
            shown = [f"{n}={int(taken[n])}" for n in facts if taken.get(n)]
            yield (
                f"{self.label} also reads {some_of(facts, 8)}. They are 0 here"
                f"{f', but for {", ".join(shown)}' * bool(shown)}. Use --given NAME=VALUE."
            )
        if (question.screens or 0) > rules.damage.most_screens:
            yield f"Screens count {rules.damage.most_screens} levels at most under {rules.name}."

    def curves(self, ranges: list[Number]) -> Iterator[Curve]:
        question, rules = self.question, self.rules
        if (question.arcs or 0) > len(rules.arcs):
            raise InputError(f"--arcs: must be at most {len(rules.arcs)} under {rules.name}.")
        mass, points = usual_price(rules, self.arm, self.design, question.arcs)
        seen: set[Table] = set()
        for defence in self._defences():
            target = self._target(defence)
            shots = {at: (self._table(at, target, seen), self._strength(at)) for at in ranges}
            known = {each: self._shot(*each, defence) for each in dict.fromkeys(shots.values())}
            yield Curve(
                weapon=self.label,
                rules=rules.name,
                against=self.against,
                count=question.count,
                defence=defence,
                mass=mass * question.count,
                points=points * question.count,
                edges=self._edges([*shots.values()], ranges),
                shots={at: known[each] for at, each in shots.items()},
            )

    def _edges(self, shots: list[tuple[Table, int]], ranges: list[Number]) -> tuple[Number, ...]:
        """None, if the odds change within a band."""
        if not self.gun:
            return ()
        edges = self.gun.edges
        bands = {(bisect_left(edges, at), shot) for at, shot in zip(ranges, shots, strict=True)}
        return edges if len(bands) == len({band for band, _ in bands}) else ()

    def _strength(self, distance: Number) -> int:
        """Of a blast, at this distance from its centre if it is a marker's."""
        blast = self.rule.blast if self.against == "ships" else None
        if not blast:
            return 1
        facts = self.rule.facts(self.arm.class_, self.arm.setting) | self.rules.switch_facts
        apart = distance if self.rule.flies_as else 0
        faded = math.ceil(apart / exact(blast.fades)) - 1 if blast.fades else 0
        radius = self.rule.blast_radius(facts, self.rules.movement.most_placed_blast)
        return max(0, blast.strength.whole(facts, 1, 100) - max(0, faded)) * (apart <= radius)

    def _table(self, distance: Number, target: Unit, seen: set[Table]) -> Table:
        table = self.gun.table(distance, self.firer, target) if self.gun else NO_SHOT
        if table not in seen:
            seen.add(table)
            if len(seen) > 1 and sum(len(each.chances) ** 2 for each in seen) > _MOST_WORK:
                raise InputError(
                    f"{self.label} has too many results to list at every range. Add --range."
                )
        return table

    def _defences(self) -> list[Defence]:
        question, damage = self.question, self.rules.damage
        if question.range is not None or (question.screens, question.armour) != (None, None):
            armour = "armour" if damage.armour == "levels" else "armour_boxes"
            return [Defence(question.screens or 0, **{armour: question.armour or 0})]
        if self.against != "ships":
            return [Defence(level) for level in range(1 + (self.against == "fighters"))]
        levels = _ARMOUR_LEVELS_SHOWN * (damage.armour == "levels")
        return [
            *(Defence(screens=level) for level in range(damage.most_screens + 1)),
            *(Defence(armour=level + 1) for level in range(levels)),
        ]

    def _shot(self, table: Table, strength: int, defence: Defence) -> Shot:
        rule, count, layers = self.rule, self.question.count, self.question.layers
        sizes, volleys = range(count * strength, count * strength + 1), 1
        if rule.salvo and self.against == "ships":
            most = strength if rule.blast else rule.salvo.missiles
            sizes, volleys = range(most if rule.blast or rule.salvo.aimed else 1, most + 1), count
        elif rule.flight:
            sizes, volleys = range(strength, strength + 1), count
        try:
            distribution, stoppable = volleys_of(table, sizes, volleys)
        except TooLargeError:
            raise InputError(
                f"{self.label} has too many results to list. Use a smaller --count or fewer dice."
            ) from None
        stopped = sum(min(n, defence.armour_boxes) * chance for n, chance in stoppable.items())

        def ever(chance: Fraction) -> Fraction:
            return 1 - Fraction(sum((1 - chance) ** size for size in sizes), len(sizes)) ** volleys

        effects = {effect: ever(chance) for effect, chance in table.effects.items()}
        shot = Shot(ever(table.hit), distribution, Fraction(stopped), effects)
        if not layers:
            return shot
        if table.steps:
            shots = Fraction(sum(sizes), len(sizes)) * volleys
            means = [shots * each for each in mean_by_depth(table.steps, table.route, layers)]
        else:
            outer = Fraction(sum(n * chance for n, chance in stoppable.items()))
            means = [outer, *[Fraction(0)] * layers]
            means[1 if table.route == "next" else layers] += shot.mean - outer
        return evolve(shot, stopped=sum(means[:-1], Fraction(0)), by_layer=tuple(means[:-1]))
