"""A match: a scenario, a rule set and doctrines, resolved so that any worker can play it."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from ftsim.doctrine.loader.finding import Found
from ftsim.doctrine.loader.linking import address_of, hooks_needed
from ftsim.doctrine.loader.running import Loaded, load
from ftsim.doctrine.loader.source import Source
from ftsim.engine.build.battle import Command
from ftsim.engine.native.meaning import engine_version
from ftsim.engine.terms import Hook
from ftsim.model.reading.schema import unstructure
from ftsim.model.scenario.changes import Settings, changes_of
from ftsim.model.scenario.written import Event, Side, Squadron
from ftsim.play.draft import Draft, Request, draft_of
from ftsim.play.keys import hash_of


@frozen(eq=False, slots=False)
class Match(Draft):
    plain: bool = False
    """Run every doctrine as plain Python."""

    @property
    def is_trusted(self) -> bool:
        """Whether it runs only ftsim's own compiled code, which cannot hang."""
        return not self.plain and all(found.source.is_built_in for found in self.doctrines.values())

    @cached_property
    def inputs(self) -> dict[str, Any]:
        """All that decides a battle but the seed and its number, as JSON can hold it."""
        return {
            "engine": engine_version(),
            "scenario": unstructure(self.setup.scenario),
            "rules": self.setup.rules.as_written,
            "doctrines": {
                name: {
                    "name": found.name,
                    "code": found.source.path.stem if found.variants else found.name,
                    "hash": load(found.source).fingerprint,
                    "variants": [variant.parameters for variant in found.variants],
                }
                for name, found in self.doctrines.items()
            },
        }

    @cached_property
    def key(self) -> str:
        return hash_of(self.inputs)

    def parameters(
        self, side: Side, holder: Squadron | Event | None
    ) -> tuple[str, dict[str, float]]:
        """The doctrine of a side, squadron or event, and the value of each of its parameters."""
        name = side.doctrine_of(holder)
        return name, self.values(side, holder, load(self.doctrines[name].source).parameters)

    def commission(
        self, side: Side, holder: Squadron | Event | None
    ) -> list[tuple[Command, float]]:
        name, values = self.parameters(side, holder)
        loaded = load(self.doctrines[name].source)
        keyed = tuple((loaded.parameters[key].key, float(value)) for key, value in values.items())
        return [(Command(name, self._hooks(loaded), keyed, loaded.keeps_notes), 1.0)]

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
        return Match, (self.request, self.setup, self.doctrines, self.plain), {"key": self.key}


def ready(draft: Draft, loaded: dict[Source, Source] | None = None) -> Match:
    """Run the doctrines' files. `loaded` holds those that the same study has run already."""
    if isinstance(draft, Match):
        return draft
    loaded = {} if loaded is None else loaded
    doctrines: dict[str, Found] = {}
    for name, found in draft.doctrines.items():
        if found.source not in loaded:
            loaded[found.source] = load(found.source, afresh=not found.source.is_built_in).source
        doctrines[name] = evolve(found, source=loaded[found.source])
    match = Match(draft.request, draft.setup, doctrines)
    for side, holder in match.holders:
        match.parameters(side, holder)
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
