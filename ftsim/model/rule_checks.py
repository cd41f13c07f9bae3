"""The checks on a rule set that involve more than one key."""

from itertools import pairwise
from typing import get_args

from ftsim.model.bands import band_edges, lists_by_band
from ftsim.model.names import nearest
from ftsim.model.rules import HULL_VALUES, Phase, RuleSet
from ftsim.model.schema import formulas_in
from ftsim.model.weapons import Attack, DamageRoll, Dice, HitRoll, Weapon

_CHAINS = (
    ("orders", "movement", "targets", "dogfights", "point-defence", "strikes", "repairs"),
    ("orders", "missiles", "targets"),
    ("orders", "fighters", "fighters-again", "targets"),
    ("orders", "fire", "repairs"),
)


def check_rules(rules: RuleSet, section_switches: set[str]) -> None:
    """`section_switches` are those that a [when] section depends on."""
    _check_formulas(rules, section_switches)
    _check_sequence(rules)
    _check_hulls(rules)
    place = rules.place
    if len(set(rules.arcs)) != len(rules.arcs) or len(rules.arcs) not in range(2, 13, 2):
        raise (place / "arcs").error("must name 2, 4, 6, 8, 10 or 12 different arcs.")
    for arc in rules.fire.blind_arcs:
        (place / "fire" / "blind_arcs").choose(arc, rules.arcs, "arc")
    for switch in rules.construction.other_prices:
        (place / "construction" / "other_prices").choose(switch, rules.switches, "switch")
    for name, weapon in rules.weapons.items():
        _check_weapon(rules, name, weapon)
    _check_modifiers(rules)
    _check_fighters(rules)


def _all_labels(rules: RuleSet) -> list[str]:
    return sorted(set().union(*map(rules.labels, [*rules.weapons, *rules.systems])))


def _check_formulas(rules: RuleSet, section_switches: set[str]) -> None:
    switches = rules.switch_facts
    labels = _all_labels(rules)
    families = {"count.*": labels, "mass_of.*": labels, "part.*": list(rules.construction.mass)}
    known: dict[tuple[str, ...], set[str]] = {}
    read = {name.replace("-", "_") for name in section_switches}
    for formula, reads in formulas_in(rules):
        if reads.names not in known:
            for name in switches.keys() & set(reads.names):
                raise (rules.place / "switches" / name).error("is a built-in name. Rename it.")
            known[reads.names] = set(switches) | {
                name.replace("*", member.replace("-", "_"))
                for name in reads.names
                for member in families.get(name, [""])
            }
        formula.check(known[reads.names])
        read |= formula.names
    for name in sorted(switches.keys() - read):
        close = nearest(name, switches.keys() & read)
        remedy = f'Did you mean "{close}"?' if close else "Use it in a formula or remove it."
        raise (rules.place / "switches" / name).error(f"is read by no rule. {remedy}")


def _check_sequence(rules: RuleSet) -> None:
    place = rules.place / "sequence"
    for phase in get_args(Phase):
        times = rules.sequence.count(phase)
        if times > 1 or (times == 0 and phase != "fighters-again"):
            raise place.error(f'must have "{phase}" exactly once.')
    for chain in _CHAINS:
        for early, late in pairwise(phase for phase in chain if phase in rules.sequence):
            if rules.sequence.index(early) > rules.sequence.index(late):
                raise place.error(f'must have "{early}" before "{late}".')


def _check_hulls(rules: RuleSet) -> None:
    for key in (*HULL_VALUES, "thresholds"):
        if getattr(rules.hull, key) is None:
            raise (rules.place / "hull" / key).error(f"is missing. Add {key} = ...")
    for name, band in rules.classes.items():
        if band.from_ is None or band.to is None or band.from_ > band.to:
            hint = _misspelling(name, list(rules.classes))
            raise band.place.error(f"needs its masses, as from = 19 and to = 36.{hint}")


def _misspelling(name: str, names: list[str]) -> str:
    close = nearest(name, [other for other in names if other != name], 0.75)
    return f' Or did you mean "{close}"?' if close else ""


def _check_weapon(rules: RuleSet, name: str, weapon: Weapon) -> None:
    attacks = [attack for attack in (weapon, *weapon.defences.values()) if attack]
    if name in rules.systems:
        raise weapon.place.error("is also the name of a system. Rename one.")
    if not any(attack.damage for attack in attacks):
        hint = _misspelling(name, list(rules.weapons))
        raise weapon.place.error(f"has no damage roll. Add damage = {{ dice = 1 }}.{hint}")
    for arc in weapon.arcs:
        (weapon.place / "arcs").choose(arc, rules.arcs, "arc")
    for formula in (weapon.mass, weapon.points):
        if formula.listed_by and len(formula.entries) != weapon.classes:
            raise formula.place.error(
                f"has {len(formula.entries)} entries, but the weapon has {weapon.classes} classes. "
                "Give one for each, or change classes."
            )
    if weapon.flight and weapon.salvo:
        raise weapon.place.error("cannot have both flight and salvo. Remove one.")
    if weapon.salvo and weapon.salvo.magazine:
        magazines = [key for key, item in rules.systems.items() if item.role == "magazine"]
        (weapon.place / "salvo" / "magazine").choose(weapon.salvo.magazine, magazines, "magazine")
    for attack in attacks:
        if attack.damage:
            _check_attack(rules, attack, weapon.classes)
        elif attack is not weapon or attack.hit or attack.flight or attack.salvo:
            raise (attack.place / "damage").error("is missing. Add damage = { dice = 1 }.")


def _check_attack(rules: RuleSet, attack: Attack, classes: int) -> None:
    bands = max(
        len(band_edges(attack, {**rules.switch_facts, "class": size}))
        for size in range(1, max(1, classes) + 1)
    )
    for formula in lists_by_band(attack):
        if len(formula.entries) != bands:
            raise formula.place.error(
                f"has {len(formula.entries)} entries, but the weapon has {bands} range bands. "
                "Give one for each, or change range or band."
            )
    if attack.hit:
        _check_hit(attack.hit)
    for roll in filter(None, (attack.damage, attack.second_roll)):
        _check_damage(roll)


def _check_dice(roll: Dice) -> None:
    if any(face > roll.sides for face in roll.reroll_on):
        raise (roll.place / "reroll_on").error(f"must name faces from 1 to {roll.sides}.")


def _check_hit(roll: HitRoll) -> None:
    _check_dice(roll)
    if [roll.need, roll.percent, roll.hits or None].count(None) != 2:
        raise roll.place.error(
            "needs exactly one of need, percent and hits. "
            "To start again from an inherited roll, add replace = true."
        )
    if roll.hits and len(roll.hits) != roll.sides:
        raise (roll.place / "hits").error(f"must have {roll.sides} entries, one for each face.")


def _check_damage(roll: DamageRoll) -> None:
    _check_dice(roll)
    highest = roll.sides if roll.highest is None else roll.highest
    if len({type(face) for face in roll.faces}) > 1:
        raise (roll.place / "faces").error("must be one list of scores, or a list of such lists.")
    for row in roll.rows:
        if not row or len(row) != highest - roll.lowest + 1:
            raise (roll.place / "faces").error(
                f"has {len(row)} entries, but rolls of {roll.lowest} to {highest} need "
                f"{highest - roll.lowest + 1}. Give one for each, or change lowest or highest."
            )


def _check_modifiers(rules: RuleSet) -> None:
    for rule in (*rules.modifiers.values(), *filter(None, [rules.flak])):
        for label in rule.weapons:
            (rule.place / "weapons").choose(label, _all_labels(rules), "weapon or tag")
            needs_hit = rule is rules.flak or getattr(rule, "hit", None)
            if needs_hit and label in rules.weapons and not rules.weapons[label].hit:
                raise rule.place.error(f'"{label}" has no roll to hit. Modify its damage instead.')


def _check_fighters(rules: RuleSet) -> None:
    place = rules.place / "fighters"
    standard = rules.fighters.types[
        (place / "types").choose("standard", rules.fighters.types, "type")
    ]
    for key in ("move", "endurance", "weapon"):
        if getattr(standard, key) is None:
            raise (standard.place / key).error(f"is missing. Add {key} = ...")
    for key in ("rearm", "caught"):
        if not getattr(rules.fighters, key):
            raise (place / key).error("must have at least one entry.")
    for kind in rules.fighters.types.values():
        for key in ("weapon", "spent_weapon", "ordnance"):
            if name := getattr(kind, key):
                (kind.place / key).choose(name, rules.weapons, "weapon")
