"""How many of one fleet are a match for another, found by moving the odds towards even."""

import math
from collections.abc import Sequence

import numpy as np
from attrs import evolve
from numpy.typing import NDArray

from ftsim.study.engagements.fleets import Fleet
from ftsim.study.engagements.ground import Bout, Ground, thinned, within_odds
from ftsim.study.stats.even_odds import Fit, fit_evens

_STRIDE = 0.8
"""The most that the logarithm of a ratio moves in a round."""
_DITHER = 0.06
"""Bouts lie this far to either side of it, which shows how steeply the score rises."""
_FURTHEST = math.log(20)
_DICE = 1009


class Exchange:
    """Fights that are measured together. Each starts from a bout, whose ratio is a guess."""

    def __init__(self, fights: Sequence[Bout], dice: int = 0) -> None:
        self.fights, self._dice = fights, dice
        self._guesses = np.log([fight.ratio for fight in fights])
        self._next = self._guesses.copy()
        self._played: list[tuple[int, float, float, int]] = []
        self._rounds = 0

    def add(self, at: int, ratio: float, score: float, battles: int) -> None:
        self._played.append((at, math.log(ratio), score, battles))

    def fit(self) -> Fit:
        fights, *columns = map(np.array, zip(*self._played, strict=True))
        tried, scores, battles = columns
        return fit_evens(fights, tried, scores, battles, self._guesses)

    def are_evened(self) -> NDArray[np.bool_]:
        """By fight, whether each side came near to holding its own in some bout."""
        least, most = np.ones(len(self.fights)), np.zeros(len(self.fights))
        for at, _, score, _ in self._played:
            least[at], most[at] = min(least[at], score), max(most[at], score)
        return (least < 0.7) & (most > 0.3)

    def even_bouts(self) -> list[Bout]:
        """Each fight at the ratio that would be tried next."""
        if self._played:
            moved = self._next + np.clip(self.fit().even - self._next, -_STRIDE, _STRIDE)
            wanted = np.clip(moved, self._guesses - _FURTHEST, self._guesses + _FURTHEST)
        else:
            wanted = self._next
        return [_at(fight, math.exp(log)) for fight, log in zip(self.fights, wanted, strict=True)]

    def sample_for(self, fleet: Fleet) -> list[Bout]:
        """A dozen bouts at the odds that it began with, with that fleet on our side."""
        own = [
            f if f.ours is fleet else f.turned for f in self.fights if fleet in (f.ours, f.theirs)
        ]
        return [evolve(own[at * len(own) // 12], engagement=at, dice=at) for at in range(12)]

    def next_round(self, count: int) -> list[tuple[int, Bout]]:
        """So many bouts of each fight, in engagements that it has not had."""
        evens, done = self.even_bouts(), self._rounds
        self._next, self._rounds = np.log([bout.ratio for bout in evens]), done + count
        return [
            (
                at,
                evolve(
                    _at(bout, bout.ratio * math.exp(_DITHER * (-1) ** (at + turn))),
                    engagement=bout.engagement + turn,
                    dice=self._dice + _DICE * turn + at,
                ),
            )
            for at, bout in enumerate(evens)
            for turn in range(done, done + count)
        ]


def _at(bout: Bout, ratio: float) -> Bout:
    return evolve(bout, ratio=within_odds(bout.ours, bout.theirs, float(f"{ratio:.4g}")))


def play_round(ground: Ground, exchanges: Sequence[Exchange], count: int, battles: int) -> None:
    bouts = [(each, at, bout) for each in exchanges for at, bout in each.next_round(count)]
    played = ground.play([(bout, thinned(bout, battles)) for *_, bout in bouts])
    for (each, at, bout), halves in zip(bouts, played, strict=True):
        each.add(at, bout.ratio, float(halves.mean()) / 2, len(halves))
