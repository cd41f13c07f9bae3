"""Playing ways of flying against each other, on dice that no run rolls."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import count

from attrs import Factory, define, evolve

from ftsim.doctrine.loader.finding import Found, Mix, find_built_in, mix_of
from ftsim.doctrine.loader.running import load
from ftsim.doctrine.loader.source import Source
from ftsim.doctrine.loader.variants import Setting
from ftsim.doctrine.toolkit.parameters import Declared
from ftsim.engine.referee.geometry import COS, SIN
from ftsim.model.reading.settings import key_text
from ftsim.model.scenario.changes import Change
from ftsim.model.scenario.setup import Force
from ftsim.model.scenario.written import BEST
from ftsim.play.jobs import Job
from ftsim.play.match import Match, with_sources
from ftsim.play.workers import Workers
from ftsim.study.best.merit import Showing
from ftsim.study.best.ways import Pick

SEED = 0x5EED_0F_7E1A15
"""Fixed, so that a pick depends on the match alone."""
_USUAL_SHIPS, _FEWEST_BATTLES = 9, 4
_STRETCH = 10_000

type Pair = tuple[Pick, Pick]
"""By side. One that `best` does not fly has an empty pick."""


@define
class Library:
    """The built-in doctrines, each read and run once in a study."""

    loaded: dict[Source, Source] = Factory(dict)
    _found: dict[str, Found] = Factory(dict)

    def find(self, setting: Setting) -> Found:
        if setting.doctrine not in self._found:
            found = find_built_in(setting.doctrine, setting.place)
            self._found[setting.doctrine] = with_sources(found, self.loaded)
        return self._found[setting.doctrine]

    def parameters(self, setting: Setting) -> dict[str, Declared]:
        return load(self.find(setting).source).parameters

    def flown(self, match: Match, pair: Pair) -> Match:
        sides = zip(match.sides, pair, strict=True)
        picks: dict[str, Mix] = {s: mix_of(BEST, pick, self.find) for s, pick in sides if pick}
        return match.with_picks(picks)


class Bench:
    """Keeps count for each pair, so that no battle is played twice."""

    def __init__(self, match: Match, workers: Workers, library: Library) -> None:
        self.match, self._workers, self.library = match, workers, library
        self.sides = [at for at, name in enumerate(match.sides) if name in match.best_sides]
        self.are_twins = len(self.sides) == 2 and _are_twins(match)
        """Then both fly one pick, so that the luck of the trial cannot favour either."""
        self.choosers = self.sides[:1] if self.are_twins else self.sides
        self._tallies: dict[Pair, Showing] = defaultdict(partial(Showing, match.setup))
        self.fresh_dice = count(_STRETCH, _STRETCH).__next__
        """Gives the number of the first in a stretch of battles that nothing has played."""

    def play(self, pairs: Iterable[Pair], battles: int, first: int = 0) -> None:
        """Bring each pair up to this many battles, from number `first`."""
        wanted = scaled(self.match, battles)
        short = [pair for pair in dict.fromkeys(pairs) if self._tallies[pair].battles < wanted]
        had = [self._tallies[pair].battles for pair in short]
        jobs = [
            Job(self._match_of(pair), SEED, first + done, wanted - done, explain=False)
            for pair, done in zip(short, had, strict=True)
        ]
        for at, played in self._workers.play(jobs):
            self._tallies[short[at]].add(played.rows)

    def tally(self, pair: Pair) -> Showing:
        return self._tallies[pair]

    def merit(self, pair: Pair, side: int) -> float:
        return self._tallies[pair].merit(side)

    def merits(self, side: int, picks: Sequence[Pick], against: Pick, battles: int) -> list[float]:
        seats = (side, 1 - side) if self.are_twins else (side,)
        each = [[(paired(seat, pick, against), seat) for seat in seats] for pick in picks]
        self.play((pair for own in each for pair, _ in own), battles)
        return [sum(self.merit(*seated) for seated in own) / len(own) for own in each]

    def _match_of(self, pair: Pair) -> Match:
        match = self.library.flown(self.match, pair)
        if match.is_trusted or any(pick[1:] or pick[0].roles for pick in pair if pick):
            return match
        # So that the command in an error replays this very battle.
        spelt = []
        for side, pick in zip(match.sides, pair, strict=True):
            for way in pick:
                spelt.append(Change(side, way.doctrine, "--doctrine", "--doctrine"))
                spelt.append(Change(key_text("sides", side, "parameters"), dict(way.parameters)))
        request = match.request
        return evolve(
            match, request=evolve(request, changes=request.changes.under(spelt), thorough=False)
        )


def thrift(match: Match) -> float:
    """About how many of its battles can be played in the time of one of nine ships."""
    return _USUAL_SHIPS / sum(len(force.ships) for force in match.setup.forces)


def scaled(match: Match, battles: int) -> int:
    """Fewer of a larger battle, which costs more and leaves less to luck."""
    return max(_FEWEST_BATTLES, int(battles * min(1.0, thrift(match)) + 1e-9))


def paired[T](side: int, ours: T, theirs: T) -> tuple[T, T]:
    return (theirs, ours) if side else (ours, theirs)


def _are_twins(match: Match) -> bool:
    """The same ships with the same orders, facing each other alike."""

    def likeness(force: Force) -> object:
        goal = force.side.goal
        ships = [
            (s.build.design, evolve(s.squadron, design="", name="", at=(0, 0), course=0))
            for s in force.ships
        ]
        return ships, force.side.tech, force.side.score, goal, len(force.fighters)

    def off_the_bow(force: Force, enemy: Force) -> float:
        ship, other = force.ships[0], enemy.ships[0]
        east, north, course = (
            other.x - ship.x,
            other.y - ship.y,
            round(ship.start.entries[0].course.middle) % 12,
        )
        return float(east * SIN[course] + north * COS[course]) / (math.hypot(east, north) + 1e-9)

    first, second = match.setup.forces
    if match.setup.terrain or first.mines or second.mines or match.setup.scenario.events:
        return False
    if likeness(first) != likeness(second) or first.side.goal.exit:
        return False
    return abs(off_the_bow(first, second) - off_the_bow(second, first)) < 0.1
