"""A design's systems, one by one, checked against a rule set."""

from collections.abc import Mapping
from typing import Any

import attrs
from attrs import frozen

from ftsim.model.reading.formula import Number
from ftsim.model.reading.names import nearest
from ftsim.model.reading.place import Place
from ftsim.model.rules.arcs import arcs_named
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
    group: int
    skill: int
    ace: bool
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
    setting: str = ""
    is_unset: bool = False
    """Whether it must be set before the battle, and nobody has."""
    turret: str = ""
    is_free: bool = False

    @property
    def label(self) -> str:
        return self.rule.label(self.type, self.class_, self.setting)

    @property
    def role(self) -> str:
        return self.rule.role

    @property
    def is_a_system(self) -> bool:
        """Whether it can be lost."""
        return self.role not in ("structure", "repair-party")

    @property
    def shots(self) -> int | None:
        """Or loads, or mines. None if there is no limit."""
        if isinstance(self.rule, Weapon):
            return None if self.rule.salvo and self.rule.salvo.magazine else self.rule.shots
        return self.size if self.role in ("magazine", "minelayer") else None

    def facts(self, rules: RuleSet) -> dict[str, Number]:
        covered = [arc in self.arcs for arc in rules.arcs]
        starts = sum(inside and not covered[at - 1] for at, inside in enumerate(covered))
        return {
            **self.rule.facts(self.class_, self.setting),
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
    values: dict[str, Any] = dict.fromkeys(keys) | {"screens": 0, "skill": 0, "ace": False}
    values["group"] = rules.fighters.group
    for part in parts:
        values |= {key: getattr(part, key) for key in keys if getattr(part, key) is not None}
    return Fighter(name="+".join(names), extras=tuple(parts), **values)


def mounts_of(design: Design, rules: RuleSet) -> tuple[Mount, ...]:
    if sum(fitting.count for fitting in design.systems) > MOST_SYSTEMS:
        raise (design.place / "systems").error(f"a design may have at most {MOST_SYSTEMS}.")
    _check_turrets(design, rules)
    return tuple(
        mount for fitting in design.systems for mount in [mount_of(fitting, rules)] * fitting.count
    )


def with_settings(design: Design, settings: Mapping[str, str], rules: RuleSet) -> Design:
    """`settings` are by each weapon's own name."""
    if not settings:
        return design
    names = by_any_name(rules.fittings)
    systems = (
        attrs.evolve(each, setting=settings.get(names.get(each.type, ""), each.setting))
        for each in design.systems
    )
    return attrs.evolve(design, systems=tuple(systems))


def is_sized(rule: Weapon | Equipment) -> bool:
    """Whether a design says how much it holds."""
    lacks_mines = isinstance(rule, Equipment) and rule.role == "minelayer" and rule.holds is None
    is_priced = "size" in rule.mass.names | rule.points.names
    return rule.role in ("bay", "magazine") or lacks_mines or (is_priced and rule.role != "turret")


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
        ("arcs", fitting.arcs, role in ("weapon", "turret")),
        ("turret", fitting.turret or None, role in ("weapon", "turret")),
        ("setting", fitting.setting, rule.settings),
        ("fighters", fitting.fighters, role == "bay"),
        ("size", fitting.size, sized),
    ):
        if given is not None and not wanted:
            raise (place / key).error(f"{name} has no {key}. Remove it.")
    class_ = fitting.class_ or rule.usual_class
    if rule.classes and not 1 <= (class_ or 0) <= rule.classes:
        raise (place / "class").error(f"{name} needs a class from 1 to {rule.classes}.")
    size, fighter = holds if fitting.size is None else fitting.size, None
    if role == "bay":
        fighter = fighter_of(fitting.fighters or "standard", rules, place / "fighters")
        size = fighter.group if size is None else size
        if size > fighter.group:
            raise (place / "size").error(f"a bay holds at most {fighter.group} fighters.")
    elif sized and size is None:
        raise (place / "size").error(f"is missing. {name} needs one, as in size = 3.")
    return Mount(
        type=name,
        rule=rule,
        class_=class_ or 1,
        size=size or 0,
        arcs=_arcs(fitting, rule, rules),
        fighter=fighter,
        feed=fitting.feed,
        setting=_setting(fitting, rule),
        is_unset=rule.set_before_battle and fitting.setting is None,
        turret=fitting.turret,
    )


def _setting(fitting: Fitting, rule: Weapon | Equipment) -> str:
    if fitting.setting is None:
        return rule.each_setting[0]
    names = rule.setting_names
    return names[(fitting.place / "setting").choose(fitting.setting, names, "setting")]


def _arcs(fitting: Fitting, rule: Weapon | Equipment, rules: RuleSet) -> tuple[str, ...]:
    """A weapon in a turret covers one arc at a time."""
    if fitting.arcs is not None:
        return arcs_named(fitting.arcs, rules, fitting.place / "arcs")
    if isinstance(rule, Equipment):
        return rules.arcs if rule.role == "turret" else ()
    if fitting.turret:
        return rules.arcs[:1]
    all_round = (fitting.class_ or rule.usual_class or 1) <= rule.all_round_to_class
    return rules.arcs if all_round or not rule.arcs else rule.arcs


def _check_turrets(design: Design, rules: RuleSet) -> None:
    housed = [(each, mount_of(each, rules).role) for each in design.systems if each.turret]
    turrets = [each.turret for each, role in housed if role == "turret" for _ in range(each.count)]
    for fitting, role in housed:
        if turrets.count(fitting.turret) != 1:
            raise (fitting.place / "turret").error(
                f'"{fitting.turret}" must label exactly one turret, as in '
                f'{{ type = "turret", turret = "{fitting.turret}" }}.'
            )
        if role == "weapon" and fitting.arcs is not None:
            raise (fitting.place / "arcs").error("are its turret's. Remove them.")
