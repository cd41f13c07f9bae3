"""What the battles of one match add up to, in memory that does not grow with their number."""

import math
from collections import Counter

import numpy as np
from attrs import frozen

from ftsim.engine.results.columns import NAMES, Column, Integers
from ftsim.engine.results.tallies import Tallies
from ftsim.engine.terms import Reason
from ftsim.play.match import Match
from ftsim.study.stats.intervals import Estimate, Halves, Z, share, z_among

DRAW = 2
_ORDINARY_WAYS = 4
HALVES = np.array([2, 0, 1], np.int8)
"""The first side's score by the row's winner: 0, 1, or -1 for a draw."""


@frozen
class Flown:
    """How a match went when it was flown in one of the ordinary ways."""

    about: str
    battles: int
    wins: tuple[int, ...]

    def win_rate(self, side: int) -> float:
        return self.wins[side] / self.battles

    def score(self, side: int) -> float:
        return (1 + self.win_rate(side) - self.win_rate(1 - side)) / 2

    def change_from(self, before: Flown, side: int) -> Estimate:
        """Its interval is wide enough for any of several ways, and takes no credit for pairing."""
        change = self.win_rate(side) - before.win_rate(side)
        arms = (share(each.win_rate(side), each.battles).margin for each in (self, before))
        arm = math.hypot(*arms) * z_among(_ORDINARY_WAYS) / Z
        return Estimate(change, change - arm, change + arm)


class Scorecard:
    """With `paired`, it also keeps a byte a battle: who won."""

    def __init__(self, match: Match, paired: bool, others: tuple[Flown, ...] = ()) -> None:
        self.match, self.paired, self.others = match, paired, others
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
        got_out = rows[:, Column.REASON] == Reason.EXIT
        got_out |= (rows[:, Column.REASON] == Reason.SCORE) & (rows[:, Column.WINNER] >= 0)
        self.unfought += int(np.sum((rows[:, Column.FIRST_SHOT] == 0) & ~got_out))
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

    def spread(self, side: int) -> tuple[float, float] | None:
        """The least and most that the side wins, as it was flown here and in the other ways."""
        rates = [self.win_rate(side).value, *(other.win_rate(side) for other in self.others)]
        return (min(rates), max(rates)) if self.others else None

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
