"""Fitting a side's temperament of `admiral` more closely to the match."""

from collections.abc import Sequence

from attrs import evolve

from ftsim.doctrine.loader.variants import Way
from ftsim.study.best.bench import SEED, Bench, Pair
from ftsim.study.best.ways import TUNED, Pick, alone, ways_for, worth_tuning
from ftsim.study.stats.search import Climb, Values

POPULATION = 32


class Tuner:
    """It starts from the first of these ways that is `admiral`'s."""

    def __init__(self, bench: Bench, side: int, ways: Sequence[Way]) -> None:
        setup = bench.match.setup
        plain = ways_for(setup, setup.forces[side])[0]
        self._start = next((way for way in ways if way.doctrine == plain.doctrine), plain)
        declared = bench.library.parameters(plain)
        free = {name: declared[name] for name in worth_tuning(setup, setup.forces[side])}
        defaults = {name: each.default for name, each in free.items()}
        self.climb = Climb(free, defaults | dict(self._start.parameters), SEED + side)

    @property
    def way(self) -> Way:
        return self._way_of(self.climb.values)

    def candidates(self, step: float) -> list[Pick]:
        return [alone(self._way_of(each)) for each in self.climb.ask(POPULATION, step)]

    def _way_of(self, values: Values) -> Way:
        about = self._start.about.removesuffix(TUNED) + TUNED
        return evolve(self._start, about=about, weight=1.0, parameters=frozendict(values))


def tune_together(
    bench: Bench, tuners: Sequence[Tuner | None], fixed: Pair, steps: Sequence[float], battles: int
) -> None:
    """A side with no tuner flies its pick in `fixed`. If both have one, each battle serves both."""
    for step in steps:
        tried = [
            tuner.candidates(step) if tuner else [pick] * POPULATION
            for tuner, pick in zip(tuners, fixed, strict=True)
        ]
        pairs: list[Pair] = list(zip(*tried, strict=True))
        # New dice each generation, so that nothing can be fitted to one run of luck.
        bench.play(pairs, battles, bench.fresh_dice())
        for side, tuner in enumerate(tuners):
            if tuner:
                tuner.climb.tell([bench.merit(pair, side) for pair in pairs])
