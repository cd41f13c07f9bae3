"""95% intervals: for a share, for a paired difference, and for an average over shared seeds."""

import math
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

Z = NormalDist().inv_cdf(0.975)
type Halves = NDArray[np.int8]
"""A side's score in each battle, in halves: 2 for a win, 1 for a draw, 0 for a loss."""


@frozen
class Estimate:
    value: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        """The longer arm of the interval."""
        return max(self.high - self.value, self.value - self.low)

    def excludes(self, value: float) -> bool:
        return not self.low <= value <= self.high


def z_among(comparisons: int) -> float:
    """Standard errors that leave a 5% chance of any false finding among this many (Bonferroni)."""
    return NormalDist().inv_cdf(1 - 0.025 / max(1, comparisons))


def share(rate: float, battles: float) -> Estimate:
    """Wilson's interval, which stays honest near 0 and 1."""
    pull = Z * Z / battles
    middle = (rate + pull / 2) / (1 + pull)
    arm = Z * math.sqrt(rate * (1 - rate) / battles + pull / battles / 4) / (1 + pull)
    return Estimate(rate, max(0.0, min(rate, middle - arm)), min(1.0, max(rate, middle + arm)))


def paired_difference(gained: int, lost: int, battles: int, z: float = Z) -> Estimate:
    """The change in a win rate, from the battles that changed hands (Bonett and Price, 2012)."""
    up, down = (gained + 1) / (battles + 2), (lost + 1) / (battles + 2)
    arm = z * math.sqrt((up + down - (up - down) ** 2) / (battles + 2))
    return Estimate(
        (gained - lost) / battles, max(-1.0, up - down - arm), min(1.0, up - down + arm)
    )


def mean_and_error(parts: Sequence[tuple[Halves, float]]) -> tuple[float, float]:
    """A weighted sum of mean scores, and its standard error.

    Battle k of every part rolled the same dice, so together they make one sample.
    """
    pulls, mean = np.zeros(max(len(halves) for halves, _ in parts), np.float32), 0.0
    for halves, weight in parts:
        own = float(halves.mean())
        mean += weight * own / 2
        pulls[: len(halves)] += (halves - np.float32(own)) * np.float32(weight / 2 / len(halves))
    # One battle's worth is added, so that a run with no upsets does not claim certainty.
    doubt = sum((weight / len(halves)) ** 2 for halves, weight in parts) / 4
    return mean, math.sqrt(float(np.square(pulls).sum(dtype=np.float64)) + doubt)


def mean_score(parts: Sequence[tuple[Halves, float]]) -> Estimate:
    """Wilson's interval on the number of independent battles that the parts are worth."""
    mean, error = mean_and_error(parts)
    mean = min(1.0, max(0.0, mean))
    fewest = min(len(halves) for halves, _ in parts)
    return share(mean, max(fewest, mean * (1 - mean) / error**2))
