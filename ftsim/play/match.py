"""A match: a scenario, a rule set and doctrines, resolved so that any worker can play it."""

from collections.abc import Mapping
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from ftsim.doctrine.loader.finding import Flying, Found, Mix, is_best
from ftsim.doctrine.loader.linking import address_of, hooks_needed
from ftsim.doctrine.loader.running import Loaded, load
from ftsim.doctrine.loader.shipped import library_version
from ftsim.doctrine.loader.source import Source
from ftsim.engine.build.battle import Command
from ftsim.engine.native.meaning import engine_version
from ftsim.engine.terms import Hook
from ftsim.model.reading.schema import unstructure
from ftsim.model.scenario.changes import Settings, changes_of
from ftsim.model.scenario.roles import roles_in
from ftsim.model.scenario.written import BEST, Event, Side, Squadron
from ftsim.play.draft import Draft, Request, draft_of
from ftsim.play.keys import hash_of


@frozen(eq=False, slots=False)
class Match(Draft):
    plain: bool = False
    """Run every doctrine as plain Python."""

    picks: Mapping[str, Mix] = frozendict()
    """By side, what `best` has picked. Until it has, the match cannot be played."""

    @property
    def pilots(self) -> list[Found]:
        flyings = (*self.doctrines.values(), *self.picks.values())
        return [pilot for flying in flyings for pilot in flying.pilots]

    @property
    def is_trusted(self) -> bool:
        """Whether it runs only ftsim's own compiled code, which cannot hang."""
        return not self.plain and all(pilot.source.is_built_in for pilot in self.pilots)

    @cached_property
    def inputs(self) -> dict[str, Any]:
        """With the picks, all that decides a battle but its seed and number. JSON can hold it."""
        return {
            "engine": engine_version(),
            "scenario": unstructure(self.setup.scenario),
            "rules": self.setup.rules.as_written,
            "doctrines": {name: self._entry(each) for name, each in self.doctrines.items()},
        }

    @cached_property
    def asked(self) -> str:
        """The key that it has before `best` has picked."""
        return hash_of(self.inputs)

    @cached_property
    def pick_inputs(self) -> dict[str, Any]:
        return {side: entry_of(mix) for side, mix in self.picks.items()}

    @cached_property
    def key(self) -> str:
        return hash_of([self.asked, self.pick_inputs]) if self.picks else self.asked

    def with_picks(self, picks: Mapping[str, Mix]) -> Match:
        picked = evolve(self, picks=picks)
        # A trial makes hundreds of these, and writing out the inputs again would be most of that.
        vars(picked).update(inputs=self.inputs, asked=self.asked, _roles=self._roles)
        return picked

    def flying(self, side: Side, holder: Squadron | Event | None) -> Flying:
        flying = self.doctrines[side.doctrine_of(holder)]
        name = next(force.name for force in self.setup.forces if force.side is side)
        return self.picks.get(name, flying) if is_best(flying) else flying

    def parameters(
        self, side: Side, holder: Squadron | Event | None, pilot: Found
    ) -> dict[str, float]:
        return self.values(side, holder, pilot, load(pilot.source).parameters)

    def commission(
        self, side: Side, holder: Squadron | Event | None
    ) -> list[tuple[Command, float]]:
        ways = self.flying(side, holder).ways
        if not ways:
            raise RuntimeError("best has yet to pick for this match: see ftsim.study.best.")
        so_far = list(accumulate(way.weight for way in ways))
        roles = self._roles.get(id(holder), ()) if any(way.roles for way in ways) else ()
        pilots = (next(filter(None, map(way.roles.get, roles)), way.pilot) for way in ways)
        return [
            (self._command(side, holder, pilot), up_to / so_far[-1])
            for pilot, up_to in zip(pilots, so_far, strict=True)
        ]

    @cached_property
    def _roles(self) -> dict[int, list[str]]:
        """By the id of a squadron, those of its first ship."""
        ships = [each for force in self.setup.forces for each in roles_in(force).items()]
        return {id(ship.squadron): roles for ship, roles in reversed(ships)}

    def _entry(self, flying: Flying) -> dict[str, Any]:
        if is_best(flying):
            return {"name": flying.name, "hash": library_version(), BEST: self.request.thorough}
        return entry_of(flying)

    def _command(self, side: Side, holder: Squadron | Event | None, pilot: Found) -> Command:
        loaded, values = load(pilot.source), self.parameters(side, holder, pilot)
        keyed = tuple((loaded.parameters[key].key, float(value)) for key, value in values.items())
        return Command(pilot, self._hooks(loaded), keyed, loaded.keeps_notes)

    def _hooks(self, loaded: Loaded) -> tuple[int, ...]:
        linked: dict[Loaded, tuple[int, ...]] = vars(self).setdefault("_linked", {})
        if loaded not in linked:
            needed = hooks_needed(self.setup)
            linked[loaded] = tuple(
                address_of(loaded, h, self.plain) if h in needed else 0 for h in Hook
            )
        return linked[loaded]

    def __reduce__(self) -> tuple[Any, ...]:
        # Addresses mean nothing in another process, so the caches stay behind.
        parts = (self.request, self.setup, self.doctrines, self.plain, self.picks)
        return Match, parts, {"key": self.key}


def entry_of(flying: Flying) -> dict[str, Any]:
    """A doctrine or a mix, as stored results hold it."""
    if isinstance(flying, Found):
        return {
            "name": flying.name,
            "code": flying.source.path.stem if flying.variants else flying.name,
            "hash": load(flying.source).fingerprint,
            "variants": [dict(variant.parameters) for variant in flying.variants],
        }
    ways = [
        entry_of(way.pilot)
        | {"weight": way.weight, "about": way.about}
        | {"roles": {role: entry_of(pilot) for role, pilot in way.roles.items()}}
        for way in flying.ways
    ]
    return {"name": flying.name, "ways": ways}


def with_sources[F: Flying](flying: F, loaded: dict[Source, Source]) -> F:
    """Run its files. `loaded` holds those that the same study has run already."""
    if isinstance(flying, Mix):
        ways = tuple(
            evolve(
                way,
                pilot=with_sources(way.pilot, loaded),
                roles=frozendict({r: with_sources(each, loaded) for r, each in way.roles.items()}),
            )
            for way in flying.ways
        )
        return evolve(flying, ways=ways)
    if (source := flying.source) not in loaded:
        loaded[source] = load(source, afresh=not source.is_built_in).source
    return evolve(flying, source=loaded[source])


def ready(draft: Draft, loaded: dict[Source, Source] | None = None) -> Match:
    """Run the doctrines' files. `loaded` holds those that the same study has run already."""
    if isinstance(draft, Match):
        return draft
    loaded = {} if loaded is None else loaded
    doctrines = {name: with_sources(each, loaded) for name, each in draft.doctrines.items()}
    match = Match(draft.request, draft.setup, doctrines)
    for side, holder in match.holders:
        for pilot in match.flying(side, holder).pilots:
            match.parameters(side, holder, pilot)
    return match


def prepare(
    scenario: str | Path,
    rules: str | Path | None = None,
    doctrines: Mapping[str, str | Path] | None = None,
    changes: Settings = None,
    plain: bool = False,
) -> Match:
    """Read and check everything that a battle needs."""
    match = ready(draft_of(Request(str(scenario), changes_of(rules, doctrines, changes))))
    return evolve(match, plain=plain)
