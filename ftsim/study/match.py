"""A match: a scenario, a rule set and doctrines, resolved so that any worker can play it."""

import hashlib
import json
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from ftsim.doctrine.finding import Found, find_doctrine
from ftsim.doctrine.linking import address_of, hooks_needed
from ftsim.doctrine.loading import Loaded, load
from ftsim.engine.meaning import engine_version
from ftsim.engine.muster import Command
from ftsim.engine.terms import Hook
from ftsim.model.loading import load_setup, locate_scenario
from ftsim.model.names import plain
from ftsim.model.place import Place
from ftsim.model.scenario import Event, Side, Squadron
from ftsim.model.schema import unstructure
from ftsim.model.settings import Changes, as_mapping
from ftsim.model.setup import Setup


@frozen
class Request:
    """What the user asked for, from which the command that replays a battle is written."""

    scenario: str
    rules: str | None = None
    doctrines: tuple[tuple[str, str], ...] = ()
    changes: tuple[tuple[str, Any], ...] = ()
    matchup: int | None = None
    """If given, `scenario` is a folder of stored results."""

    @property
    def name(self) -> str:
        return Path(self.scenario).name.removesuffix(".toml")

    def arguments(self) -> list[str]:
        words = [self.scenario, *(["--rules", self.rules] if self.rules else [])]
        words += ["--matchup", str(self.matchup)] if self.matchup else []
        for side, name in self.doctrines:
            words += ["--doctrine", f"{side}={name}"]
        for key, value in self.changes:
            words += ["--set", f"{key}={as_toml(value)}"]
        return words


def as_toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(k)} = {as_toml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(as_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False, default=str)  # TOML also has dates


@frozen(eq=False, slots=False)
class Match:
    request: Request
    setup: Setup
    doctrines: Mapping[str, Found]
    """By the name that the scenario uses."""
    plain: bool = False
    """Run every doctrine as plain Python."""

    @property
    def sides(self) -> list[str]:
        return [force.name for force in self.setup.forces]

    @property
    def doctrine_names(self) -> dict[str, str]:
        return {f.name: self.doctrines[f.side.doctrine].name for f in self.setup.forces}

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
        return hashlib.sha256(json.dumps(self.inputs).encode()).hexdigest()[:16]

    def parameters(
        self, side: Side, holder: Squadron | Event | None
    ) -> tuple[str, dict[str, float]]:
        """The doctrine of a side, squadron or event, and the value of each of its parameters."""
        name = holder.doctrine if holder and holder.doctrine else side.doctrine
        found, scenario = self.doctrines[name], self.setup.scenario
        layers = [(variant.parameters, variant.place / "parameters") for variant in found.variants]
        layers += [
            (values, scenario.place / "doctrines" / key)
            for key, values in scenario.doctrines.items()
            if plain(key) == plain(found.name)
        ]
        if not (holder and holder.doctrine):
            layers.append((side.parameters, side.place / "parameters"))
        if holder:
            layers.append((holder.parameters, holder.place / "parameters"))
        declared = load(found.source).parameters
        values = {key: parameter.default for key, parameter in declared.items()}
        for given, place in layers:
            for key, value in given.items():
                (place / key).choose(key, declared, "parameter", f" of {found.name}")
                values[key] = declared[key].check(value, place / key)
        return name, values

    def commission(self, side: Side, holder: Squadron | Event | None) -> Command:
        name, values = self.parameters(side, holder)
        loaded = load(self.doctrines[name].source)
        keyed = tuple((loaded.parameters[key].key, float(value)) for key, value in values.items())
        return Command(name, self._hooks(loaded), keyed, loaded.keeps_notes)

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


def holders_in(setup: Setup) -> list[tuple[Side, Squadron | Event | None]]:
    """Everything that can have a doctrine, with its side."""
    sides = [force.side for force in setup.forces]
    return [
        *((side, holder) for side in sides for holder in (None, *side.ships)),
        *((setup.ships_in(e)[0].side, e) for e in setup.scenario.events if e.doctrine),
    ]


def prepare(
    scenario: str | Path,
    rules: str | Path | None = None,
    doctrines: Mapping[str, str | Path] | None = None,
    changes: Changes = None,
    plain: bool = False,
) -> Match:
    """Read and check everything that a battle needs."""
    chosen = {side: str(name) for side, name in (doctrines or {}).items()}
    changed = as_mapping(changes)
    request = Request(
        str(scenario), str(rules) if rules else None, tuple(chosen.items()), tuple(changed.items())
    )
    setup = load_setup(scenario, rules, chosen, changed)
    folder = locate_scenario(scenario).parent
    found: dict[str, Found] = {}
    for side, holder in holders_in(setup):
        owner = holder if holder and holder.doctrine else side
        name = str(owner.doctrine)
        if name not in found:
            on_command_line = name in chosen.values()
            place = Place("--doctrine") if on_command_line else owner.place / "doctrine"
            entry = find_doctrine(name, place, Path() if on_command_line else folder)
            loaded = load(entry.source, afresh=not entry.source.is_built_in)
            found[name] = evolve(entry, source=loaded.source)
    for name in setup.scenario.doctrines:
        find_doctrine(name, setup.scenario.place / "doctrines" / name, folder)
    match = Match(request, setup, found, plain)
    for side, holder in holders_in(setup):
        match.parameters(side, holder)
    return match
