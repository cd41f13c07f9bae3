"""The proving ground: playing one fleet against another in the standard engagements."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from attrs import evolve, frozen

from ftsim.doctrine.loader.finding import is_best
from ftsim.doctrine.loader.shipped import library_version
from ftsim.engine.native.cache import code_in
from ftsim.engine.native.meaning import engine_version, meaning_of
from ftsim.engine.results.columns import Column
from ftsim.engine.results.tallies import Tallies
from ftsim.errors import InputError
from ftsim.model.reading.files import DATA
from ftsim.model.reading.names import plain
from ftsim.model.reading.schema import unstructure
from ftsim.model.scenario.changes import Change, Changes
from ftsim.model.scenario.setting_up import set_up
from ftsim.model.scenario.written import Scenario, Side
from ftsim.model.ships.shipyard import build
from ftsim.play.draft import Draft, Request
from ftsim.play.jobs import Job
from ftsim.play.keys import hash_of
from ftsim.play.match import Match, entry_of, ready, with_sources
from ftsim.study.answers.why import Why, why_of
from ftsim.study.best.merit import Showing
from ftsim.study.best.ways import Pick
from ftsim.study.engagements.brief import Brief
from ftsim.study.engagements.fleets import Fleet
from ftsim.study.question.spec import Options
from ftsim.study.sampler import Sampler, sampling
from ftsim.study.stats.intervals import Halves
from ftsim.study.stats.scorecard import HALVES

MOST_ODDS = 150
"""The most ships that face one."""
MOST_IN_A_BOUT = 10_000
"""Battles. Each bout has a stretch of this many numbers, and so dice of its own."""
_USUAL_SHIPS, _FEWEST_BATTLES = 14, 2
_SURVEYED = 12
_SKELETON = str(DATA / "engagement.toml")


@frozen
class Bout:
    ours: Fleet
    theirs: Fleet
    ratio: float
    """How many of ours meet each of theirs."""
    engagement: int
    """Any number: they go round."""
    dice: int
    """Bouts with the same number roll the same dice."""
    picks: tuple[Pick, Pick] = ((), ())
    """How `best` flies each side."""

    @property
    def facts(self) -> list[Any]:
        ways = [[way.about for way in pick] for pick in self.picks]
        return [self.ours.key, self.theirs.key, self.ratio, self.engagement, self.dice, ways]

    @property
    def turned(self) -> Bout:
        """As the other side sees it."""
        picks = self.picks[1], self.picks[0]
        return Bout(self.theirs, self.ours, 1 / self.ratio, self.engagement, self.dice, picks)


def equal_points(ours: Fleet, theirs: Fleet) -> float:
    return theirs.points / ours.points


def within_odds(ours: Fleet, theirs: Fleet, ratio: float) -> float:
    """The nearest ratio at which the battle is not too large to play."""
    most = max(1.0, MOST_ODDS / ours.ships), max(1.0, MOST_ODDS / theirs.ships)
    return min(most[0], max(1 / most[1], ratio))


def opening_odds(ours: Fleet, theirs: Fleet) -> float:
    """Equal points, or as near as can be played."""
    return within_odds(ours, theirs, equal_points(ours, theirs))


class Ground:
    def __init__(self, brief: Brief) -> None:
        self.brief, self.family = brief, brief.family
        self.is_best = is_best(brief.flying)
        self.sampler: Sampler
        """Once it is `opened`."""
        self.battles = 0
        """Those that the answer rests on."""
        self._yard = lru_cache(maxsize=1024)(lambda n, d, rows: build(n, d, brief.rules, rows))
        self._sources: dict[Any, Any] = {}

    @contextmanager
    def opened(self, founders: Sequence[Bout], options: Options) -> Iterator[Sampler]:
        """`founders` are the bouts by which stored results are recognised."""
        with sampling(self.brief.study, [*map(self.draft, founders)], options) as self.sampler:
            self.sampler.notes += dict.fromkeys(self.brief.notes)
            yield self.sampler

    def draft(self, bout: Bout) -> Draft:
        engagement = self.family.drawn[bout.engagement % len(self.family.drawn)]
        designs: dict[str, Any] = {}
        sides: dict[str, Side] = {}
        for side, (fleet, copies) in enumerate(_copies(bout, engagement.ships)):
            lines = []
            for built, count in fleet.lines:
                name = built.name
                while designs.setdefault(name, built.design) is not built.design:
                    name += "*"
                lines.append((name, built.design, count))
            title = fleet.name or "side"
            sides[title + "*" * (plain(title) in ("draw", *map(plain, sides)))] = Side(
                doctrine=self.brief.doctrine,
                budget=copies * fleet.points,
                ships=engagement.squadrons(lines, copies, side),
            )
        scenario = Scenario(
            name="Standard engagement",
            rules=self.brief.rules.name,
            turns=self.family.turns,
            table=engagement.table,
            designs=frozendict(designs),
            sides=frozendict(sides),
        )
        try:
            setup = set_up(scenario, self.brief.rules, self._yard)
        except InputError as error:
            raise InputError(f"{' against '.join(sides)}: {error}") from None
        setup = evolve(setup, files=tuple(self.brief.files))
        return Draft(Request(_SKELETON), setup, {self.brief.doctrine: self.brief.flying})

    def match(self, bout: Bout) -> Match:
        match = ready(self.draft(bout), self._sources)
        if self.is_best:
            return self.sampler.picker.library.flown(match, bout.picks)
        return match if match.is_trusted else evolve(match, request=self._spelt_out(match))

    def play(self, bouts: Sequence[tuple[Bout, int]]) -> list[Halves]:
        """Our score in each of so many battles of each bout. They are stored."""
        wanted = [(self.match(bout), _stretch(bout, battles)) for bout, battles in bouts]
        halves = [np.zeros(len(battles), np.int8) for _, battles in wanted]
        for at, played in self.sampler.battles(wanted):
            rows = played.rows
            halves[at][rows[:, Column.BATTLE] - wanted[at][1].start] = HALVES[
                rows[:, Column.WINNER]
            ]
        self.battles += sum(map(len, halves))
        return halves

    def spar(self, bouts: Sequence[Bout], battles: int, seed: int) -> list[Showing]:
        """For a trial or a search, whose battles are not stored."""
        jobs = [self._job(bout, thinned(bout, battles), seed) for bout in bouts]
        tallies = [Showing(job.match.setup) for job in jobs]
        for at, played in self.sampler.workers.play(jobs):
            tallies[at].add(played.rows)
        return tallies

    def why(self, bouts: Sequence[Bout]) -> Why:
        """For our side."""
        seed = self.brief.study.seed
        jobs = [self._job(bout, thinned(bout, _SURVEYED), seed, True) for bout in bouts]
        tallies: Tallies = Counter()
        for at, played in self.sampler.workers.play(jobs):
            ours = jobs[at].match.sides[0]
            tallies.update(
                {(k[0], "", *k[2:]): n for k, n in played.tallies.items() if k[1] == ours}
            )
        return why_of(tallies, "", sum(job.count for job in jobs))

    def asked(self, *given: Any) -> Any:
        """What a finding depends on, by which to remember it."""
        family = unstructure(evolve(self.family, fields=frozendict()))
        return [_version(), hash_of([self.brief.rules.as_written, family]), *given]

    def noted(self, given: Any, find: Callable[[], Any]) -> Any:
        """One step of a search. A store keeps it, so that a repeated command goes on from there."""
        records, store = self.sampler.picker.records, self.sampler.store
        flown = None if self.is_best else entry_of(with_sources(self.brief.flying, self._sources))
        if (key := hash_of(self.asked(given, flown))) not in records:
            records[key] = find()
            if store:
                store.enter([], records)
        return records[key]

    def _job(self, bout: Bout, battles: int, seed: int, survey: bool = False) -> Job:
        first = _stretch(bout, battles).start
        return Job(self.match(bout), seed, first, battles, explain=survey, survey=survey)

    def _spelt_out(self, match: Match) -> Request:
        """So that the command in an error replays the very battle."""
        written = unstructure(match.setup.scenario)
        for side in written["sides"].values():
            del side["doctrine"]
        changes = [Change(k, v) for k, v in written.items() if k not in ("name", "rules")]
        changes += [c for c in self.brief.changes if c.is_rule]
        changes += [Change(s, self.brief.doctrine, "--doctrine", "--doctrine") for s in match.sides]
        changes.append(Change("", self.brief.rules_from(Path()), "--rules", "--rules"))
        return Request(_SKELETON, Changes(tuple(changes)))


def thinned(bout: Bout, battles: int) -> int:
    """Fewer of a bout that its odds or its fleets make large."""
    copies = _copies(bout, 2)
    ships = sum(fleet.ships * count for fleet, count in copies)
    return min(battles, max(_FEWEST_BATTLES, math.ceil(battles * _USUAL_SHIPS / ships)))


def _copies(bout: Bout, ships: int) -> list[tuple[Fleet, float]]:
    """About so many ships in all. The fleet of which there are fewer is whole."""
    ours, theirs, ratio = bout.ours, bout.theirs, bout.ratio
    least = min(1.0, ratio)
    whole = max(1, round(ships * least / (ratio * ours.ships + theirs.ships)))
    return [(ours, whole * ratio / least), (theirs, whole / least)]


def _stretch(bout: Bout, battles: int) -> range:
    first = bout.dice % 99_991 * MOST_IN_A_BOUT
    return range(first, first + battles)


@cache
def _version() -> list[str]:
    return [engine_version(), library_version(), meaning_of(*code_in("study/engagements"))]
