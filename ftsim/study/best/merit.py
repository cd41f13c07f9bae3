"""How well a side has done in a few battles."""

import numpy as np

from ftsim.engine.results.columns import Column, Integers, SideColumn, place_of
from ftsim.model.scenario.setup import Setup

_HULL_WEIGHT = 0.35
"""How well a battle was won or lost tells more in a few battles than who won it."""


def hulls_of(setup: Setup) -> Integers:
    """By side, the hull boxes that it starts with, on average."""
    hulls = [sum(s.share * sum(s.build.rows) for s in force.ships) for force in setup.forces]
    return np.array([max(1, round(hull)) for hull in hulls], np.int64)


class Showing:
    def __init__(self, setup: Setup) -> None:
        self._hulls = hulls_of(setup)
        self.battles = 0
        self.wins: Integers = np.zeros(2, np.int64)
        self._hull_kept: Integers = np.zeros(2, np.int64)
        """By each side, in the battles that it won."""
        self._harm_done: Integers = np.zeros(2, np.int64)
        """In the rest. So nothing is earned by hiding."""

    def add(self, rows: Integers) -> None:
        lost = rows[:, [place_of(SideColumn.HULL_LOST, side) for side in (0, 1)]]
        won = rows[:, [Column.WINNER]] == (0, 1)
        self.battles += len(rows)
        self.wins += won.sum(axis=0)
        self._hull_kept += (won * (self._hulls - lost)).sum(axis=0)
        self._harm_done += (~won * lost[:, ::-1]).sum(axis=0)

    def merit(self, side: int) -> float:
        """From 0 to 1: mostly the side's win rate."""
        hull = self._hull_kept[side] / self._hulls[side]
        hull += self._harm_done[side] / self._hulls[1 - side]
        return float((1 - _HULL_WEIGHT) * self.wins[side] + _HULL_WEIGHT * hull) / self.battles
