"""Telling the battles that need gauges, layers, blasts and the like from those that do not."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from ftsim.model.reading.formula import Formula
from ftsim.model.rules.facts import DIE_FACTS, RECORD_FACTS, TECH_FACTS, UNIT_FACTS, spelt
from ftsim.model.rules.gauges import Effect
from ftsim.model.rules.rule_set import RuleSet
from ftsim.model.rules.weapons import Weapon
from ftsim.model.ships.shipyard import Build

_CHANGING = ("thrust", "screens")
_SIMPLE = {
    *(name for name in DIE_FACTS if "." not in name),
    *("roll", "face", "need", "sides", "total", "setting"),
    *(f"target.{name}" for name in UNIT_FACTS),
    *(f"firer.{name}" for name in (*UNIT_FACTS, *TECH_FACTS) if name not in _CHANGING),
}


def is_intricate(rules: RuleSet, builds: Sequence[Build], weapons: Collection[str]) -> bool:
    if rules.reactions or rules.damage.checks == "each-phase":
        return True
    if any(_is_special(name, rules.weapons[name], rules) for name in weapons):
        return True
    return any(
        built.gauges
        or built.plates
        or any(mount.rule.reactions or mount.turret for mount in built.mounts)
        or effects_on(built, rules)
        for built in builds
    )


def _is_special(name: str, weapon: Weapon, rules: RuleSet) -> bool:
    is_picky = weapon.salvo and (weapon.salvo.aimed or weapon.fires_when)
    if weapon.blast or weapon.strip or weapon.ready_when or is_picky or weapon.harms == "systems":
        return True
    if weapon.defends_in_arcs:
        return True
    read = {fact for formula in rules.weapon_formulas[name] for fact in formula.names}
    unusual = read - _SIMPLE - rules.switch_facts.keys()
    return any(not fact.startswith("setting.") for fact in unusual)


def effects_on(built: Build, rules: RuleSet) -> list[Effect]:
    """All but those that hang on gauges and systems which the design lacks."""
    return [each for each in rules.effects.values() if not _is_never(each.when, built, rules)]


def _is_never(test: Formula, built: Build, rules: RuleSet) -> bool:
    facts = {name.removeprefix("ship.") for name in test.names - rules.switch_facts.keys()}
    always = {*UNIT_FACTS, *RECORD_FACTS, "turn", "class", *map(spelt, rules.facts)}
    lent = [name for name, system in rules.systems.items() if system.reach]
    types = {*lent, *(mount.type for mount in built.mounts)}
    aboard = {*(g.name for g in built.gauges), *(n for each in types for n in rules.labels(each))}
    if facts & always or facts.intersection(map(spelt, aboard)):
        return False
    return not test(defaultdict(int, rules.switch_facts))
