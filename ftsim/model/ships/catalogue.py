"""Where designs come from: the scenario itself, its design files, and the stock."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from attrs import Factory, define, frozen

from ftsim.errors import InputError
from ftsim.model.reading.files import DATA, is_package, read_toml
from ftsim.model.reading.names import find, plain
from ftsim.model.reading.place import Place
from ftsim.model.reading.schema import structure
from ftsim.model.rules.rule_set import RuleSet
from ftsim.model.rules.stacking import Layer, edition_of, editions, layers_of
from ftsim.model.ships.design import Design, DesignFile, check_count
lazy from ftsim.model.ships.builder.fleets import RULES, read_builder_file
lazy from ftsim.model.ships.builder.game_fleets import read_package


@frozen(kw_only=True)
class WrittenDesigns:
    """A design file in TOML."""

    name: str = ""
    about: str = ""
    rules: str | None = None
    designs: frozendict[str, Design]


def read_designs(path: Path, rules: RuleSet | None = None) -> DesignFile:
    """A TOML design file, or JSON from the ship builder or the game viewer, read for `rules`."""
    if path.suffix.lower() == ".json":
        read = read_package if is_package(path) else read_builder_file
        return read(path, rules.construction.builder if rules else RULES)
    written = structure(read_toml(path), WrittenDesigns, Place(str(path)))
    check_count(written.designs, Place(str(path)))
    fleets = frozendict({path.stem: tuple(written.designs)})
    return DesignFile(written.designs, frozendict(), fleets, written.rules)


def stock_files() -> list[Path]:
    return sorted((DATA / "designs").glob("*/*.toml"))


@cache
def stock_designs(edition: str) -> dict[str, Design]:
    files = [path for path in stock_files() if path.parent.name == plain(edition)]
    return {name: design for path in files for name, design in read_designs(path).designs.items()}


def stock_refits(edition: str) -> dict[str, Design]:
    """By the name of the design that each replaces."""
    stock = stock_designs(edition)
    return {name: stock[f"{name}-refit"] for name in stock if f"{name}-refit" in stock}


def own_layers(rules: str, path: Path) -> list[Layer]:
    """The rule files behind the `rules` key of the file at `path`."""
    try:
        return layers_of(rules, path.parent)
    except InputError as error:
        raise Place(str(path), ("rules",)).error(str(error)) from None


def check_edition(written_for: str | None, path: Path, rules: RuleSet) -> None:
    """A design belongs to the edition of its file's rules."""
    edition = edition_of(own_layers(written_for, path)) if written_for else None
    if edition not in (None, rules.edition):
        raise Place(str(path)).error(
            f"its designs are made for {edition}, and {rules.name} is another edition, with other "
            f"hulls, arcs and systems. Choose rules that build on {edition}, as with the line "
            f'rules = "{edition}" in the scenario.'
        )


@define
class Catalogue:
    rules: RuleSet
    designs: dict[str, tuple[str, Design | str]] = Factory(dict)
    """By plain name: the name as written, and the design or why it cannot be played."""

    def add(self, designs: Iterable[tuple[str, Design | str]]) -> None:
        """The first design of a name stands, so add the nearest to hand first."""
        for name, design in designs:
            self.designs.setdefault(plain(name), (name, design))

    def add_file(self, path: Path) -> DesignFile:
        file = read_designs(path, self.rules)
        check_edition(file.rules, path, self.rules)
        self.add([*file.designs.items(), *file.refused.items()])
        return file

    def look_up(self, name: str, place: Place) -> tuple[str, Design]:
        if plain(name) not in self.designs:
            self.add(stock_designs(self.rules.edition).items())
        if plain(name) not in self.designs:
            for edition in editions():
                if find(name, stock_designs(edition)):
                    raise place.error(
                        f'"{name}" is a {edition} design, and cannot fight under '
                        f"{self.rules.name}. See ftsim list designs --rules {self.rules.edition}."
                    )
            known = [written for written, _ in self.designs.values()]
            place.choose(name, known, "design", f" under {self.rules.name}")
        written, design = self.designs[plain(name)]
        if isinstance(design, str):
            raise place.error(f'"{written}" cannot be played: {design}')
        return written, design
