"""A draft: a match that has been read and checked, but none of whose code has been run."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from attrs import frozen

from ftsim.doctrine.loader.describing import Description, describe
from ftsim.doctrine.loader.finding import Flying, Found, find_doctrine, is_best
from ftsim.doctrine.loader.source import Source
from ftsim.doctrine.toolkit.parameters import Declared
from ftsim.model.reading.files import bare_name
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
    thorough: bool = False

    @property
    def name(self) -> str:
        return bare_name(self.scenario)

    def arguments(self) -> list[str]:
        matchup = ["--matchup", str(self.matchup)] if self.matchup else []
        return [self.scenario, *matchup, *self.changes.arguments(), *["--thorough"] * self.thorough]


@frozen(eq=False, slots=False)
class Draft:
    request: Request
    setup: Setup
    doctrines: Mapping[str, Flying]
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
    def flown(self) -> dict[str, list[Flying]]:
        """By side, the doctrines that have anything to command."""
        events = [event for event in self.setup.scenario.events if event.doctrine]
        flown = {}
        for force in self.setup.forces:
            holders: list[Squadron | Event | None] = [ship.squadron for ship in force.ships]
            holders += [None] * bool(force.fighters)
            holders += [event for event in events if self.setup.ships_in(event)[0] is force]
            names = dict.fromkeys(map(force.side.doctrine_of, holders))
            flown[force.name] = [self.doctrines[name] for name in names]
        return flown

    @cached_property
    def best_sides(self) -> list[str]:
        """Those that `best` flies, in whole or in part."""
        return [side for side, each in self.flown.items() if any(map(is_best, each))]

    @property
    def files(self) -> list[str]:
        """All that it was read from."""
        return [*self.setup.files, *(f for each in self.doctrines.values() for f in each.files)]

    def values(
        self,
        side: Side,
        holder: Squadron | Event | None,
        pilot: Found,
        declared: Mapping[str, Declared],
    ) -> dict[str, float]:
        """Of each parameter that a doctrine declares, as it flies a side, squadron or event."""
        return values_of(pilot, self._layers(side, holder), declared)

    def check_parameters(self, read: Callable[[Source], Description] = describe) -> None:
        """As far as can be told without running anything."""
        pilots = (pilot for flying in self.doctrines.values() for pilot in flying.pilots)
        described = {pilot.source: read(pilot.source) for pilot in pilots}
        for side, holder in self.holders:
            for pilot in self.doctrines[side.doctrine_of(holder)].pilots:
                if (description := described[pilot.source]).is_whole:
                    self.values(side, holder, pilot, description.parameters)

    def _layers(self, side: Side, holder: Squadron | Event | None) -> _Layers:
        name = self.doctrines[side.doctrine_of(holder)].name
        return self.setup.scenario.parameters_for(name, side, holder)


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
    found: dict[str, Flying] = {}
    for side, holder in _holders_in(setup):
        if (name := side.doctrine_of(holder)) not in found:
            place = (holder if holder and holder.doctrine else side).place / "doctrine"
            found[name] = find_doctrine(name, place, Path() if name in chosen else folder)
        _refuse_for_best(found[name], setup.scenario.parameters_for(found[name].name, side, holder))
    flying = {plain(each.name) for each in found.values()}
    for name, given in setup.scenario.doctrines.items():
        place = setup.scenario.place / "doctrines" / name
        if plain(name) not in flying:
            idle = find_doctrine(name, place, folder)
            _refuse_for_best(idle, [(given, place)])
            for pilot in idle.pilots:
                if (description := describe(pilot.source)).is_whole:
                    values_of(pilot, [(given, place)], description.parameters)
    return Draft(request, setup, found)


def _refuse_for_best(flying: Flying, layers: _Layers) -> None:
    for given, place in layers if is_best(flying) else ():
        for key in given:
            raise (place / key).error(
                "cannot be given to best, which chooses its own parameters. Name the doctrine "
                "that it is meant for, such as admiral."
            )
