"""The checks on a weapon that involve more than one key."""

from typing import Any

import attrs

from ftsim.model.reading.names import counted, nearest
from ftsim.model.reading.place import Place
from ftsim.model.reading.schema import names_read
from ftsim.model.rules.bands import band_edges, lists_by_band
from ftsim.model.rules.rolls import (
    MOST_SIDES,
    DamageRoll,
    Dice,
    Faces,
    HitRoll,
    SecondRoll,
    rows_of,
)
from ftsim.model.rules.rule_set import RuleSet
from ftsim.model.rules.weapons import Attack, Weapon


def misspelling(name: str, names: list[str]) -> str:
    close = nearest(name, [other for other in names if other != name], 0.75)
    return f' Or did you mean "{close}"?' if close else ""


def check_weapon(rules: RuleSet, name: str, weapon: Weapon) -> None:
    attacks = [attack for attack in (weapon, *weapon.defences.values()) if attack]
    if name in rules.systems:
        raise weapon.place.error("is also the name of a system. Rename one.")
    for other, rule in rules.weapons.items():
        if name in rule.also_called and other != name:
            raise weapon.place.error(f'is another name for "{other}". Use that, or a new name.')
    if not any(attack.damage for attack in attacks):
        hint = misspelling(name, list(rules.weapons))
        raise weapon.place.error(
            f"is no weapon of {rules.edition}, and a new one needs a damage roll. "
            f"Add damage = {{ dice = 1 }}.{hint}"
        )
    for arc in weapon.arcs:
        (weapon.place / "arcs").choose(arc, rules.arcs, "arc")
    reaches = [formula for attack in attacks for formula in (attack.range, attack.band)]
    for formula in filter(None, (weapon.mass, weapon.points, *reaches)):
        if formula.listed_by and len(formula.entries) != weapon.classes:
            raise formula.place.error(
                f"has {len(formula.entries)} entries, but the weapon has {weapon.classes} classes. "
                "Give one for each class, or change classes. Uneven range bands go in bands."
            )
    if not weapon.classes and "class" in names_read(weapon):
        raise (weapon.place / "classes").error(
            "is missing, but a formula reads class. Add the highest class, as classes = 3."
        )
    if weapon.flight and weapon.salvo:
        raise weapon.place.error("cannot have both flight and salvo. Remove one.")
    _check_area(weapon)
    if weapon.salvo and weapon.salvo.magazine:
        magazines = [key for key, item in rules.systems.items() if item.role == "magazine"]
        (weapon.place / "salvo" / "magazine").choose(weapon.salvo.magazine, magazines, "magazine")
    for attack in attacks:
        if attack.damage:
            _check_attack(rules, attack, weapon)
        elif attack is not weapon or attack.hit or attack.flight or attack.salvo:
            raise (attack.place / "damage").error("is missing. Add damage = { dice = 1 }.")


def _check_area(weapon: Weapon) -> None:
    if weapon.strip and (weapon.blast or weapon.flies_as):
        raise (weapon.place / "strip").error("cannot go with blast, flight or salvo. Remove one.")
    if (weapon.strip or weapon.blast) and not (weapon.is_mounted and weapon.damage):
        raise weapon.place.error(
            "can have a blast or a strip only if a ship fires it at ships. Remove it."
        )
    if weapon.salvo and not weapon.salvo.homes and (weapon.salvo.aimed or not weapon.blast):
        raise (weapon.place / "salvo" / "homes").error(
            "can be false only for a blast that is not aimed. Add blast.radius, or remove this."
        )
    if not weapon.fighters_only:
        refuse_keys(weapon, ("endurance",), "without fighters_only. Remove it")
    for attack in filter(None, weapon.defences.values()):
        refuse_keys(attack, ("harms", "inner_layers"), "against flights. Remove it")


def _check_attack(rules: RuleSet, attack: Attack, weapon: Weapon) -> None:
    switches = rules.switch_facts
    bands = max(
        len(band_edges(attack, weapon.facts(size, setting) | switches))
        for size in range(1, max(1, weapon.classes) + 1)
        for setting in weapon.each_setting
    )
    for formula in lists_by_band(attack):
        if len(formula.entries) != bands:
            raise formula.place.error(
                f"has {len(formula.entries)} entries, but the weapon has "
                f"{counted(bands, 'range band')}. Give one for each, or change range or band. "
                "To go by class, write pick(class, A, B, C)."
            )
    if attack.hit:
        _check_hit(attack.hit)
    for roll in filter(None, (attack.damage, attack.second_roll)):
        check_damage(roll)
    _check_facts_exist(attack)


def _check_facts_exist(attack: Attack) -> None:
    hit, second = attack.hit, attack.second_roll
    read = names_read(attack.damage, second, attack.per_hit, attack.armour)
    for name, exists in (
        ("margin", hit and hit.need),
        ("hit_roll", hit and (hit.need or hit.when)),
        ("hit_doubles", hit and (hit.need or hit.when)),
    ):
        if name in read and not exists:
            raise attack.place.error(f"reads {name}, so it needs a roll to hit. Add hit.need.")
    for roll, after in ((attack.damage, second and second.after), (second, None)):
        own = attrs.evolve(roll, after=None) if isinstance(roll, SecondRoll) else roll
        if roll and not roll.add_up and "doubles" in names_read(own, after):
            raise roll.place.error(
                "reads doubles, so its dice must make one roll. Add add_up = true."
            )
    if "damage" in names_read(attack.damage, second and second.after):
        raise attack.place.error(
            'its first roll cannot read "damage". Use face for one die\'s score, '
            'or per_hit = "total - 1" and the like for their total.'
        )


def refuse_keys(roll: Any, keys: tuple[str, ...], reason: str) -> None:
    """Keys that would do nothing are an error, so that no rule is silently left out."""
    for key in keys:
        if getattr(roll, key) != attrs.fields_dict(type(roll))[key].default:
            raise (roll.place / key).error(f"does nothing {reason}.")


def _sides(roll: Dice) -> int | None:
    """None if the die changes from shot to shot."""
    return None if roll.sides.names else roll.sides.whole({}, 1, MOST_SIDES)


def _check_dice(roll: Dice) -> None:
    sides = _sides(roll) or MOST_SIDES
    for key in ("reroll_on", "retry_on"):
        if any(face > sides for face in getattr(roll, key)):
            raise (roll.place / key).error(f"must name faces from 1 to {sides}.")
    if roll.best and roll.worst:
        raise roll.place.error("cannot have both best and worst. Remove one.")
    if roll.rerolls and not roll.rerolls.says("0") and not (roll.reroll_on or roll.reroll_when):
        raise (roll.place / "reroll_on").error("is missing. Name the faces, as reroll_on = [6].")


def _check_hit(roll: HitRoll) -> None:
    _check_dice(roll)
    if sum(map(bool, (roll.need or roll.when, roll.percent, roll.hits))) != 1:
        raise roll.place.error(
            "needs exactly one of need (or when), percent and hits. "
            "To start again from an inherited roll, add replace = true."
        )
    if roll.percent:
        of_dice = ("dice", "best", "worst", "retry_on", "reroll_on", "reroll_when")
        of_hits = ("row", "rerolls_pierce", "burn_out")
        refuse_keys(roll, (*of_dice, *of_hits), "with percent. Remove it, or use need")
    elif roll.hits:
        refuse_keys(roll, ("burn_out",), "with hits. Remove it, or use need")
        if roll.rerolls_pierce:
            refuse_keys(roll, ("best", "worst", "tries"), "with rerolls_pierce. Remove one")
        _check_faces(roll.hits, 1, _sides(roll), roll.place / "hits", "change sides")
    else:
        refuse_keys(roll, ("row", "rerolls_pierce"), "without hits. Remove it")
    if not roll.need and "need" in names_read(roll):
        raise (roll.place / "need").error("is missing, but a formula reads it. Add need = ...")


def check_damage(roll: DamageRoll) -> None:
    _check_dice(roll)
    highest = _sides(roll) if roll.highest is None else roll.highest
    if roll.add_up:
        refuse_keys(roll, ("rerolls_pierce",), "with add_up. Set it to false")
        if roll.faces and roll.highest is None:
            raise (roll.place / "highest").error(
                "is missing. Say which totals faces covers, as lowest = 2 and highest = 12."
            )
    if roll.faces:
        remedy = "change sides, lowest or highest"
        _check_faces(roll.faces, roll.lowest, highest, roll.place / "faces", remedy)
    else:
        refuse_keys(roll, ("row", "lowest", "highest"), "without faces. Remove it, or add faces")


def _check_faces(faces: Faces, lowest: int, highest: int | None, place: Place, remedy: str) -> None:
    if len({type(face) for face in faces}) > 1:
        raise place.error("must be one list of scores, or a list of such lists.")
    for row in rows_of(faces):
        if not row:
            raise place.error("has an empty row. Give it a score for each roll.")
        if highest is not None and len(row) != highest - lowest + 1:
            raise place.error(
                f"has {len(row)} entries, but rolls of {lowest} to {highest} need "
                f"{highest - lowest + 1}. Give one for each, or {remedy}."
            )
