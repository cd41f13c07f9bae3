"""The checks on a rule set that involve more than one key."""

from itertools import pairwise
from typing import get_args

from ftsim.model.reading.formula import Formula
from ftsim.model.reading.schema import formulas_in
from ftsim.model.rules.arcs import arcs_named
from ftsim.model.rules.formula_checks import check_formulas
from ftsim.model.rules.gauge_checks import check_gauges
from ftsim.model.rules.rule_set import HEAVIEST, HULL_VALUES, Flak, Modifier, Phase, RuleSet
from ftsim.model.rules.weapon_checks import check_weapon, misspelling

_CHAINS = (
    ("orders", "movement", "targets", "dogfights", "point-defence", "strikes", "repairs"),
    ("orders", "missiles", "targets"),
    ("orders", "fighters", "fighters-again", "targets"),
    ("orders", "fire", "repairs"),
)
_DIE_FACES = (
    *(("fighters", "rearm"), ("fighters", "caught"), ("mines", "sweeping")),
    *(("damage", "regeneration"), ("core", "bridge_turns"), ("core", "life_support_turns")),
)


def check_rules(rules: RuleSet, section_switches: set[str]) -> None:
    """`section_switches` are those that a [when] section depends on."""
    check_formulas(rules, section_switches)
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
        check_weapon(rules, name, weapon)
    if rules.movement.vector and not rules.movement.vector.played:
        raise (place / "movement" / "vector").error(
            "is only for vector movement. Add that, as in --rules ft2+vector, or remove this."
        )
    check_gauges(rules)
    _check_armour(rules)
    _check_modifiers(rules)
    _check_fighters(rules)
    for table, key in _DIE_FACES:
        if not getattr(getattr(rules, table), key):
            raise (place / table / key).error("must have at least one entry.")


def check_limits(rules: RuleSet) -> None:
    """Chances and prices that are plain numbers. The rest are checked for the ships in a battle."""
    facts = rules.switch_facts
    for formula, reads in formulas_in(rules):
        for entry in formula.entries if reads.limits else ():
            single = Formula((entry,), place=formula.place)
            if reads.limits and single.names <= facts.keys():
                reads.limits.check(single(facts), formula.place)
    check_repair_chances(rules, 1)


def check_repair_chances(rules: RuleSet, parties: int) -> None:
    chance = rules.repair.chance
    for crew in range(1, min(parties, rules.repair.most_per_job) + 1):
        if not 0 <= (value := chance(rules.switch_facts | {"parties": crew})) <= 1:
            raise chance.place.error(
                f"comes to {float(value):g} with {crew} on a job, and a chance is from 0 to 1. "
                'Write 50% as 0.5, or cap a formula, as in "min(1, parties / 6)".'
            )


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


def _check_armour(rules: RuleSet) -> None:
    shares, place = rules.damage.armour_arcs, rules.place / "damage" / "armour_arcs"
    if shares and rules.damage.armour != "boxes":
        raise place.error(f"needs armour boxes, and {rules.edition} has levels. Use fleet-book.")
    if shares and not any(shares.values()):
        raise place.error("gives no arc a share. Give one at least 1.")
    for text in shares:
        arcs_named((text,), rules, place / text)


def _check_hulls(rules: RuleSet) -> None:
    for key in (*HULL_VALUES, "thresholds"):
        if getattr(rules.hull, key) is None:
            raise (rules.place / "hull" / key).error(f"is missing. Add {key} = ...")
    for name, band in rules.classes.items():
        if (band.from_, band.to) == (1, HEAVIEST) or band.from_ > band.to:
            hint = misspelling(name, list(rules.classes))
            raise band.place.error(f"needs its masses, as from = 19 and to = 36.{hint}")


def _check_modifiers(rules: RuleSet) -> None:
    labels = sorted(set().union(*map(rules.labels, rules.weapons)))
    changes: list[Modifier | Flak] = [*rules.modifiers.values(), *filter(None, [rules.flak])]
    for rule in changes:
        if not rule.weapons:
            raise (rule.place / "weapons").error('is empty. Name weapons, tags or "all".')
        for label in rule.weapons:
            (rule.place / "weapons").choose(label, labels, "weapon or tag")
            picked = [
                weapon for name, weapon in rules.weapons.items() if label in rules.labels(name)
            ]
            needs_hit = isinstance(rule, Flak) or rule.hit
            if needs_hit and not any(weapon.hit for weapon in picked):
                raise rule.place.error(
                    f'"{label}" has no roll to hit under {rules.name}. '
                    "To add to each of its dice, use damage in place of hit."
                )


def _check_fighters(rules: RuleSet) -> None:
    place, types = rules.place / "fighters", rules.fighters.types
    standard = types[(place / "types").choose("standard", types, "type")]
    for key in ("move", "endurance", "weapon"):
        if getattr(standard, key) is None:
            raise (standard.place / key).error(f"is missing. Add {key} = ...")
    for kind in types.values():
        for key in ("weapon", "spent_weapon", "ordnance"):
            if name := getattr(kind, key):
                (kind.place / key).choose(name, rules.weapons, "weapon")
