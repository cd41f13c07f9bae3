"""Checking that every formula reads only what it can know."""

from collections.abc import Iterator
from typing import Any

from attrs import evolve

from ftsim.model.reading.formula import Formula
from ftsim.model.reading.names import nearest
from ftsim.model.reading.schema import Reads, formulas_in
from ftsim.model.rules.facts import (
    ANGLES,
    HIT_FACTS,
    OWN,
    SETTING,
    SHIP_FACTS,
    spelt,
)
from ftsim.model.rules.gauges import OF_A_HIT, SHOTS, Order, Remembering
from ftsim.model.rules.rule_set import RuleSet
from ftsim.model.rules.weapons import Fitted, Weapon

type _Families = dict[str, list[str]]
"""What each * stands for."""
_NOTHING: Any = frozendict()


def check_formulas(rules: RuleSet, section_switches: set[str]) -> None:
    """`section_switches` are those that a [when] section depends on."""
    switches, read = rules.switch_facts.keys(), {*map(spelt, section_switches)}
    for part, families, is_about_a_ship in _scopes(rules):
        known: dict[tuple[str, ...], set[str]] = {}
        for formula, reads in formulas_in(part, Reads(SHIP_FACTS)):
            if reads.names not in known:
                for name in switches & {*reads.names, "bonus"}:
                    raise (rules.place / "switches" / name).error("is a built-in name. Rename it.")
                names = _about_a_ship(reads.names) if is_about_a_ship else reads.names
                known[reads.names] = {*switches}.union(*(families.get(n, [n]) for n in names))
            _check(formula, known[reads.names], is_about_a_ship)
            read |= formula.names
    for name in sorted(switches - read):
        close = nearest(name, switches & read)
        remedy = f'Did you mean "{close}"?' if close else "Use it in a formula or remove it."
        raise (rules.place / "switches" / name).error(f"is read by no rule. {remedy}")


def _check(formula: Formula, known: set[str], is_about_a_ship: bool) -> None:
    if is_about_a_ship and formula.listed_by == "band":
        raise formula.place.error("has no range bands. To go by class, write pick(class, A, B).")
    formula.check(known)


def _about_a_ship(names: tuple[str, ...]) -> tuple[str, ...]:
    """A reaction's dice read its ship, where a weapon's read a shot."""
    return (*SHIP_FACTS, *(n for n in names if n not in HIT_FACTS)) if "range" in names else names


def _kept_by(holder: Remembering) -> list[str]:
    return [*map(spelt, (*holder.gauges, *holder.orders))]


def _scopes(rules: RuleSet) -> Iterator[tuple[Any, _Families, bool]]:
    """Each part of the rules, with the names that are open to it."""
    items: dict[str, Fitted] = {**rules.weapons, **rules.systems}
    labels = sorted({spelt(label) for name in items for label in rules.labels(name)})
    kept = [name for holder in (rules, *items.values()) for name in _kept_by(holder)]
    general = {
        **{f"{key}.*": [f"{key}.{label}" for label in labels] for key in ("count", "mass_of")},
        "part.*": [f"part.{spelt(name)}" for name in rules.construction.mass],
        ANGLES: ["turn", *rules.angles],
        SETTING: [],
        OWN: [],
    }

    def with_facts(facts: list[str]) -> _Families:
        names = [*labels, *kept, *map(spelt, facts)]
        roles = ("firer", "target", "ship")
        return general | {f"{role}.*": [f"{role}.{name}" for name in names] for role in roles}

    common, of_ships = with_facts([*rules.facts]), [*_kept_by(rules), "turn"]
    for at, formula in enumerate(rules.facts.values()):
        yield formula, with_facts([*rules.facts][:at]) | {OWN: of_ships}, True
    yield rules.effects, common | {OWN: of_ships}, True
    yield from _remembered(rules, common | {OWN: of_ships})
    for item in items.values():
        own = [*_kept_by(item), *[SHOTS] * bool(_has_shots(item))]
        settings = [name for name in item.facts(1) if name != "class"]
        families = common | {SETTING: settings, OWN: own}
        yield from _remembered(item, families | {OWN: [*own, *of_ships]})
        rest = _forgetful(item)
        if isinstance(rest, Weapon):
            yield rest.ready_when, families | {OWN: [*own, *of_ships]}, True
            yield rest.defences, families | {ANGLES: []}, False
            defenceless: Any = {f"against_{kind}": None for kind in rest.defences}
            rest = evolve(rest, ready_when=None, **defenceless)
        yield rest, families, False
    rest_of_all: Any = dict.fromkeys(("weapons", "systems", "facts", "effects"), _NOTHING)
    yield evolve(_forgetful(rules), **rest_of_all), common, False


def _has_shots(item: Fitted) -> bool:
    if isinstance(item, Weapon):
        return item.shots is not None
    return getattr(item, "role", "") in ("magazine", "minelayer")


def _forgetful(holder: Any) -> Any:
    return evolve(holder, gauges=_NOTHING, orders=_NOTHING, reactions=_NOTHING)


def _remembered(holder: Remembering, families: _Families) -> Iterator[tuple[Any, _Families, bool]]:
    yield holder.gauges, families, True
    for name, order in holder.orders.items():
        yield evolve(order, costs=_NOTHING), families, True
        yield Order(costs=order.costs), families | {OWN: [spelt(name)]}, True
    for reaction in holder.reactions.values():
        of_a_hit = [*OF_A_HIT] * (reaction.at == ("hit",))
        yield reaction, families | {OWN: [*families[OWN], *of_a_hit]}, True
