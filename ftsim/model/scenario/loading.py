"""From a scenario's name or file, with its changes, to a Setup."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from attrs import evolve

from ftsim.model.reading.files import (
    Raw,
    files_in,
    is_package,
    is_shipped,
    locate,
    read_toml,
    shipped_folder,
    stand_in_note,
)
from ftsim.model.reading.names import find, plain
from ftsim.model.reading.place import KeyPath, Origins, Place
from ftsim.model.reading.schema import structure
from ftsim.model.reading.settings import get, value_at, write
from ftsim.model.rules.rule_set import RuleSet
from ftsim.model.rules.stacking import edition_of, layers_of, load_rules, rule_stand_ins
from ftsim.model.scenario.changes import Change, Changes
from ftsim.model.scenario.fielding import Fielding
from ftsim.model.scenario.setting_up import set_up
from ftsim.model.scenario.setup import Force, Setup
from ftsim.model.scenario.written import DEFAULT_DOCTRINE, Event, Scenario, Side, Squadron
from ftsim.model.ships.catalogue import check_edition, own_layers
lazy from ftsim.model.scenario.game_package import scenario_of

NO_CHANGES = Changes()


@cache
def shipped_scenarios() -> dict[str, Path]:
    return files_in(shipped_folder("scenarios"))


def shipped_battles() -> list[str]:
    """The shipped scenarios, without the study files that lie among them."""
    return [name for name, path in shipped_scenarios().items() if "command" not in read_toml(path)]


def locate_scenario(name: str | Path, beside: Path = Path()) -> Path:
    return locate(str(name), shipped_scenarios(), "scenario", beside)


def read_scenario(path: Path, changes: Sequence[Change] = ()) -> Raw:
    """A scenario or study file, or a game from the game viewer, which is read for its rules."""
    if not is_package(path):
        return read_toml(path)
    chosen = [c for c in changes if c.option == "--rules" and edition_of(layers_of(c.value))]
    return scenario_of(path, rules_for(path, "", chosen).construction.builder if chosen else None)


def scenario_stand_ins(path: Path) -> list[str]:
    """A note, if this is the user's file and the shipped name that it has would find it."""
    name = None if is_shipped(path) else find(path.stem, shipped_scenarios())
    is_found = name is not None and locate_scenario(name, path.parent) == path
    return [stand_in_note(path, f"scenario {name}")] * is_found


def load_setup(scenario: str | Path, changes: Changes = NO_CHANGES) -> Setup:
    """Apply every change, once, and check the result as if the file had said so."""
    path = locate_scenario(scenario)
    origins: Origins = {}
    ordered = changes.in_order()
    raw = read_scenario(path, ordered)
    edits = list(_edits(ordered, raw))
    remarks = [*scenario_stand_ins(path), *_drop_parameters(edits, raw)]
    to_designs = [edit for edit in edits if edit.address[1] == "designs" and edit.path[1:]]
    for edit in edits:
        is_elsewhere = edit in to_designs and value_at(raw, edit.path[:2]) is None
        if edit.address[2:] and edit.address[-1] == "remove" and edit.value is True:
            _remove(edit, raw)
        elif not (is_elsewhere and edit.path[2:]):
            if edit.address[1] == "sides" and edit.path[2:]:
                _side_named(edit, raw)
            write(raw, edit.path, edit.value, Place(edit.origin), origins)
    changed = structure(raw, Scenario, Place(str(path), origins=origins))
    _check_doctrines_are_names(changed, {change.value for change in changes.by("--doctrine")})

    rules = rules_for(path, changed.rules, ordered)
    check_edition(get(raw, "rules"), path, rules)
    changed = evolve(changed, name=changed.name or path.stem)
    fielding = Fielding(changed, rules, path.parent, to_designs)
    setup = set_up(fielding.scenario(), rules)
    for force in setup.forces:
        _check_exit(force)
    return evolve(
        setup,
        files=(str(path), *rules.files, *fielding.files),
        remarks=(*remarks, *rule_stand_ins(rules), *dict.fromkeys(fielding.remarks)),
    )


def rules_for(path: Path, own_rules: str, changes: Sequence[Change]) -> RuleSet:
    """Those that --rules chose, or else those that the file at `path` names."""
    settings = [change for change in changes if change.is_rule]
    chosen = next((change for change in changes if change.option == "--rules"), None)
    if chosen is None or edition_of(layers_of(chosen.value)) is None:
        base = own_layers(own_rules, path)
        if chosen is None:
            return load_rules(own_rules, settings, beside=path.parent)
        return load_rules(chosen.value, settings, base)
    for change in changes:
        if change.address == ("", "rules"):
            raise change.clash_with(chosen)
    return load_rules(chosen.value, settings)


def _edits(changes: Sequence[Change], raw: Raw) -> Iterator[Change]:
    """The changes to the scenario. A doctrine for both sides goes to those not given their own."""
    for change in changes:
        if change.option == "--doctrine" and not change.key:
            taken = {other.address: other for other in changes}
            sides = get(raw, "sides")
            each = [evolve(change, key=side) for side in (sides if isinstance(sides, dict) else ())]
            if each and all(edit.address in taken for edit in each):
                raise change.clash_with(taken[each[0].address])
            yield from (edit for edit in each if edit.address not in taken)
        elif not change.is_rule and change.option != "--rules":
            yield change


def _remove(edit: Change, raw: Raw) -> None:
    *way, key, _ = edit.path
    holder = value_at(raw, tuple(way))
    if not isinstance(holder, dict) or (found := find(str(key), holder)) is None:
        raise Place(edit.origin, edit.path[:-1]).error("is not in the scenario. Leave this out.")
    del holder[found]


def _side_named(edit: Change, raw: Raw) -> None:
    if isinstance(sides := get(raw, "sides"), dict):
        place = Place(edit.origin, edit.path[:2] if edit.option == "--set" else ())
        place.choose(str(edit.path[1]), sides, "side")


def _drop_parameters(edits: Sequence[Change], raw: Raw) -> Iterator[str]:
    """Those that the file gives a doctrine do not pass to the one that replaces it."""
    for edit in edits:
        holder = value_at(raw, edit.path[:-1])
        is_holder = edit.address[1] in ("sides", "events") and isinstance(holder, dict)
        if not (is_holder and edit.address[-1] == "doctrine"):
            continue
        old = _doctrine_at(edit.path[:-1], raw)
        if plain(str(edit.value)) == plain(old):
            continue
        squadrons = get(holder, "ships") if edit.address[1] == "sides" else None
        followers = [
            squadron
            for squadron in (squadrons if isinstance(squadrons, list) else [squadrons])
            if isinstance(squadron, dict) and get(squadron, "doctrine") is None
        ]
        dropped = [table.pop(find("parameters", table), None) for table in (holder, *followers)]
        if any(dropped):
            yield (
                f"The scenario's parameters for {old} are left out where another doctrine takes "
                "its place."
            )


def _doctrine_at(path: KeyPath, raw: Raw) -> str:
    side_own = value_at(raw, (*path[:2], "doctrine")) or DEFAULT_DOCTRINE
    return str(value_at(raw, (*path, "doctrine")) or side_own)


def check_doctrine_name(name: str, place: Place) -> None:
    """A data file may name a doctrine or a file of parameters, but never point at code."""
    if not (re.fullmatch(r"[\w -]+", name) or name.lower().endswith(".toml")):
        raise place.error(
            f'"{name}" is not a doctrine\'s name. Put the file in your ai/ folder and name it '
            "without .py, or give its path with --doctrine."
        )


def _check_doctrines_are_names(scenario: Scenario, chosen: set[str]) -> None:
    """`chosen` are those that --doctrine gave, which may be paths."""
    holders: list[Side | Squadron | Event] = [*scenario.sides.values(), *scenario.events]
    holders += [squadron for side in scenario.sides.values() for squadron in side.ships]
    for holder in holders:
        if holder.doctrine is not None and holder.doctrine not in chosen:
            check_doctrine_name(holder.doctrine, holder.place / "doctrine")
    for name in scenario.doctrines:
        check_doctrine_name(name, scenario.place / "doctrines" / name)


def _check_exit(force: Force) -> None:
    goal, able = force.side.goal, 0
    for ship in force.runners if goal.exit else ():
        design, squadron = ship.build.design, ship.squadron
        if goal.exit == "ftl":
            able += design.has_ftl and ("ftl" not in squadron.lost or ship.build.parties > 0)
        else:
            has_drive = squadron.lost.count("drive") < 2 or ship.build.parties > 0
            able += bool(ship.start.speed.most or (design.thrust and has_drive))
    if goal.exit and able < goal.ships:
        needs = "an FTL drive" if goal.exit == "ftl" else "thrust or speed"
        how_many = f"only {able} of the {goal.ships} ships needed" if able else "no ship"
        raise (goal.place / "exit").error(
            f"{how_many} can make that exit, which takes {needs}. Change the ships or the goal."
        )
