"""Where designs come from: the scenario itself, its design files, and the stock."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from attrs import Factory, define, frozen

from ftsim.model.design import Design
from ftsim.model.files import DATA, files_in, read_toml
from ftsim.model.names import find, plain
from ftsim.model.place import Place, place_field
from ftsim.model.rulebook import edition_of, layers_of
from ftsim.model.rules import RuleSet
from ftsim.model.schema import structure


@frozen(kw_only=True)
class DesignFile:
    about: str = ""
    rules: str
    designs: dict[str, Design]
    refused: dict[str, str] = Factory(dict)
    """Designs that ftsim cannot play, each with the reason."""
    fleet: tuple[str, ...] = ()
    """The file's ships, a design named once for each. By default, one of every design."""
    place: Place = place_field()


def read_designs(path: Path) -> DesignFile:
    return structure(read_toml(path), DesignFile, Place(str(path)))


@cache
def stock_designs(edition: str) -> dict[str, Design]:
    folder = find(edition, [path.name for path in (DATA / "designs").iterdir()])
    files = files_in(DATA / "designs" / folder).values() if folder else ()
    return {name: design for path in files for name, design in read_designs(path).designs.items()}


def check_edition(written_for: str, beside: Path, rules: RuleSet, place: Place) -> None:
    """A design belongs to the edition of its file's rules."""
    edition = edition_of(layers_of(written_for, beside))
    if edition not in (None, rules.edition):
        raise (place / "rules").error(
            f"its designs are made for {edition}, and {rules.name} is another edition, with other "
            f"hulls, arcs and systems. Choose rules that build on {edition}."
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
        file = read_designs(path)
        check_edition(file.rules, path.parent, self.rules, file.place)
        self.add([*file.designs.items(), *file.refused.items()])
        return file

    def look_up(self, name: str, place: Place) -> tuple[str, Design]:
        if plain(name) not in self.designs:
            self.add(stock_designs(self.rules.edition).items())
        if plain(name) not in self.designs:
            for folder in (DATA / "designs").iterdir():
                if find(name, stock_designs(folder.name)):
                    raise place.error(
                        f'"{name}" is a {folder.name} design, and cannot fight under '
                        f"{self.rules.name}. See ftsim list designs --rules {self.rules.edition}."
                    )
            known = [written for written, _ in self.designs.values()]
            place.choose(name, known, "design", f" under {self.rules.name}")
        written, design = self.designs[plain(name)]
        if isinstance(design, str):
            raise place.error(f'"{written}" cannot be played: {design}')
        return written, design
