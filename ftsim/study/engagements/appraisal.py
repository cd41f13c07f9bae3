"""Measuring what rearmed hulls are worth, against the stock ones that they were made from."""

import math
from collections.abc import Sequence

import numpy as np
from attrs import evolve

from ftsim.study.best.ways import alone
from ftsim.study.engagements.exchange import Exchange, play_round
from ftsim.study.engagements.fleets import Fleet
from ftsim.study.engagements.flying import best_flying, flown_against, ways_of
from ftsim.study.engagements.ground import (
    MOST_IN_A_BOUT,
    Bout,
    Ground,
    opening_odds,
    thinned,
)
from ftsim.study.engagements.rearming import Rearmed
from ftsim.study.stats.even_odds import Fit, Numbers
from ftsim.study.stats.fair_price import Worths

_ROUNDS = ((1, 0.04), (1, 0.06), (2, 0.15), (3, 0.3), (5, 0.45))
"""Each: its bouts, and its share of the battles."""
_FEWEST_IN_A_BOUT = 8
_OTHER_WAY = 0.12
"""The battles of each ordinary way of flying, as a share of the rest."""
_WAY_DICE = 50_000


class Appraisal:
    """No listed price of an item reaches its battles' odds or dice, so none can sway its own."""

    def __init__(
        self, ground: Ground, hulls: Sequence[Fleet], opponents: Sequence[Fleet], battles: int
    ) -> None:
        self._ground, self._battles = ground, battles
        self._hulls, self._opponents = hulls, opponents
        self._picks = flown_against(ground, opponents, opponents)
        fights = [
            Bout(hull, foe, opening_odds(hull, foe), 5 * h + o, 0)
            for h, hull in enumerate(hulls)
            for o, foe in enumerate(opponents)
        ]
        self._stock = self._exchange(fights)
        self._play([self._stock])
        self._stock_fit, self._evens = self._stock.fit(), self._stock.even_bouts()
        self._stock_ways: dict[str, Numbers] = {}

    @classmethod
    def battles_for(cls, fights: int, battles: int) -> int:
        return round(fights * battles * (1 + 4 * _OTHER_WAY))

    def measure(self, items: Sequence[Sequence[Rearmed]]) -> list[Exchange]:
        """Each ship starts at the odds that were even for its stock hull."""
        exchanges = [
            self._exchange([evolve(self._evens[self._place(s)], ours=s.fleet) for s in ships])
            for ships in items
        ]
        self._play(exchanges)
        return exchanges

    def worths(self, ships: Sequence[Rearmed], fit: Fit) -> Worths:
        places, stock = [*map(self._place, ships)], self._stock_fit
        return Worths(
            np.log([ship.stock.points for ship in ships]) + stock.even[places] - fit.even,
            np.hypot(stock.errors[places], fit.errors),
            np.array([ship.bare for ship in ships]),
            np.array([ship.mounts for ship in ships]),
        )

    def other_ways(self, ships: Sequence[Rearmed], exchange: Exchange) -> dict[str, Numbers]:
        """By each ordinary way of flying both sides, the change in each worth's logarithm."""
        if not self._ground.is_best:
            return {}
        self._stock_ways = self._stock_ways or self._shifts(self._stock)
        places = [*map(self._place, ships)]
        return {
            way: own - self._stock_ways[way][places] for way, own in self._shifts(exchange).items()
        }

    def _place(self, ship: Rearmed) -> int:
        """Among the stock hulls' fights."""
        row = self._hulls.index(ship.stock)
        return row * len(self._opponents) + self._opponents.index(ship.opponent)

    def _shifts(self, exchange: Exchange) -> dict[str, Numbers]:
        """From the score at the odds that were even, without searching again."""
        ground, evens, fit = self._ground, exchange.even_bouts(), exchange.fit()
        each = max(_FEWEST_IN_A_BOUT, math.ceil(_OTHER_WAY * self._battles))
        bouts = [
            evolve(even, dice=_WAY_DICE + at, picks=(alone(ours), alone(theirs)))
            for at, even in enumerate(evens)
            for ours, theirs in zip(*(ways_of(ground, even, s, True) for s in (0, 1)), strict=True)
        ]
        played = ground.play([(bout, thinned(bout, min(MOST_IN_A_BOUT, each))) for bout in bouts])
        odds = [(int(h.sum()) + 1) / (2 * len(h) - int(h.sum()) + 1) for h in played]
        leads = np.log(odds).reshape(len(evens), -1) / fit.slope
        off = np.log([even.ratio for even in evens]) - fit.even
        return {
            bout.picks[0][0].about: lead - off for bout, lead in zip(bouts, leads.T, strict=False)
        }

    def _exchange(self, fights: Sequence[Bout]) -> Exchange:
        # A step that shares no factor with the number of fights visits every hull early on.
        step = next(
            n for n in range(len(self._opponents) + 1, 999) if math.gcd(n, len(fights)) == 1
        )
        pick = best_flying(self._ground, [fights[at * step % len(fights)] for at in range(11)])
        return Exchange(
            [evolve(fight, picks=(pick, self._picks[fight.theirs])) for fight in fights]
        )

    def _play(self, exchanges: Sequence[Exchange]) -> None:
        for count, share in _ROUNDS:
            battles = share * self._battles
            count = max(1, min(count, int(battles // (2 * _FEWEST_IN_A_BOUT))))
            each = min(MOST_IN_A_BOUT, max(_FEWEST_IN_A_BOUT, math.ceil(battles / count)))
            play_round(self._ground, exchanges, count, each)
