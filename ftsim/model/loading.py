"""From a scenario's name or file, with the caller's changes, to a Setup."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from attrs import evolve

from ftsim.errors import InputError
from ftsim.model.catalogue import Catalogue, check_edition, own_layers, stock_refits
from ftsim.model.design import Design, check_count
from ftsim.model.files import files_in, locate, read_toml, shipped_folder
from ftsim.model.formations import positions
from ftsim.model.names import find, plain, suggest
from ftsim.model.place import Origins, Place
from ftsim.model.rulebook import load_rules
from ftsim.model.rules import RuleSet
from ftsim.model.scenario import MOST_SHIPS, Event, Scenario, Side, Squadron
from ftsim.model.schema import keys_of, structure, unstructure
from ftsim.model.settings import Changes, Setting, apply, get, parse_settings
from ftsim.model.setup import Setup, set_up
from ftsim.model.shipyard import build


def shipped_scenarios() -> dict[str, Path]:
    return files_in(shipped_folder("scenarios"))


def shipped_battles() -> list[str]:
    """The shipped scenarios, without the study files that lie among them."""
    return [name for name, path in shipped_scenarios().items() if "command" not in read_toml(path)]


def locate_scenario(name: str | Path) -> Path:
    return locate(str(name), shipped_scenarios(), "scenario")


def load_setup(
    scenario: str | Path,
    rules: str | Path | None = None,
    doctrines: Mapping[str, str] | None = None,
    changes: Changes = None,
) -> Setup:
    """`doctrines` replaces the doctrine of each side that it names."""
    path = locate_scenario(scenario)
    raw = read_toml(path)
    origins: Origins = {}
    place = Place(str(path), origins=origins)
    written = structure(raw, Scenario, place)
    for_scenario, for_rules = split_settings(changes)
    own_rules = next((s.value for s in for_scenario if s.path == ("rules",)), written.rules)
    rule_set = rules_for(path, str(own_rules), rules, for_rules)
    check_edition(get(raw, "rules"), path, rule_set)

    chosen = {
        Place("--doctrine").choose(side, written.sides, "side"): name
        for side, name in (doctrines or {}).items()
    }
    for side, name in chosen.items():
        if plain(name) != plain(written.sides[side].doctrine):
            # They were meant for the doctrine that the file names.
            table = get(get(raw, "sides"), side)
            table.pop(find("parameters", table), None)
    changed = written
    if for_scenario:
        refit = next((s.value is True for s in for_scenario if s.path == ("refit",)), written.refit)
        catalogue = _catalogue(evolve(written, refit=refit), rule_set, path)
        for setting in for_scenario:
            _make_room_for(setting, raw, catalogue, written)
            apply(setting, raw, origins)
        changed = structure(raw, Scenario, place)
    _check_doctrines_are_names(changed)
    sides = {
        name: evolve(side, doctrine=chosen.get(name, side.doctrine))
        for name, side in changed.sides.items()
    }
    changed = evolve(changed, name=changed.name or path.stem, sides=sides)
    return set_up(_self_contained(changed, rule_set, path), rule_set)


def rules_for(
    path: Path, own_rules: str, chosen: str | Path | None, settings: Sequence[Setting]
) -> RuleSet:
    """The caller's choice of rules, or else those that the file at `path` names."""
    beside = Path() if chosen else path.parent
    return load_rules(str(chosen or own_rules), settings, own_layers(own_rules, path), beside)


def split_settings(changes: Changes) -> tuple[list[Setting], list[Setting]]:
    """Those for the scenario and those for the rules, told apart by their first key."""
    for_scenario, for_rules = [], []
    for setting in parse_settings(changes):
        first = Place("--set").choose(
            str(setting.path[0]), [*keys_of(Scenario), *keys_of(RuleSet)], "key"
        )
        if first == "rules" and len(setting.path) > 1:
            for_rules.append(Setting(setting.path[1:], setting.value))
        elif first in keys_of(Scenario):
            for_scenario.append(setting)
        else:
            for_rules.append(setting)
    return for_scenario, for_rules


def _make_room_for(
    setting: Setting, raw: dict[str, object], catalogue: Catalogue, written: Scenario
) -> None:
    """Check the side that a setting changes, or copy in the stock design that it changes."""
    if len(setting.path) < 3:
        return
    section, name = plain(str(setting.path[0])), str(setting.path[1])
    place = Place("--set", setting.path[:2])
    if section == "sides":
        place.choose(name, written.sides, "side")
    elif section == "designs" and get(get(raw, "designs"), name) is None:
        apply(Setting(setting.path[:2], unstructure(catalogue.look_up(name, place)[1])), raw, {})


def check_doctrine_name(name: str, place: Place) -> None:
    """A data file may name a doctrine or a file of parameters, but never point at code."""
    if not (re.fullmatch(r"[\w -]+", name) or name.lower().endswith(".toml")):
        raise place.error(
            f'"{name}" is not a doctrine\'s name. Put the file in your ai/ folder and name it '
            "without .py, or give its path with --doctrine."
        )


def _check_doctrines_are_names(scenario: Scenario) -> None:
    holders: list[Side | Squadron | Event] = [*scenario.sides.values(), *scenario.events]
    holders += [squadron for side in scenario.sides.values() for squadron in side.ships]
    for holder in holders:
        if holder.doctrine is not None:
            check_doctrine_name(holder.doctrine, holder.place / "doctrine")
    for name in scenario.doctrines:
        check_doctrine_name(name, scenario.place / "doctrines" / name)


def _catalogue(scenario: Scenario, rules: RuleSet, path: Path) -> Catalogue:
    catalogue = Catalogue(rules)
    catalogue.add(scenario.designs.items())
    for at, name in enumerate(scenario.design_files):
        catalogue.add_file(_file_beside(path, name, scenario.place / "design_files" / at))
    if scenario.refit:
        if not (refits := stock_refits(rules.edition)):
            raise (scenario.place / "refit").error(f"{rules.edition} has no refits. Remove it.")
        catalogue.add(refits.items())
    return catalogue


def _file_beside(scenario: Path, name: str, place: Place) -> Path:
    try:
        return locate(name.replace("\\", "/"), {}, "design file", scenario.parent)
    except InputError as error:
        raise place.error(str(error)) from None


def _self_contained(scenario: Scenario, rules: RuleSet, path: Path) -> Scenario:
    catalogue = _catalogue(scenario, rules, path)
    designs = dict(scenario.designs)
    check_count(designs, scenario.place)
    for name, design in designs.items():
        build(name, design, rules)

    def spell_out(side: Side) -> Iterator[Squadron]:
        for squadron in side.ships:
            if (squadron.design is None) == (squadron.fleet is None):
                raise squadron.place.error('needs one of design = "..." and fleet = "...".')
            if squadron.design is not None:
                if squadron.fleet_name is not None:
                    raise (squadron.place / "fleet_name").error("goes with fleet. Remove it.")
                name, design = catalogue.look_up(squadron.design, squadron.place / "design")
                yield evolve(squadron, design=_enter(designs, name, design))
            else:
                file = _file_beside(path, str(squadron.fleet), squadron.place / "fleet")
                yield from _fleet(squadron, file, rules, designs)

    def with_ships(side: Side) -> Side:
        ships = tuple(islice(spell_out(side), MOST_SHIPS + 1))
        if len(ships) > MOST_SHIPS:
            raise (side.place / "ships").error(f"are over the limit of {MOST_SHIPS:,}.")
        return evolve(side, ships=ships)

    sides = {name: with_ships(side) for name, side in scenario.sides.items()}
    return evolve(scenario, rules=rules.name, design_files=(), designs=designs, sides=sides)


def _enter(designs: dict[str, Design], name: str, design: Design) -> str:
    """Add the design, under a name of its own if another design has this one."""
    while (taken := find(name, designs)) and designs[taken] != design:
        name += "*"
    designs[taken or name] = design
    return taken or name


def _fleet(
    squadron: Squadron, path: Path, rules: RuleSet, designs: dict[str, Design]
) -> Iterator[Squadron]:
    if squadron.count is not None or squadron.budget is not None:
        raise squadron.place.error("a fleet file sets its own numbers. Remove count and budget.")
    catalogue = Catalogue(rules)
    fleets, place = catalogue.add_file(path).fleets, squadron.place / "fleet_name"
    if squadron.fleet_name is not None:
        names = fleets[place.choose(squadron.fleet_name, fleets, "fleet", f" in {path.name}")]
    elif len(fleets) > 1:
        raise place.error(f"is missing, and {path.name} has several fleets. {suggest('', fleets)}")
    else:
        (names,) = fleets.values()
    for wanted, at in zip(names, positions(squadron, len(names)), strict=True):
        name, design = catalogue.look_up(wanted, squadron.place / "fleet")
        name = _enter(designs, name, design)
        yield evolve(squadron, fleet=None, fleet_name=None, design=name, at=at)
