"""Searching a doctrine's parameters: at length with CMA-ES, or in a few steps."""

import math
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

import numpy as np
lazy import cma

from ftsim.doctrine.toolkit.parameters import Declared

type Values = dict[str, float]
type Judge = Callable[[Sequence[Values]], list[float]]
"""Scores the candidates against each other, on the same dice. Higher is better."""

_FIRST_STEP = 0.25
"""As a share of each parameter's span."""
_LEAST_POPULATION = 8


def population(parameters: int) -> int:
    return max(_LEAST_POPULATION, 4 + int(3 * math.log(parameters)))


def search(
    free: Mapping[str, Declared],
    start: Values,
    judge: Judge,
    generations: int,
    seed: int,
) -> list[Values]:
    """The finalists: where the search has settled, and the best that it met late on."""
    with warnings.catch_warnings(action="ignore"):
        luck = np.random.default_rng(seed)
        # CMA-ES needs two dimensions, so a single parameter gets a second that does nothing.
        shares = [_share_of(free[name], start[name]) for name in free] + [0.5] * (len(free) == 1)
        options = {
            "bounds": [0, 1],
            "popsize": population(len(free)),
            "randn": lambda *shape: luck.standard_normal(shape),
            "seed": math.nan,  # which leaves NumPy's global generator alone
            "verbose": -9,
            "verb_log": 0,
            "signals_filename": "",
        }
        strategy = cma.CMAEvolutionStrategy(shares, _FIRST_STEP, options)

    values_at = partial(_values_at, free, start)
    champions = []
    for _ in range(generations):
        points = strategy.ask()
        candidates = [values_at(point) for point in points]
        scores = judge(candidates)
        with warnings.catch_warnings(action="ignore"):  # equal scores are no surprise here
            strategy.tell(points, [-score for score in scores])
        champions.append(candidates[int(np.argmax(scores))])
    return [values_at(strategy.result.xfavorite), *champions[-3:]]


class Climb:
    """CMA-ES's move of the mean alone, by steps that the caller sets.

    A few noisy generations are too few to learn a step or a shape from, and it then does better.
    """

    def __init__(self, free: Mapping[str, Declared], start: Values, seed: int) -> None:
        self._free, self._start, self._luck = free, start, np.random.default_rng(seed)
        self._at = np.array([_share_of(each, start[name]) for name, each in free.items()])
        self._moves = np.zeros((0, len(free)))

    @property
    def values(self) -> Values:
        return _values_at(self._free, self._start, self._at)

    def ask(self, count: int, step: float) -> list[Values]:
        """In opposite pairs, shuffled. `step` is a share of each parameter's span."""
        moves = step * self._luck.choice([-1.0, 1.0], (count // 2, len(self._at)))
        self._moves = np.vstack([moves, -moves])[self._luck.permutation(len(moves) * 2)]
        return [_values_at(self._free, self._start, self._at + move) for move in self._moves]

    def tell(self, scores: Sequence[float]) -> None:
        ranks = 1 + np.argsort(np.argsort(-np.array(scores), kind="stable"))
        weights = np.maximum(0, np.log((len(scores) + 1) / 2 / ranks))
        self._at = np.clip(self._at + weights @ self._moves / weights.sum(), 0, 1)


def _values_at(free: Mapping[str, Declared], start: Values, point: Iterable[float]) -> Values:
    pairs = zip(free.items(), point, strict=False)
    return start | {name: _value_at(declared, share) for (name, declared), share in pairs}


def _share_of(declared: Declared, value: float) -> float:
    """Whole numbers and switches each get an equal slice of the span."""
    step = declared.kind is not float
    return (value - declared.low + step / 2) / (declared.high - declared.low + step)


def _value_at(declared: Declared, share: float) -> float:
    low, high = declared.low, declared.high
    if declared.kind is float:
        # To a thousandth of the span or so, which keeps the saved file readable.
        digits = 3 - math.floor(math.log10(high - low))
        return float(min(high, max(low, round(low + float(share) * (high - low), digits))))
    whole = math.floor(low + share * (high - low + 1))
    value: float = declared.kind(min(math.floor(high), max(math.ceil(low), whole)))
    return value
