"""What the battles of one match add up to, in memory that does not grow with their number."""

from collections import Counter

import numpy as np

from ftsim.engine.results.columns import NAMES, Column, Integers
from ftsim.engine.results.tallies import Tallies
from ftsim.engine.terms import Reason
from ftsim.play.match import Match
from ftsim.study.stats.intervals import Estimate, Halves, share

DRAW = 2
HALVES = np.array([2, 0, 1], np.int8)
"""The first side's score by the row's winner: 0, 1, or -1 for a draw."""


class Scorecard:
    """With `paired`, it also keeps a byte a battle: who won."""

    def __init__(self, match: Match, paired: bool) -> None:
        self.match, self.paired = match, paired
        self.battles = self.unfought = 0
        """A runner that gets out unshot has done what it came for, so that is not `unfought`."""
        self.endings = np.zeros((3, len(Reason)), np.int64)
        """By the winning side or DRAW, and by reason."""
        self.lengths = np.zeros(match.setup.scenario.turns + 1, np.int64)
        self.totals = np.zeros(len(NAMES), np.int64)
        self.tallies: Tallies = Counter()
        self._halves = np.zeros(0, np.int8)

    def add(self, rows: Integers) -> None:
        self.battles += len(rows)
        self.unfought += int(
            np.sum((rows[:, Column.FIRST_SHOT] == 0) & (rows[:, Column.REASON] != Reason.EXIT))
        )
        endings = rows[:, Column.WINNER] % 3 * len(Reason) + rows[:, Column.REASON]
        self.endings += np.bincount(endings, minlength=self.endings.size).reshape(3, -1)
        self.lengths += np.bincount(rows[:, Column.TURNS], minlength=len(self.lengths))
        self.totals += rows.sum(axis=0)
        if self.paired:
            if (end := int(rows[-1, Column.BATTLE]) + 1) > len(self._halves):
                # Room is made as battles come in, and not for a billion that were only asked for.
                self._halves = np.pad(self._halves, (0, end + end // 4 - len(self._halves)))
            self._halves[rows[:, Column.BATTLE]] = HALVES[rows[:, Column.WINNER]]

    def wins(self, side: int) -> int:
        return int(self.endings[side].sum())

    def win_rate(self, side: int) -> Estimate:
        return share(self.wins(side) / self.battles, self.battles)

    @property
    def margin(self) -> float:
        return max(self.win_rate(0).margin, self.win_rate(1).margin)

    def halves(self, side: int) -> Halves:
        first_side = self._halves[: self.battles]
        return 2 - first_side if side else first_side

    def won(self, side: int) -> Halves:
        """As `halves`, but a draw earns nothing."""
        return self.halves(side) & 2

    def mean(self, column: int) -> float:
        return int(self.totals[column]) / self.battles
