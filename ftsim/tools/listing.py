"""`list`: what ftsim ships with, a resolved rule set, and how two rule sets differ."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from attrs import Factory, evolve, frozen

from ftsim.dice.armoury import Arm, Armoury, arms_of
from ftsim.dice.unit import Unit
from ftsim.errors import FtsimError, InputError
from ftsim.model.reading.files import Raw, stand_in_note
from ftsim.model.reading.place import Place
from ftsim.model.reading.schema import unstructure
from ftsim.model.reading.settings import get
from ftsim.model.rules.rule_set import RuleSet
from ftsim.model.rules.rule_text import differences, resolved
from ftsim.model.rules.stacking import (
    Layer,
    edition_of,
    layers_of,
    load_rules,
    rule_stand_ins,
    shipped_rules,
)
from ftsim.model.scenario.changes import Settings, rule_settings
from ftsim.model.scenario.loading import load_setup, shipped_battles
from ftsim.model.scenario.written import DEFAULT_RULES
from ftsim.model.ships.catalogue import stock_designs
from ftsim.model.ships.shipyard import checked_build
from ftsim.tools.samples import USUAL, usual_price
lazy from ftsim.doctrine.loader.describing import Description, describe
lazy from ftsim.doctrine.loader.finding import (
    ABOUT_BEST,
    Found,
    find_doctrine,
    is_best,
    known_doctrines,
)

type Row = dict[str, Any]


@frozen
class Listing:
    tables: dict[str, list[Row]] = Factory(dict)
    """By topic, or "differences"."""
    resolved: Raw | None = None
    """A rule set, or the weapons or designs asked for, as a file would hold them."""
    rules: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        shown: dict[str, Any] = {} if self.resolved is None else {"resolved": self.resolved}
        shown |= {"notes": list(self.notes)} if self.notes else {}
        return {**self.tables, **shown, **({"rule_sets": list(self.rules)} if self.rules else {})}


@frozen
class _Request:
    names: tuple[str, ...]
    specs: tuple[str, ...]
    changes: Settings
    notes: list[str] = Factory(list)

    def load(self, spec: str, under: str = DEFAULT_RULES, is_changed: bool = True) -> RuleSet:
        settings = rule_settings(self.changes) if is_changed else []
        rules = load_rules(spec, settings, () if edition_of(layers_of(spec)) else layers_of(under))
        self.notes.extend(rule_stand_ins(rules))
        return rules

    @property
    def rules(self) -> RuleSet:
        if len(self.specs) > 1:
            raise InputError("--rules: give one here. To compare two, use: ftsim list rules A B")
        return self.load(self.specs[0] if self.specs else DEFAULT_RULES)

    def chosen(self, known: Iterable[str], what: str) -> list[str]:
        choices = list(known)
        return [Place().choose(name, choices, what) for name in self.names] or choices


def list_(
    topic: str | None = None,
    *names: str | Path,
    rules: str | Path | Sequence[str | Path] | None = None,
    set: Settings = None,
) -> Listing:
    """List "scenarios", "rules", "designs", "weapons", "systems" or "doctrines", or those named.

    One named rule set is shown resolved, and two by how they differ.
    """
    specs = [rules] if isinstance(rules, str | Path) else rules or ()
    request = _Request(tuple(map(str, names)), tuple(map(str, specs)), set)
    if topic is None and (specs or set):
        topic = "rules"
    if topic is None:
        topics = ["scenarios", "rules", "doctrines"]
    else:
        topics = [Place().choose(topic + "s" * (topic[-1:].lower() != "s"), _TOPICS, "list")]
    if (set and topics[0] in ("scenarios", "doctrines")) or (specs and topics == ["doctrines"]):
        option = "--set" if set else "--rules"
        raise InputError(f"{option}: changes nothing in a list of {topics[0]}. Leave it out.")
    listings = [_TOPICS[each](request) for each in topics]
    tables = {key: rows for each in listings for key, rows in each.tables.items()}
    return evolve(listings[0], tables=tables, notes=tuple(dict.fromkeys(request.notes)))


def _scenarios(request: _Request) -> Listing:
    rows = []
    for name in request.chosen(shipped_battles(), "scenario"):
        try:
            setup = load_setup(name)
        except InputError as error:  # in the user's own file of that name
            request.notes.append(f"{name} cannot be read. {error}")
            continue
        request.notes.extend(setup.remarks)
        if request.specs and request.rules.edition != setup.rules.edition:
            continue
        sides = {
            force.name: {
                "ships": len(force.ships),
                "points": force.points,
                "doctrine": force.side.doctrine,
            }
            for force in setup.forces
        }
        about = setup.scenario.about or setup.scenario.name
        row: Row = {"name": name, "rules": setup.rules.name, "sides": sides, "about": about}
        rows.append(
            row | {"text": Path(setup.files[0]).read_text("utf-8-sig")} if request.names else row
        )
    return Listing({"scenarios": rows})


def _rules(request: _Request) -> Listing:
    specs = [*request.names, *request.specs] or [DEFAULT_RULES] * bool(request.changes)
    if not specs:
        files = {name: layers_of(name)[-1] for name in shipped_rules()}
        own = {name: layer.path for name, layer in files.items() if not layer.is_shipped}
        request.notes.extend(stand_in_note(path, f"rule set {n}") for n, path in own.items())
        return Listing({"rules": [_rule_file(name, layer) for name, layer in files.items()]})
    if len(specs) > 2:
        raise InputError("list rules shows one rule set, or how two differ. Name one or two.")
    if len(specs) == 1:
        rules = request.load(specs[0])
        return Listing(resolved=resolved(rules), rules=(rules.name,))
    # The settings and any bare overlay go on the second, so that the difference shows them.
    under = specs[0] if edition_of(layers_of(specs[0])) else DEFAULT_RULES
    first, second = request.load(specs[0], is_changed=False), request.load(specs[1], under)
    rows = [difference._asdict() for difference in differences(first, second)]
    return Listing({"differences": rows}, rules=(first.name, second.name))


def _rule_file(name: str, layer: Layer) -> Row:
    switches = dict(get(layer.raw, "switches", {}))
    for section in get(layer.raw, "under", {}).values():
        switches |= get(section, "switches", {})
    return {
        "name": name,
        "edition": edition_of(layers_of(name)) or "overlay",
        "about": get(layer.raw, "about", ""),
        "switches": switches,
        "groups": list(layer.groups),
    }


def _designs(request: _Request) -> Listing:
    rules = request.rules
    stock = stock_designs(rules.edition)
    # Most readers want the everyday ships, so the refits come last.
    in_order = dict(sorted(stock.items(), key=lambda entry: entry[0].endswith("-refit")))
    names = request.chosen(in_order, f"{rules.edition} design")
    rows = []
    for name in names:
        built = checked_build(name, stock[name], rules)
        design = built.design
        rows.append(
            {
                "name": name,
                "kind": design.kind,
                **{key: getattr(design, key) for key in ("mass", "thrust", "screens")},
                "armour": sum(design.layers),
                "points": built.price.points,
                "legal": built.price.legal,
                "systems": dict(Counter(mount.label for mount in built.mounts)),
            }
        )
    shown = {"designs": {name: unstructure(stock[name]) for name in names}}
    return Listing({"designs": rows}, shown if request.names else None, (rules.name,))


def _weapons(request: _Request) -> Listing:
    rules = request.rules
    names = request.chosen(rules.weapons, f"{rules.name} weapon")
    rows = [_weapon(rules, arm) for name in names for arm in arms_of(name, rules)]
    shown = {"weapons": {name: unstructure(rules.weapons[name]) for name in names}}
    return Listing({"weapons": rows}, shown if request.names else None, (rules.name,))


def _weapon(rules: RuleSet, arm: Arm) -> Row:
    rule, armoury = rules.weapons[arm.weapon], Armoury(rules)
    guns = {
        against: gun
        for against in ("ships", *rule.defences)
        if (gun := armoury.gun(arm, against, Unit(kind="warship")))
    }
    reach = float(max((gun.reach for gun in guns.values()), default=0))
    if rule.flight:
        reach = rule.flight.move * rule.flight.turns
    elif rule.salvo:
        reach = rule.salvo.reach
    mass, points = usual_price(rules, arm, USUAL)
    return {
        "name": rule.label(*arm),
        "mass": mass,
        "points": points,
        "range": reach,
        "fires_at": list(guns),
        "tags": [*rule.tags, *["fighters only"] * rule.fighters_only, *["hazard"] * rule.hazard],
    }


def _systems(request: _Request) -> Listing:
    rules = request.rules
    rows = [
        {"name": name, "role": rules.systems[name].role, "mass": 0, "points": 0}
        | unstructure(rules.systems[name])
        for name in request.chosen(rules.systems, f"{rules.name} system")
    ]
    return Listing({"systems": rows}, rules=(rules.name,))


def _doctrines(request: _Request) -> Listing:

    rows = []
    for name in request.names or known_doctrines():
        try:
            found = find_doctrine(name, Place())
            described = (
                describe(found.source)
                if isinstance(found, Found)
                else Description(ABOUT_BEST * is_best(found), {}, True)
            )
        except FtsimError as error:
            if request.names:
                raise
            rows.append({"name": name, "about": f"Cannot be loaded. {error}", "parameters": {}})
            continue
        request.notes.extend(stand_in_note(file, "doctrine") for file in found.stand_ins)
        tuned = {key: value for each in found.variants for key, value in each.parameters.items()}
        parameters = {
            key: {
                "default": declared.kind(tuned.get(key, declared.default)),
                "low": declared.low,
                "high": declared.high,
                "about": declared.about,
            }
            for key, declared in described.parameters.items()
        }
        about = next((each.about for each in reversed(found.variants) if each.about), "")
        about = about or described.about
        if not described.is_whole:
            about = f"{about} (It may have other parameters, which only running it shows.)".strip()
        rows.append({"name": found.name, "about": about, "parameters": parameters})
    return Listing({"doctrines": rows})


_TOPICS: dict[str, Callable[[_Request], Listing]] = {
    "scenarios": _scenarios,
    "rules": _rules,
    "designs": _designs,
    "weapons": _weapons,
    "systems": _systems,
    "doctrines": _doctrines,
}
