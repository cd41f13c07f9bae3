"""`odds`: a weapon's exact chances, from the tables that the engine draws from."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Literal

from attrs import evolve, frozen

from ftsim.dice.armoury import Armoury
from ftsim.dice.gun import Gun
from ftsim.dice.outcome import NO_SHOT, Table
from ftsim.dice.pools import MOST_DICE, TooLargeError
from ftsim.dice.unit import Unit, states_of
from ftsim.dice.volley import volleys_of
from ftsim.errors import InputError
from ftsim.model.reading.formula import Number, exact
from ftsim.model.reading.names import find, nearest, plain
from ftsim.model.reading.place import Place
from ftsim.model.reading.schema import Between, structure
from ftsim.model.rules.bands import FINEST
from ftsim.model.rules.rule_set import Mass, RuleSet
from ftsim.model.rules.stacking import editions, layers_of, load_rules, rule_stand_ins
from ftsim.model.rules.weapons import by_any_name
from ftsim.model.scenario.changes import Change, Settings, rule_settings
from ftsim.model.scenario.effect import dice_in_play
from ftsim.model.scenario.starts import EPSILON
from ftsim.model.scenario.written import DEFAULT_RULES, Tech
from ftsim.model.ships.design import MOST_THRUST, Design
from ftsim.model.ships.shipyard import build
from ftsim.output.files import Output, check_outputs
from ftsim.tools.listing import usual_price
from ftsim.tools.odds_result import Curve, Defence, Odds, Shot

Against = Literal["ships", "fighters", "missiles", "salvos"]
Kind = Literal["warship", "merchant", "station"]
_Thrust = Annotated[int, Between(0, MOST_THRUST)]
_ARMOUR_LEVELS_SHOWN = 2
_MOST_WORK = 10_000_000
"""A few seconds' worth. A table takes about the square of its number of results to work out."""


@frozen(kw_only=True)
class _Question:
    range: Annotated[float, Between(0, 1e6)] | None = None
    class_: Annotated[int, Between(1, 12)] | None = None
    mass: Mass
    thrust: _Thrust
    screens: Annotated[int, Between(0, 10)] | None = None
    armour: Annotated[int, Between(0, 10_000)] | None = None
    kind: Kind
    station: bool
    firer_mass: Mass
    firer_thrust: _Thrust
    against: Against | None = None
    count: Annotated[int, Between(1, MOST_DICE)]
    arcs: Annotated[int, Between(1, 12)] | None = None
    tech_hit: Annotated[int, Between(-100, 100)]
    tech_damage: Annotated[int, Between(-20, 20)]


def odds(
    weapon: str | Sequence[str],
    rules: str | Path | Sequence[str | Path] | None = None,
    *,
    range: float | None = None,
    class_: int | None = None,
    mass: int = 50,
    thrust: int = 4,
    screens: int | None = None,
    armour: int | None = None,
    kind: Kind = "warship",
    station: bool = False,
    firer_mass: int = 50,
    firer_thrust: int = 4,
    against: Against | None = None,
    count: int = 1,
    arcs: int | None = None,
    tech_hit: int = 0,
    tech_damage: int = 0,
    set: Settings = None,
    outputs: Sequence[Output] = (),
) -> Odds:
    """The exact odds of one or more weapons, under one or more rule sets.

    `mass`, `thrust`, `screens`, `armour` and `kind` describe the target; `station` is the firer.
    Without `range`, the result covers every range and, unless one is named, every defence.
    `outputs` are files that the caller will write.
    """
    given = {key: value for key, value in locals().items() if value is not None}
    question = _read_question(given)
    names = [weapon] if isinstance(weapon, str) else list(dict.fromkeys(weapon))
    if not names:
        raise InputError("name a weapon, as in: ftsim odds a-battery. See ftsim list weapons.")
    named = [rules] if isinstance(rules, str | Path) else rules or [DEFAULT_RULES]
    specs, changes = list(dict.fromkeys(map(str, named))), rule_settings(set)
    rule_sets = _rule_sets(specs, changes)
    check_outputs(outputs, [file for each in rule_sets for file in each.files])
    found, notes = [], [note for each in rule_sets for note in rule_stand_ins(each)]
    for name in names:
        matches = [(each, _look_up(name, each)) for each in rule_sets]
        if not any(match for _, match in matches):
            raise _no_such_weapon(name, rule_sets)
        found += [(each, *match) for each, match in matches if match]
        notes += [f"{each.name} has no {name}." for each, match in matches if not match]
    if (question.class_ or 1) > 1 and not any(r.weapons[name].classes for r, name, _ in found):
        raise InputError(f"--class: {names[0]} does not come in classes. Leave it out.")
    mounts = [_Mounted.of(*entry, question) for entry in found]
    ranges = _ranges(mounts) if question.range is None else [_snapped(question.range)]
    notes += [note for mount in mounts for note in mount.notes()]
    curves = tuple(curve for mount in mounts for curve in mount.curves(ranges))
    notes += _idle_changes(specs, changes, {name for _, name, _ in found})
    caption = _caption(question, mounts[0].against)
    return Odds(curves, caption, question.range, tuple(dict.fromkeys(notes)))


def _rule_sets(specs: Sequence[str], changes: Sequence[Change]) -> list[RuleSet]:
    return [load_rules(spec, changes, layers_of(DEFAULT_RULES)) for spec in specs]


def _idle_changes(specs: Sequence[str], changes: list[Change], weapons: set[str]) -> Iterator[str]:
    def bearing(rules: RuleSet) -> tuple[Any, ...]:
        hulls = (rules.hull, rules.classes, rules.kinds, rules.damage, rules.arcs)
        return dice_in_play(rules, weapons & rules.weapons.keys(), *hulls)

    whole = _rule_sets(specs, changes)
    for change in changes:
        with suppress(InputError):  # if the rules cannot do without it, it takes effect
            others = _rule_sets(specs, [other for other in changes if other is not change])
            if others != whole and [*map(bearing, others)] == [*map(bearing, whole)]:
                yield f"{change} touches nothing in these odds."


def _read_question(given: dict[str, Any]) -> _Question:
    options = {
        key.rstrip("_"): value
        for key, value in given.items()
        if key not in ("weapon", "rules", "set", "outputs")
    }
    try:
        return structure(options, _Question, Place())
    except InputError as error:
        option, _, problem = str(error).partition(":")
        raise InputError(f"--{option.replace('_', '-')}:{problem}") from None


def _look_up(name: str, rules: RuleSet) -> tuple[str, int | None] | None:
    """A weapon by any of its names. "beam-3" is the beam of class 3."""
    names = by_any_name(rules.weapons)
    if known := find(name, names):
        return names[known], None
    parts = re.fullmatch(r"(.+?)-?([0-9]{1,2})", plain(name))
    if parts and parts[1] in names and rules.weapons[names[parts[1]]].classes:
        return names[parts[1]], int(parts[2])
    return None


def _no_such_weapon(name: str, rule_sets: list[RuleSet]) -> InputError:
    rules = rule_sets[0]
    if nearest(name, rules.not_played, 0.85):
        return InputError(f'ftsim does not play "{name}" yet. See ftsim list weapons.')
    for edition in editions():
        if edition != rules.edition and _look_up(name, load_rules(edition)):
            return InputError(f'no weapon "{name}" under {rules.name}. Try --rules {edition}.')
    known = dict.fromkeys(key for each in rule_sets for key in each.weapons)
    return Place().no_such(name, known, "weapon", f" under {rules.name}")


def _snapped(distance: float) -> Number:
    """The engine allows a hair's breadth on every band edge."""
    edge = Fraction(round(distance * FINEST), FINEST)
    return edge if abs(edge - distance) <= EPSILON else exact(distance)


def _ranges(mounts: list[_Mounted]) -> list[Number]:
    """Every whole range, and every band edge."""
    edges = {edge for mount in mounts if mount.gun for edge in mount.gun.edges}
    return sorted({*range(1, math.floor(max(edges, default=1)) + 1), *edges})


def _caption(question: _Question, against: str) -> str:
    firer = " from a station" * question.station
    if against != "ships":
        return f"At {against}{firer}"
    thrust = "" if question.kind == "station" else f", thrust {question.thrust}"
    return f"At a {question.kind} of mass {question.mass}{thrust}{firer and ','}{firer}"


def _design(rules: RuleSet, mass: int, thrust: int, kind: Kind) -> Design:
    """Where a design states its hull boxes, it gets the books' average."""
    hull = math.ceil(mass * 3 / 10) if rules.designs_state_hull else None
    return Design(mass=mass, thrust=0 if kind == "station" else thrust, kind=kind, hull=hull)


def _unit(design: Design, rules: RuleSet) -> Unit:
    return states_of(build("", design, rules), rules, Tech())[0]


@frozen
class _Mounted:
    """One weapon under one rule set, on the firer that the question describes."""

    rules: RuleSet
    name: str
    class_: int
    question: _Question
    against: str
    design: Design
    firer: Unit
    gun: Gun | None

    @classmethod
    def of(cls, rules: RuleSet, name: str, class_: int | None, question: _Question) -> _Mounted:
        rule = rules.weapons[name]
        class_ = (question.class_ or 1 if class_ is None else class_) if rule.classes else 1
        if not 1 <= class_ <= max(1, rule.classes):
            raise InputError(f"--class: {name} comes in classes 1 to {rule.classes}.")
        kind: Kind = "station" if question.station else "warship"
        design = _design(rules, question.firer_mass, question.firer_thrust, kind)
        firer = _unit(design, rules) if rule.is_mounted else Unit()
        firer = evolve(firer, tech=Tech(hit=question.tech_hit, damage=question.tech_damage))
        can_hit = [*["ships"] * bool(rule.damage), *(k for k, a in rule.defences.items() if a)]
        against = question.against or can_hit[0]
        gun = Armoury(rules).gun(name, class_, against, firer)
        return cls(rules, name, class_, question, against, design, firer, gun)

    @property
    def label(self) -> str:
        return f"{self.name}-{self.class_}" if self.rules.weapons[self.name].classes else self.name

    def notes(self) -> Iterator[str]:
        rules, rule, question = self.rules, self.rules.weapons[self.name], self.question
        if self.gun is None:
            yield f"{self.label} cannot fire at {self.against} under {rules.name}."
        elif self.against != "ships":
            yield "Against fighters and missiles, damage is kills, with targets to spare."
        elif rule.salvo:
            yield "A salvo's figures are for the whole salvo, on target and with no point defence."
        elif rule.flight:
            yield "A missile's figures are for one that reaches its target."
        elif rule.fighters_only and question.count == 1:
            yield f"These are one fighter's odds. For a group, add --count {rules.fighters.group}."
        if (question.screens or 0) > rules.damage.most_screens:
            yield f"Screens count {rules.damage.most_screens} levels at most under {rules.name}."

    def curves(self, ranges: list[Number]) -> Iterator[Curve]:
        question, rules = self.question, self.rules
        bare = Unit()
        if self.against == "ships":
            bare = _unit(_design(rules, question.mass, question.thrust, question.kind), rules)
        if (question.arcs or 0) > len(rules.arcs):
            raise InputError(f"--arcs: must be at most {len(rules.arcs)} under {rules.name}.")
        mass, points = usual_price(rules, self.name, self.class_, self.design, question.arcs)
        seen: set[Table] = set()
        for defence in self._defences():
            target = evolve(
                bare,
                screens=min(defence.screens, rules.damage.most_screens),
                armour=defence.armour,
                armour_boxes=defence.armour_boxes,
            )
            tables = [self._table(at, target, seen) for at in ranges]
            shots = {table: self._shot(table, defence) for table in dict.fromkeys(tables)}
            yield Curve(
                weapon=self.label,
                rules=rules.name,
                against=self.against,
                count=question.count,
                defence=defence,
                mass=mass * question.count,
                points=points * question.count,
                edges=() if not self.gun or "range" in self.gun.reads else self.gun.edges,
                shots={at: shots[table] for at, table in zip(ranges, tables, strict=True)},
            )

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

    def _shot(self, table: Table, defence: Defence) -> Shot:
        rule, count = self.rules.weapons[self.name], self.question.count
        sizes, volleys = range(count, count + 1), 1
        if rule.salvo and self.against == "ships":
            sizes, volleys = range(1, rule.salvo.missiles + 1), count
        elif rule.flight:
            sizes, volleys = range(1, 2), count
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
        return Shot(ever(table.hit), distribution, Fraction(stopped), effects)
