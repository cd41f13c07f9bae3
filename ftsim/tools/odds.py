"""`odds`: a weapon's exact chances, from the tables that the engine draws from."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Any

from ftsim.dice.armoury import Arm
from ftsim.errors import InputError
from ftsim.model.reading.formula import Number, exact
from ftsim.model.reading.names import nearest, plain
from ftsim.model.reading.place import Place
from ftsim.model.reading.schema import structure
from ftsim.model.rules.bands import FINEST
from ftsim.model.rules.rule_set import RuleSet
from ftsim.model.rules.stacking import (
    edition_of,
    editions,
    layers_of,
    load_rules,
    rule_stand_ins,
    shipped_rules,
)
from ftsim.model.rules.weapons import Weapon, by_any_name
from ftsim.model.scenario.changes import Change, Settings, rule_settings
from ftsim.model.scenario.effect import dice_in_play
from ftsim.model.scenario.starts import EPSILON
from ftsim.model.scenario.written import DEFAULT_RULES
from ftsim.output.files import Output, check_outputs
from ftsim.tools.given import facts_in
from ftsim.tools.mounted import Against, Kind, Mounted, Question
from ftsim.tools.odds_result import Odds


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
    layers: int | None = None,
    setting: str | None = None,
    given: Mapping[str, int] | Sequence[str] | None = None,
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
    `given` holds any other facts that the dice read, such as {"target.speed": 18}.
    `outputs` are files that the caller will write.
    """
    given = facts_in(given or {})
    question = _read_question({key: value for key, value in locals().items() if value is not None})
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
        found += [(each, match) for each, match in matches if match]
        notes += [f"{each.name} has no {name}." for each, match in matches if not match]
    if (question.class_ or 1) > 1 and not any(r.weapons[arm.weapon].classes for r, arm in found):
        raise InputError(f"--class: {names[0]} does not come in classes. Leave it out.")
    if question.setting and not any(r.weapons[arm.weapon].settings for r, arm in found):
        raise InputError(f"--setting: {names[0]} has no settings. Leave it out.")
    for each, arm in found if len(names) == 1 else ():
        _check_agrees(question, each.weapons[arm.weapon], arm, names[0])
    mounts = [Mounted.of(*entry, question) for entry in found]
    readable = {name: None for mount in mounts for name in mount.open_facts}
    for name in question.given:
        Place("--given").choose(name, readable, "fact", " that these dice read")
    ranges = _ranges(mounts) if question.range is None else [_snapped(question.range)]
    notes += [note for mount in mounts for note in mount.notes()]
    curves = tuple(curve for mount in mounts for curve in mount.curves(ranges))
    notes += _idle_changes(specs, changes, {arm.weapon for _, arm in found})
    caption = _caption(question, mounts[0].against)
    return Odds(curves, caption, question.range, tuple(dict.fromkeys(notes)))


def _check_agrees(question: Question, rule: Weapon, arm: Arm, name: str) -> None:
    if question.class_ and arm.class_ not in (-1, question.class_):
        raise InputError(f"--class: {name} names its class already. Keep one of the two.")
    setting = rule.setting_names.get(plain(question.setting or ""))
    if question.setting and arm.setting not in ("", setting):
        raise InputError(f"--setting: {name} names its setting already. Keep one of the two.")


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


def _read_question(given: dict[str, Any]) -> Question:
    options = {
        key.rstrip("_"): value
        for key, value in given.items()
        if key not in ("weapon", "rules", "set", "outputs")
    }
    try:
        return structure(options, Question, Place())
    except InputError as error:
        option, _, problem = str(error).partition(":")
        raise InputError(f"--{option.replace('_', '-')}:{problem}") from None


def _look_up(name: str, rules: RuleSet) -> Arm | None:
    """By any of its names, with class -1 if none is named. "beam-3" and "pulser-long" name more."""
    for alias, weapon in sorted(by_any_name(rules.weapons).items(), key=lambda each: -len(each[0])):
        rule = rules.weapons[weapon]
        class_ = "(?:-?([0-9]{1,2}))?" if rule.classes else "()"
        settings = "|".join(map(re.escape, rule.setting_names)) or "(?!)"
        if parts := re.fullmatch(f"{re.escape(alias)}{class_}(?:-({settings}))?", plain(name)):
            return Arm(weapon, int(parts[1] or -1), rule.setting_names.get(parts[2], ""))
    return None


def _no_such_weapon(name: str, rule_sets: list[RuleSet]) -> InputError:
    rules = rule_sets[0]
    if nearest(name, rules.not_played, 0.85):
        return InputError(f'ftsim does not play "{name}" yet. See ftsim list weapons.')
    for edition in (*editions(), *(e for e in shipped_rules() if edition_of(layers_of(e)))):
        if edition != rules.name and _look_up(name, load_rules(edition)):
            return InputError(f'no weapon "{name}" under {rules.name}. Try --rules {edition}.')
    known = dict.fromkeys(key for each in rule_sets for key in each.weapons)
    return Place().no_such(name, known, "weapon", f" under {rules.name}")


def _snapped(distance: float) -> Number:
    """The engine allows a hair's breadth on every band edge."""
    edge = Fraction(round(distance * FINEST), FINEST)
    return edge if abs(edge - distance) <= EPSILON else exact(distance)


def _ranges(mounts: list[Mounted]) -> list[Number]:
    """Every whole range, and every band edge."""
    edges = {edge for mount in mounts if mount.gun for edge in mount.gun.edges}
    return sorted({*range(1, math.floor(max(edges, default=1)) + 1), *edges})


def _caption(question: Question, against: str) -> str:
    firer = " from a station" * question.station
    if against != "ships":
        return f"At {against}{firer}"
    thrust = "" if question.kind == "station" else f", thrust {question.thrust}"
    return f"At a {question.kind} of mass {question.mass}{thrust}{firer and ','}{firer}"
