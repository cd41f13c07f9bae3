"""Searching a doctrine's parameters with CMA-ES."""

import math
import warnings
from collections.abc import Callable, Mapping, Sequence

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
    size: int = 0,
    first_step: float = _FIRST_STEP,
) -> list[Values]:
    """The finalists: where the search has settled, and the best that it met late on."""
    with warnings.catch_warnings(action="ignore"):
        luck = np.random.default_rng(seed)
        # CMA-ES needs two dimensions, so a single parameter gets a second that does nothing.
        shares = [_share_of(free[name], start[name]) for name in free] + [0.5] * (len(free) == 1)
        options = {
            "bounds": [0, 1],
            "popsize": size or population(len(free)),
            "randn": lambda *shape: luck.standard_normal(shape),
            "seed": math.nan,  # which leaves NumPy's global generator alone
            "verbose": -9,
            "verb_log": 0,
            "signals_filename": "",
        }
        strategy = cma.CMAEvolutionStrategy(shares, first_step, options)

    def values_at(point: Sequence[float]) -> Values:
        pairs = zip(free.items(), point, strict=False)
        return start | {name: _value_at(declared, share) for (name, declared), share in pairs}

    champions = []
    for _ in range(generations):
        points = strategy.ask()
        candidates = [values_at(point) for point in points]
        scores = judge(candidates)
        with warnings.catch_warnings(action="ignore"):  # equal scores are no surprise here
            strategy.tell(points, [-score for score in scores])
        champions.append(candidates[int(np.argmax(scores))])
    return [values_at(strategy.result.xfavorite), *champions[-3:]]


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
