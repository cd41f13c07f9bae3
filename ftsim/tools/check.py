"""`check`: is this file right, and what do its designs cost?"""

from collections.abc import Callable, Iterable, Mapping
from itertools import product
from pathlib import Path
from typing import Any

from attrs import Factory, asdict, frozen

from ftsim.dice.armoury import TARGETS, Arm, Armoury, arm_of, arms_of
from ftsim.errors import InputError
from ftsim.model.reading.files import is_package, locate, read_toml, stand_in_note
from ftsim.model.reading.names import counted, find, nearest, suggest
from ftsim.model.reading.place import Place
from ftsim.model.reading.schema import keys_of
from ftsim.model.reading.settings import get
from ftsim.model.rules.rule_set import RuleSet
from ftsim.model.rules.stacking import (
    edition_of,
    editions,
    layers_of,
    load_rules,
    rule_stand_ins,
    shipped_rules,
)
from ftsim.model.scenario.changes import Change, Settings, changes_of, rule_settings
from ftsim.model.scenario.engagements import Engagements, read_engagements
from ftsim.model.scenario.loading import locate_scenario, rules_for, shipped_scenarios
from ftsim.model.scenario.written import DEFAULT_RULES, Scenario
from ftsim.model.ships.catalogue import (
    Catalogue,
    WrittenDesigns,
    check_edition,
    read_designs,
    stock_files,
)
from ftsim.model.ships.design import Design
from ftsim.model.ships.shipyard import Build, checked_build
from ftsim.tools.samples import sample_ship
lazy from ftsim.doctrine.loader.describing import describe
lazy from ftsim.doctrine.loader.finding import (
    ABOUT_BEST,
    Flying,
    Mix,
    find_doctrine,
    is_best,
    known_doctrines,
)
lazy from ftsim.play.draft import Request, draft_of, values_of
lazy from ftsim.study.answers.notes import idle_changes, stand_ins
lazy from ftsim.study.commands.rerun import check_study
lazy from ftsim.study.engagements.brief import Brief
lazy from ftsim.study.question.spec import Study, make_study
lazy from ftsim.tools.contract import check_doctrine


@frozen(kw_only=True)
class Checked:
    """One file or name that passed."""

    name: str
    kind: str
    rules: str | None = None
    summary: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    designs: dict[str, Build] = Factory(dict)
    refused: dict[str, str] = Factory(dict)
    """Ships that ftsim cannot play, each with the reason."""


@frozen
class CheckResult:
    files: tuple[Checked, ...]

    @property
    def designs(self) -> dict[str, Build]:
        """Every file's designs. A name that an earlier file took gets its own file's added."""
        designs: dict[str, Build] = {}
        for file in self.files:
            for name, built in file.designs.items():
                designs[f"{name} ({file.name})" if name in designs else name] = built
        return designs

    def to_json(self) -> dict[str, Any]:
        return {
            "files": [
                {"file": f.name, "kind": f.kind, "rules": f.rules, "summary": list(f.summary)}
                | {"notes": list(f.notes)}
                for f in self.files
            ],
            "designs": {name: _design_json(built) for name, built in self.designs.items()},
            "refused": {name: why for file in self.files for name, why in file.refused.items()},
        }


def _design_json(built: Build) -> dict[str, Any]:
    price = built.price
    return {
        "points": price.points,
        "legal": price.legal,
        "faults": list(price.faults),
        "notes": [*built.design.notes, *built.remarks],
        "points_with_fighters": price.points_with_fighters,
        **built.other_prices,
        "mass": built.design.mass,
        "fitted_mass": price.fitted_mass,
        "capacity": price.capacity,
        "thrust": built.design.thrust,
        "hull_rows": list(built.rows),
        "repair_parties": built.parties,
        "items": [asdict(item) for item in price.items],
    }


@frozen
class _Options:
    rules: str | Path | None
    changes: Settings

    @property
    def for_rules(self) -> list[Change]:
        return [*changes_of(self.rules), *rule_settings(self.changes)]


def check(*files: str | Path, rules: str | Path | None = None, set: Settings = None) -> CheckResult:
    """Validate any files that ftsim reads, or shipped names, and price their designs.

    A design that is well formed but illegal is no error: its price lists the faults.
    """
    if not files:
        raise InputError("name a file to check, as in: ftsim check my-fleet.toml")
    names = (str(file).strip() for file in files)
    return CheckResult(tuple(_checker_for(name)(name, _Options(rules, set)) for name in names))


type _Checker = Callable[[str, _Options], Checked]


def _checker_for(name: str) -> _Checker:
    if find(name, shipped_rules()):
        return _rule_set
    try:
        path = locate(name, shipped_scenarios(), "shipped name")
    except InputError as error:
        return _checker_by_name(name, error)
    by_suffix = {".py": _doctrine, ".json": _scenario if is_package(path) else _design_file}
    return by_suffix.get(path.suffix.lower()) or _checker_by_keys(path)


def _checker_by_name(name: str, no_file: InputError) -> _Checker:
    stock = [design for file in stock_files() for design in read_designs(file).designs]
    if find(name, stock):
        return _stock_design
    if {"+", "~"} & {*name}:
        return _rule_set

    if find(name, doctrines := known_doctrines()):
        return _doctrine
    known = [*shipped_scenarios(), *shipped_rules(), *stock, *doctrines]
    if nearest(name, known, 0.8):
        raise InputError(f'no shipped name or file "{name}". {suggest(name, known)}')
    raise no_file


def _checker_by_keys(path: Path) -> _Checker:
    """The kind of file that has most of these keys, so that a slip is named in its own terms."""
    raw = read_toml(path)
    if not raw:
        raise InputError(f"{path}: is empty. For a file to start from, run: ftsim new scenario")
    for key, checker in (("command", _study), ("sides", _scenario)):
        if get(raw, key) is not None:
            return checker
    kinds: dict[_Checker, list[str]] = {
        _rule_set: [*keys_of(RuleSet), "extends", "groups", "under", "when"],
        _design_file: [*keys_of(WrittenDesigns)],
        _scenario: [*keys_of(Scenario)],
        _engagements: [*keys_of(Engagements)],
        _doctrine: ["about", "doctrine", "parameters", "mix", "roles", "built_in"],
        _study: [*keys_of(Study)],
    }

    def likeness(kind: _Checker) -> int:
        return sum(bool(find(k, kinds[kind])) + bool(nearest(k, kinds[kind], 0.8)) for k in raw)

    return max(kinds, key=likeness)


def _scenario(name: str, options: _Options) -> Checked:
    match = draft_of(Request(name, changes_of(options.rules, None, options.changes)))
    match.check_parameters()
    setup = match.setup
    _try_dice(setup.rules, {arm_of(m) for m in setup.mounts if m.role == "weapon"})
    sides = [
        f"{force.name}: {counted(round(force.size, 2), 'ship')}, {force.points:,} points, "
        f"doctrine {match.doctrine_names[force.name]}"
        for force in setup.forces
    ]
    return Checked(
        name=name,
        kind="scenario",
        rules=setup.rules.name,
        summary=tuple(sides),
        notes=(*idle_changes([match]), *setup.remarks, *setup.scenario.notes, *stand_ins([match])),
        designs=_built(setup.scenario.designs, setup.rules),
    )


def _design_file(name: str, options: _Options) -> Checked:
    path = locate(name, {}, "design file")
    written_for = read_designs(path).rules
    rules = rules_for(path, written_for or DEFAULT_RULES, options.for_rules)
    check_edition(written_for, path, rules)
    file = read_designs(path, rules)
    if not file.designs:
        reasons = "".join(f"\n  {ship}: {why}" for ship, why in file.refused.items())
        raise InputError(f"{path}: has no design that ftsim can play.{reasons}")
    designs = _built(file.designs, rules)
    fleets = [
        f"{title}: {counted(len(ships), 'ship')}, "
        f"{sum(designs[ship].price.points_with_fighters for ship in ships):,} points"
        for title, ships in file.fleets.items()
        if all(ship in designs for ship in ships)
    ]
    return Checked(
        name=name,
        kind="design file",
        rules=rules.name,
        summary=tuple(fleets),
        notes=tuple(rule_stand_ins(rules)),
        designs=designs,
        refused=dict(file.refused),
    )


def _engagements(name: str, options: _Options) -> Checked:
    path = locate(name, {}, "engagements")
    family, lines = read_engagements(path), []
    for rules in (
        [options.rules] if options.rules else [e for e in editions() if e in family.fields]
    ):
        given = {"rules": rules, "set": options.changes, "engagements": path}
        brief = Brief(make_study("price", None, given))
        sizes = (f"{len(brief.field(key))} {key}" for key in ("opponents", "hulls"))
        lines.append(f"{brief.rules.name}: {counted(family.setups, 'set-up')}, {', '.join(sizes)}")
    return Checked(name=name, kind="engagements", summary=tuple(lines))


def _stock_design(name: str, options: _Options) -> Checked:
    """Where two editions have a ship of this name, the rules choose."""
    asked = edition_of(layers_of(str(options.rules or DEFAULT_RULES))) or DEFAULT_RULES
    paths = [path for path in stock_files() if find(name, read_designs(path).designs)]
    path = max(paths, key=lambda path: path.parent.name == asked)
    file = read_designs(path)
    rules = rules_for(path, str(file.rules), options.for_rules)
    catalogue = Catalogue(rules)
    designs = _built(dict([catalogue.look_up(name, Place())]), rules)
    return Checked(
        name=name,
        kind="stock design",
        rules=rules.name,
        designs=designs,
        notes=tuple(rule_stand_ins(rules)),
    )


def _rule_set(name: str, options: _Options) -> Checked:
    """An overlay is tried on the rules asked for, or else on each edition."""
    bases: list[str | Path | None] = [None]
    if edition_of(layers_of(name)) is None:
        default_first = sorted(editions(), key=lambda edition: edition != DEFAULT_RULES)
        bases = [options.rules] if options.rules else [*default_first]
    settings, lines, errors = rule_settings(options.changes), [], []
    notes = [f"--rules is not used, since {name} is a whole rule set."] * bool(
        options.rules and bases == [None]
    )
    for base in bases:
        try:
            rules = load_rules(name, settings, layers_of(str(base)) if base else ())
            _try_dice(rules, [arm for gun in rules.weapons for arm in arms_of(gun, rules)])
        except InputError as error:
            errors.append(error)
            lines.append(f"does not work on {base}: {error}")
        else:
            lines.append(f"{rules.name}: {len(rules.weapons)} weapons, edition {rules.edition}")
            notes += rule_stand_ins(rules)
    if len(errors) == len(bases):
        raise errors[0]
    return Checked(name=name, kind="rule set", summary=tuple(lines), notes=(*dict.fromkeys(notes),))


def _doctrine(name: str, options: _Options) -> Checked:

    found = find_doctrine(name, Place())
    notes = [stand_in_note(file, "doctrine") for file in found.stand_ins]
    if options.rules or options.changes:
        notes.append("--rules and --set are not used, since a doctrine has trials of its own.")
    if is_best(found):
        return Checked(name=name, kind="doctrine", summary=(ABOUT_BEST,), notes=(*notes,))
    if name.lower().endswith(".toml") or isinstance(found, Mix):
        return _variant(name, found, notes)
    return Checked(name=name, kind="doctrine", summary=(*check_doctrine(name),), notes=(*notes,))


def _variant(name: str, found: Flying, notes: list[str]) -> Checked:
    """A data file, so its doctrine is read and not run."""

    for pilot in found.pilots:
        if (description := describe(pilot.source)).is_whole:
            values_of(pilot, (), description.parameters)
        else:
            notes = [*notes, "Its parameters can be checked only by playing its doctrine."]
    variant, notes = found.variants[-1], [*dict.fromkeys(notes)]
    summary = f"Gives {counted(len(variant.parameters), 'parameter')} to {variant.doctrine}."
    if isinstance(found, Mix):
        names = ", ".join(dict.fromkeys(pilot.name for pilot in found.pilots))
        summary = f"Flies {counted(len(found.ways), 'way')}, with {names}."
    return Checked(name=name, kind="variant", summary=(summary,), notes=tuple(notes))


def _study(name: str, options: _Options) -> Checked:

    summary, notes = check_study(
        locate_scenario(name), {"rules": options.rules, "set": options.changes}
    )
    return Checked(name=name, kind="study", summary=(summary,), notes=tuple(notes))


def _built(designs: Mapping[str, Design], rules: RuleSet) -> dict[str, Build]:
    return {name: checked_build(name, design, rules) for name, design in designs.items()}


def _try_dice(rules: RuleSet, arms: Iterable[Arm]) -> None:
    """Some faults in a weapon's dice show only when its tables are worked out."""
    armoury = Armoury(rules)
    for arm, against in product(arms, TARGETS):
        firer = sample_ship(rules, arm)
        if gun := armoury.gun(arm, against, firer):
            [*gun.tables(gun.edges, firer, sample_ship(rules))]
