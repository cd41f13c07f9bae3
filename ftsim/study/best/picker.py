"""Getting a study its picks: from its store or the cache if they are there, and else by trial."""

import json
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from attrs import Factory, frozen

from ftsim.doctrine.loader.variants import Way
from ftsim.engine.native.cache import code_in, digest_of, keep, recall
from ftsim.engine.native.meaning import meaning_of
from ftsim.model.reading.place import Place
from ftsim.model.reading.schema import structure, unstructure
from ftsim.play.keys import hash_of
from ftsim.play.match import Match
from ftsim.play.workers import Workers
from ftsim.study.best import thorough, trial
from ftsim.study.best.bench import Bench, Library, Pair, scaled
from ftsim.study.best.ways import WAYS, alone, ordinary_ways
from ftsim.study.stats.scorecard import Flown


@cache
def _version() -> str:
    return digest_of(meaning_of(*code_in("study/best", "study/stats")), WAYS.read_text("utf-8"))


@frozen
class Picker:
    workers: Workers
    records: dict[str, Any] = Factory(dict)
    """What each trial found, as JSON can hold it. A store keeps these with its rows."""
    library: Library = Factory(Library)

    def picked(self, match: Match) -> Match:
        """The match as it is played."""
        if match.picks or not match.best_sides:
            return match
        return self.library.flown(match, self.pair(match))

    def pair(self, match: Match) -> Pair:
        effort = thorough.effort_for(match)

        def hold(bench: Bench) -> Pair:
            pair = trial.hold_trial(bench)
            return thorough.tune_in_turn(bench, pair, effort) if effort else pair

        return self._pair(match, (), hold, trial.BATTLES + (effort.battles if effort else 0))

    def pair_among(self, match: Match, pairs: Sequence[Pair]) -> Pair:
        """From these pairs' ways alone, with no trial of its own."""
        among = unstructure(tuple(pairs))
        return self._pair(match, among, lambda b: trial.look_again(b, pairs), trial.BATTLES // 2)

    def spread(self, match: Match, battles: int) -> tuple[Flown, ...]:
        """How the match goes when the sides that `best` flies are flown in each ordinary way."""
        if not match.best_sides:
            return ()
        setup = match.setup
        ways = list(zip(*(ordinary_ways(setup, force) for force in setup.forces), strict=True))

        def play(bench: Bench) -> Any:
            pairs: list[Pair] = [
                (alone(first) * (0 in bench.sides), alone(second) * (1 in bench.sides))
                for first, second in ways
            ]
            bench.play(pairs, battles)
            return [
                {"about": way.about, "battles": tally.battles, "wins": tally.wins.tolist()}
                for (way, _), tally in zip(ways, map(bench.tally, pairs), strict=True)
            ]

        found = self._recalled(
            match, ["spread", battles], play, "Other ways of flying", battles * len(ways)
        )
        return tuple(Flown(each["about"], each["battles"], tuple(each["wins"])) for each in found)

    def _pair(self, match: Match, given: Any, hold: Callable[[Bench], Pair], battles: int) -> Pair:
        doing = "Finding the best flying"
        found = self._recalled(match, given, lambda bench: unstructure(hold(bench)), doing, battles)
        first, second = (structure(pick, tuple[Way, ...], Place("best")) for pick in found)
        return first, second

    def _recalled(
        self, match: Match, given: Any, find: Callable[[Bench], Any], doing: str, battles: int
    ) -> Any:
        def hold() -> Any:
            with self.workers.meter.stage(doing, scaled(match, battles)):
                return find(Bench(match, self.workers, self.library))

        return self.remembered([match.asked, given], hold)

    def remembered(self, asked: Any, find: Callable[[], Any]) -> Any:
        """From the store or the cache, or else found now. JSON must hold both."""
        key = hash_of(asked)
        if key not in self.records:
            name = digest_of(key, _version())
            if (kept := recall(name)) is None:
                keep(name, kept := json.dumps(find()).encode())
            self.records[key] = json.loads(kept)
        return self.records[key]
