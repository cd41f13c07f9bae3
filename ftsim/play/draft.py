"""A draft: a match that has been read and checked, but none of whose code has been run."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from attrs import frozen

from ftsim.doctrine.loader.describing import Description, describe
from ftsim.doctrine.loader.finding import Found, find_doctrine
from ftsim.doctrine.loader.source import Source
from ftsim.doctrine.toolkit.parameters import Declared
from ftsim.model.reading.names import plain
from ftsim.model.reading.place import Place
from ftsim.model.scenario.changes import Changes
from ftsim.model.scenario.loading import NO_CHANGES, load_setup
from ftsim.model.scenario.setup import Setup
from ftsim.model.scenario.written import Event, Parameters, Side, Squadron

type _Layers = Sequence[tuple[Parameters, Place]]


@frozen
class Request:
    """What the user asked for, from which the command that replays a battle is written."""

    scenario: str
    changes: Changes = NO_CHANGES
    matchup: int | None = None
    """If given, `scenario` is a folder of stored results."""

    @property
    def name(self) -> str:
        return Path(self.scenario).name.removesuffix(".toml").removesuffix(".json")

    def arguments(self) -> list[str]:
        matchup = ["--matchup", str(self.matchup)] if self.matchup else []
        return [self.scenario, *matchup, *self.changes.arguments()]


@frozen(eq=False, slots=False)
class Draft:
    request: Request
    setup: Setup
    doctrines: Mapping[str, Found]
    """By the name that the scenario uses."""

    @property
    def sides(self) -> list[str]:
        return [force.name for force in self.setup.forces]

    @property
    def doctrine_names(self) -> dict[str, str]:
        return {f.name: self.doctrines[f.side.doctrine].name for f in self.setup.forces}

    @property
    def holders(self) -> list[tuple[Side, Squadron | Event | None]]:
        return _holders_in(self.setup)

    @property
    def files(self) -> list[str]:
        """All that it was read from."""
        files = list(self.setup.files)
        for found in self.doctrines.values():
            files += [variant.place.file for variant in found.variants]
            files += [str(code.path) for code in (found.source, *found.source.companions)]
        return files

    def values(
        self, side: Side, holder: Squadron | Event | None, declared: Mapping[str, Declared]
    ) -> dict[str, float]:
        """Of each parameter that the doctrine of a side, squadron or event declares."""
        found = self.doctrines[side.doctrine_of(holder)]
        layers = self.setup.scenario.parameters_for(found.name, side, holder)
        return values_of(found, layers, declared)

    def check_parameters(self, read: Callable[[Source], Description] = describe) -> None:
        """As far as can be told without running anything."""
        described = {name: read(found.source) for name, found in self.doctrines.items()}
        for side, holder in self.holders:
            if (description := described[side.doctrine_of(holder)]).is_whole:
                self.values(side, holder, description.parameters)


def values_of(found: Found, layers: _Layers, declared: Mapping[str, Declared]) -> dict[str, float]:
    values = {key: parameter.default for key, parameter in declared.items()}
    of_variants = [(each.parameters, each.place / "parameters") for each in found.variants]
    for given, place in (*of_variants, *layers):
        for key, value in given.items():
            (place / key).choose(key, declared, "parameter", f" of {found.name}")
            values[key] = declared[key].check(value, place / key)
    return values


def _holders_in(setup: Setup) -> list[tuple[Side, Squadron | Event | None]]:
    """Everything that can have a doctrine, with its side."""
    sides = [force.side for force in setup.forces]
    return [
        *((side, holder) for side in sides for holder in (None, *side.ships)),
        *((setup.ships_in(e)[0].side, e) for e in setup.scenario.events if e.doctrine),
    ]


def draft_of(request: Request) -> Draft:
    setup = load_setup(request.scenario, request.changes)
    folder = Path(setup.files[0]).parent
    chosen = {change.value for change in request.changes.by("--doctrine")}
    found: dict[str, Found] = {}
    for side, holder in _holders_in(setup):
        if (name := side.doctrine_of(holder)) not in found:
            place = (holder if holder and holder.doctrine else side).place / "doctrine"
            found[name] = find_doctrine(name, place, Path() if name in chosen else folder)
    flying = {plain(each.name) for each in found.values()}
    for name, given in setup.scenario.doctrines.items():
        place = setup.scenario.place / "doctrines" / name
        if plain(name) not in flying:
            idle = find_doctrine(name, place, folder)
            if (description := describe(idle.source)).is_whole:
                values_of(idle, [(given, place)], description.parameters)
    return Draft(request, setup, found)
