"""From scores at several odds, the odds at which each of some fights would be even."""

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

type Numbers = NDArray[np.float64]

USUAL_SLOPE = 7.0
"""Of a score's log-odds, against the logarithm of the numbers. Lanchester's law makes it steep."""
_SLOPES, _SLOPE_DOUBT = np.geomspace(2, 20, 15), 0.3
_NEAR, _FAR_WEIGHT = 0.3, 0.03
"""The curve is a rough fit far from even, so a score beyond about this counts for little."""


@frozen(eq=False)
class Fit:
    even: Numbers
    errors: Numbers
    """By fight, in the logarithm of the numbers."""
    slope: float


def expected(lead: Numbers) -> Numbers:
    """The score with these log-odds."""
    return 0.5 + np.tanh(lead / 2) / 2


def fit_evens(
    fights: NDArray[np.int64], tried: Numbers, scores: Numbers, battles: Numbers, guesses: Numbers
) -> Fit:
    """A logistic curve for each fight, all of one slope. The first four have an entry a bout.

    Each fight's guess counts for a fraction of a battle, which keeps a whitewash finite.
    """

    def totals(values: Numbers) -> Numbers:
        return np.bincount(fights, values, len(guesses)).astype(np.float64)

    def solve(slope: float, weights: Numbers) -> tuple[float, float, Numbers]:
        low, high = guesses - 6, guesses + 6
        for _ in range(30):
            even = (low + high) / 2
            surplus = totals(weights * (scores - expected(slope * (tried - even[fights]))))
            is_lower = slope * surplus + even - guesses > 0
            low, high = np.where(is_lower, low, even), np.where(is_lower, even, high)
        lead = slope * (tried - even[fights])
        misfit = float(weights @ (np.logaddexp(0, lead) - scores * lead))
        return misfit + np.log(slope / USUAL_SLOPE) ** 2 / _SLOPE_DOUBT**2 / 2, slope, even

    *_, even = solve(USUAL_SLOPE, battles)
    nearness = _FAR_WEIGHT + (1 - _FAR_WEIGHT) * np.exp(-(((tried - even[fights]) / _NEAR) ** 2))
    _, slope, even = min((solve(s, battles * nearness) for s in _SLOPES), key=lambda fit: fit[0])
    means = expected(slope * (tried - even[fights]))
    spread = battles * nearness * means * (1 - means)
    # Engagements differ by more than their dice, and the errors allow for as much as they show.
    shown = float(np.sum((battles * nearness * (scores - means)) ** 2) / (spread @ nearness + 1e-9))
    excess = max(1.0, shown * len(tried) / max(1, len(tried) - len(guesses)))
    return Fit(even, np.sqrt(excess / (slope**2 * totals(spread) + 1)), float(slope))
