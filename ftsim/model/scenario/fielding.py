"""Finding every design that a scenario fields, and spelling out the fleets that it names."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from attrs import evolve

from ftsim.errors import InputError
from ftsim.model.reading.files import locate, stand_in_note
from ftsim.model.reading.limits import MOST_SHIPS
from ftsim.model.reading.names import find, plain, suggest
from ftsim.model.reading.place import Origins, Place
from ftsim.model.reading.schema import structure, unstructure
from ftsim.model.reading.settings import key_text, write
from ftsim.model.rules.rule_set import RuleSet
from ftsim.model.scenario.changes import Change, Changes
from ftsim.model.scenario.written import Scenario, Side, Squadron
from ftsim.model.ships.catalogue import Catalogue, stock_designs, stock_refits
from ftsim.model.ships.design import Design, DesignFile, check_count
from ftsim.model.ships.shipyard import checked_build


class Fielding:
    """`changes` are those to a design by name. They reach it wherever it comes from."""

    def __init__(
        self, scenario: Scenario, rules: RuleSet, folder: Path, changes: Sequence[Change]
    ) -> None:
        self._scenario, self._rules, self._folder = scenario, rules, folder
        self._changes = changes
        self._catalogue = Catalogue(rules)
        self._designs = dict(scenario.designs)
        self._spelt = {plain(name): name for name in self._designs}
        self._own = set(self._spelt)
        """The scenario's own designs, which have been changed already."""
        self._sources: dict[str, Path] = {}
        self._refits: dict[str, Design] = {}
        self._fleet_files: dict[Path, tuple[Catalogue, DesignFile]] = {}
        self.files: list[str] = []
        self.remarks: list[str] = []

    def scenario(self) -> Scenario:
        """With every design that it uses written out, so that it needs no other file."""
        self._stock_the_catalogue()
        sides = {name: self._with_ships(side) for name, side in self._scenario.sides.items()}
        for change in self._changes:
            # One that no ship uses must still be a right change to a real design.
            if plain(name := str(change.path[1])) not in self._spelt:
                place = Place(change.origin, change.path[:2])
                self._catalogue.add(self._designs.items())
                self._enter(*self._look_up(name, place))
        for name, design in self._designs.items():
            checked_build(name, design, self._rules)
        return evolve(
            self._scenario,
            rules=self._rules.name,
            design_files=(),
            designs=frozendict(self._designs),
            sides=frozendict(sides),
        )

    def _stock_the_catalogue(self) -> None:
        scenario, catalogue, edition = self._scenario, self._catalogue, self._rules.edition
        check_count(self._designs, scenario.place)
        catalogue.add(scenario.designs.items())
        for at, name in enumerate(scenario.design_files):
            path = self._file(name, scenario.place / "design_files" / at)
            for design in catalogue.add_file(path).designs:
                self._sources.setdefault(plain(design), path)
        if scenario.refit:
            if not (refits := stock_refits(edition)):
                raise (scenario.place / "refit").error(f"{edition} has no refits. Remove it.")
            self._refits = {n: d for n, d in refits.items() if plain(n) not in catalogue.designs}
            catalogue.add(self._refits.items())

    def _file(self, name: str, place: Place) -> Path:
        try:
            path = locate(name.replace("\\", "/"), {}, "design file", self._folder)
        except InputError as error:
            raise place.error(str(error)) from None
        self.files.append(str(path))
        return path

    def _with_ships(self, side: Side) -> Side:
        spelt_out = (ship for squadron in side.ships for ship in self._spell_out(squadron))
        ships = tuple(islice(spelt_out, MOST_SHIPS + 1))
        if len(ships) > MOST_SHIPS:
            raise (side.place / "ships").error(f"are over the limit of {MOST_SHIPS:,}.")
        return evolve(side, ships=ships)

    def _spell_out(self, squadron: Squadron) -> Iterator[Squadron]:
        if (squadron.design is None) == (squadron.fleet is None):
            raise squadron.place.error('needs one of design = "..." and fleet = "...".')
        if squadron.design is None:
            yield from self._fleet(squadron)
            return
        if squadron.fleet_name is not None:
            raise (squadron.place / "fleet_name").error("goes with fleet. Remove it.")
        name, design = self._look_up(squadron.design, squadron.place / "design")
        source = None if plain(name) in self._own else self._sources.get(plain(name))
        if source and (stock := find(name, stock_designs(self._rules.edition))):
            self.remarks.append(stand_in_note(f"{name} in {source}", f"design {stock}"))
        yield evolve(squadron, design=self._enter(name, design))

    def _fleet(self, squadron: Squadron) -> Iterator[Squadron]:
        if squadron.count is not None or squadron.budget is not None:
            raise squadron.place.error(
                "a fleet file sets its own numbers. Remove count and budget. To scale the fleet, "
                "give the side a budget."
            )
        path = self._file(str(squadron.fleet), squadron.place / "fleet")
        if path not in self._fleet_files:
            catalogue = Catalogue(self._rules)
            self._fleet_files[path] = catalogue, catalogue.add_file(path)
        catalogue, file = self._fleet_files[path]
        fleets, place = file.fleets, squadron.place / "fleet_name"
        if squadron.fleet_name is not None:
            names = fleets[place.choose(squadron.fleet_name, fleets, "fleet", f" in {path.name}")]
        elif len(fleets) > 1:
            raise place.error(
                f"is missing, and {path.name} has several fleets. {suggest('', fleets)}"
            )
        else:
            (names,) = fleets.values()
        for at, wanted in enumerate(names):
            name, design = catalogue.look_up(wanted, squadron.place / "fleet")
            name = self._enter(name, changed_design(design, self._changes, name))
            ship = evolve(squadron, place_in_line=(at, len(names)))
            yield evolve(ship, fleet=None, fleet_name=None, design=name)

    def _look_up(self, name: str, place: Place) -> tuple[str, Design]:
        name, design = self._catalogue.look_up(name, place)
        if plain(name) in self._own:
            return name, design
        refit = [f"{name}-refit"] * (name in self._refits)
        return name, changed_design(design, self._changes, name, *refit)

    def _enter(self, name: str, design: Design) -> str:
        """Add the design, under a name of its own if another design has this one."""
        while (taken := self._spelt.get(plain(name))) and self._designs[taken] != design:
            name += "*"
        name = self._spelt.setdefault(plain(name), name)
        self._designs[name] = design
        return name


def changed_design(design: Design, given: Sequence[Change], name: str, *other_names: str) -> Design:
    """With those of the changes that are to a design of these names."""
    names = {*map(plain, (name, *other_names))}
    changes = Changes(
        tuple(
            evolve(change, key=key_text("designs", name, *change.path[2:]))
            for change in given
            if plain(str(change.path[1])) in names
        )
    ).in_order()
    if not changes:
        return design
    origins: Origins = {}
    raw = {"designs": {name: unstructure(design)}}
    for change in changes:
        write(raw, change.path, change.value, Place(change.origin), origins)
    place = Place(design.place.file, ("designs", name), origins)
    return structure(raw["designs"][name], Design, place)
