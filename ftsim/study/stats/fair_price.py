"""The price of a mount at which ships that carry it are as good a buy as the stock ones."""

import numpy as np
from attrs import evolve, frozen
from numpy.typing import NDArray

from ftsim.study.stats.even_odds import Numbers, expected
from ftsim.study.stats.intervals import Estimate

_DRAWS = 1000
_SLOPE = 5.0
"""Of the score against the price. It sets only how far a lopsided fight can sway the answer."""


@frozen(eq=False)
class Worths:
    """An entry for each hull and opponent."""

    logs: Numbers
    """The logarithm of the whole ship's worth."""
    errors: Numbers
    bare: Numbers
    """Its price without the mounts."""
    mounts: Numbers

    def where(self, chosen: NDArray[np.bool_]) -> Worths:
        return Worths(
            self.logs[chosen], self.errors[chosen], self.bare[chosen], self.mounts[chosen]
        )

    def moved(self, changes: Numbers) -> Worths:
        return evolve(self, logs=self.logs + changes)

    @property
    def fair(self) -> float:
        return float(self._solve(self.logs[None, :])[0])

    @property
    def estimate(self) -> Estimate:
        """Its interval is from solving again with every worth moved at random by its error."""
        luck = np.random.default_rng(0).standard_normal((_DRAWS, len(self.logs)))
        prices = self._solve(self.logs + luck * self.errors)
        low, middle, high = np.percentile(prices, [2.5, 50, 97.5]).tolist()
        return Estimate(self.fair, self.fair + low - middle, self.fair + high - middle)

    def _solve(self, logs: Numbers) -> Numbers:
        """For each row, the price at which the mean score over all the entries is a half."""
        each = (np.exp(logs) - self.bare) / self.mounts
        low, high = each.min(axis=1), each.max(axis=1)
        for _ in range(40):
            price: Numbers = (low + high) / 2
            cost = np.maximum(1e-9, self.bare + self.mounts * price[:, None])
            is_bargain = expected(_SLOPE * (logs - np.log(cost))).mean(axis=1) > 0.5
            low, high = np.where(is_bargain, price, low), np.where(is_bargain, high, price)
        return price
