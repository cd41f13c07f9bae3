"""A design's systems, one by one, checked against a rule set."""

import re
from typing import Any

import attrs
from attrs import frozen

from ftsim.model.reading.formula import Number
from ftsim.model.reading.names import nearest
from ftsim.model.reading.place import Place
from ftsim.model.rules.rule_set import FighterType, RuleSet
from ftsim.model.rules.weapons import Equipment, Weapon, by_any_name
from ftsim.model.ships.design import MOST_SYSTEMS, Design, Fitting

_DESIGN_KEYS = {
    **dict.fromkeys(("screen", "screens", "shield", "shields"), "screens = 1"),
    "armour": "armour = 1",
    "drive": "thrust = 4",
    "ftl": "ftl = true",
}
_ELSEWHERE = {
    **dict.fromkeys(("mine", "mines"), "Fit a minelayer, or give the side mines in the scenario."),
    **dict.fromkeys(
        ("bridge", "life-support", "power-core"),
        "Leave it out: every ship has one under --set damage.core_systems=true.",
    ),
}


@frozen
class Fighter:
    """A fighter type with nothing left to look up."""

    name: str
    move: float
    endurance: int
    screens: int
    weapon: str
    spent_weapon: str | None
    ordnance: str | None
    extras: tuple[FighterType, ...]


@frozen
class Mount:
    type: str
    rule: Weapon | Equipment
    class_: int
    size: int
    arcs: tuple[str, ...]
    fighter: Fighter | None
    feed: str

    @property
    def label(self) -> str:
        return f"{self.type}-{self.class_}" if self.rule.classes else self.type

    @property
    def role(self) -> str:
        return self.rule.role

    def facts(self, rules: RuleSet) -> dict[str, Number]:
        covered = [arc in self.arcs for arc in rules.arcs]
        starts = sum(inside and not covered[at - 1] for at, inside in enumerate(covered))
        return {
            "class": self.class_,
            "size": self.size,
            "arcs": len(self.arcs),
            "adjacent": starts <= 1,
            "fore": covered[0],
            "aft": any(arc in self.arcs for arc in rules.fire.blind_arcs),
        }


def fighter_of(name: str, rules: RuleSet, place: Place) -> Fighter:
    """A type such as "attack", or several joined: "heavy+interceptor"."""
    types = rules.fighters.types
    names = [place.choose(part.strip("-"), types, "fighter type") for part in name.split("+")]
    parts = [types[part] for part in dict.fromkeys(("standard", *names))]
    if sum(part.weapon is not None for part in parts[1:]) > 1:
        raise place.error(f'"{name}" joins types that are armed differently. Keep one of those.')
    keys = [field.name for field in attrs.fields(Fighter)][1:-1]
    values: dict[str, Any] = dict.fromkeys(keys) | {"screens": 0}
    for part in parts:
        values |= {key: getattr(part, key) for key in keys if getattr(part, key) is not None}
    return Fighter(name="+".join(names), extras=tuple(parts), **values)


def mounts_of(design: Design, rules: RuleSet) -> tuple[Mount, ...]:
    if sum(fitting.count for fitting in design.systems) > MOST_SYSTEMS:
        raise (design.place / "systems").error(f"a design may have at most {MOST_SYSTEMS}.")
    return tuple(
        mount for fitting in design.systems for mount in [mount_of(fitting, rules)] * fitting.count
    )


def is_sized(rule: Weapon | Equipment) -> bool:
    """Whether a design says how much it holds."""
    lacks_mines = isinstance(rule, Equipment) and rule.role == "minelayer" and rule.holds is None
    is_priced = "size" in rule.mass.names | rule.points.names
    return rule.role in ("bay", "magazine") or lacks_mines or is_priced


def mount_of(fitting: Fitting, rules: RuleSet) -> Mount:
    place, fittings = fitting.place, rules.fittings
    names = by_any_name(fittings)
    if fitting.type not in names:
        if remedy := _ELSEWHERE.get(fitting.type):
            raise (place / "type").error(f'"{fitting.type}" is not listed among systems. {remedy}')
        if nearest(fitting.type, rules.not_played, 0.85):
            raise (place / "type").error(f'ftsim does not play "{fitting.type}" yet. Leave it out.')
        if key := _DESIGN_KEYS.get(fitting.type):
            raise (place / "type").error(f"is not listed among systems. Give the design {key}.")
    name = names[(place / "type").choose(fitting.type, names, "system", f" under {rules.name}")]
    rule = fittings[name]
    role = rule.role
    sized = is_sized(rule)
    holds = rule.holds if isinstance(rule, Equipment) else None
    for key, given, wanted in (
        ("class", fitting.class_, rule.classes),
        ("arcs", fitting.arcs, role == "weapon"),
        ("fighters", fitting.fighters, role == "bay"),
        ("size", fitting.size, sized),
    ):
        if given is not None and not wanted:
            raise (place / key).error(f"{name} has no {key}. Remove it.")
    if rule.classes and not 1 <= (fitting.class_ or 0) <= rule.classes:
        raise (place / "class").error(f"{name} needs a class from 1 to {rule.classes}.")
    size, fighter = holds if fitting.size is None else fitting.size, None
    if role == "bay":
        size = rules.fighters.group if size is None else size
        if size > rules.fighters.group:
            raise (place / "size").error(f"a bay holds at most {rules.fighters.group} fighters.")
        fighter = fighter_of(fitting.fighters or "standard", rules, place / "fighters")
    elif sized and size is None:
        raise (place / "size").error(f"is missing. {name} needs one, as in size = 3.")
    arcs = _arcs(fitting, rule, rules) if isinstance(rule, Weapon) else ()
    return Mount(name, rule, fitting.class_ or 1, size or 0, arcs, fighter, fitting.feed)


def _arcs(fitting: Fitting, weapon: Weapon, rules: RuleSet) -> tuple[str, ...]:
    place = fitting.place / "arcs"
    if fitting.arcs is None:
        all_round = (fitting.class_ or 1) <= weapon.all_round_to_class
        return rules.arcs if all_round or not weapon.arcs else weapon.arcs
    if not fitting.arcs:
        raise place.error('names no arc. Give at least one, as in ["fore"].')
    if fitting.arcs in (("all",), ("all-round",)):
        return rules.arcs
    # Players write the arcs' initials, and several in one string: "FP/F/FS".
    written = [arc.strip("-") for text in fitting.arcs for arc in re.split("[,/]", text)]
    initials = {"".join(word[:1] for word in arc.split("-")): arc for arc in rules.arcs}
    named = {
        place.choose(initials.get(arc, arc), rules.arcs, "arc", f" under {rules.name}")
        for arc in written
    }
    return tuple(arc for arc in rules.arcs if arc in named)
