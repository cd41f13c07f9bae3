"""Fleets meeting at equal points, in every engagement."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from attrs import evolve

from ftsim.errors import InputError
from ftsim.study.best.ways import Pick
from ftsim.study.engagements.exchange import Exchange
from ftsim.study.engagements.fleets import Fleet
from ftsim.study.engagements.ground import (
    MOST_IN_A_BOUT,
    MOST_ODDS,
    Bout,
    Ground,
    equal_points,
    opening_odds,
    thinned,
    within_odds,
)
from ftsim.study.stats.intervals import Halves

type Met = dict[tuple[str, str], list[Halves]]
"""By two names, either way round, the scores of the first."""
_EXCHANGE_DICE = 60_000


def check_odds(ours: Fleet, theirs: Fleet) -> None:
    if within_odds(ours, theirs, ratio := equal_points(ours, theirs)) != ratio:
        raise InputError(
            f"{ours.name} costs {ours.points:,.0f} and {theirs.name} {theirs.points:,.0f}, so at "
            f"equal points a side would have over {MOST_ODDS} ships. Leave one of them out."
        )


def meet(
    ground: Ground, pairs: Sequence[tuple[Fleet, Fleet]], picks: Mapping[Fleet, Pick], battles: int
) -> tuple[Met, Exchange]:
    """About so many battles of each pair. The exchange can go on to find their even odds."""
    setups = min(battles, len(ground.family.drawn))
    fights = [
        Bout(a, b, opening_odds(a, b), 5 * at, 0, (picks[a], picks[b]))
        for at, (a, b) in enumerate(pairs)
    ]
    each = min(MOST_IN_A_BOUT, math.ceil(battles / setups))
    bouts = [
        (evolve(fight, engagement=fight.engagement + turn, dice=setups * at + turn), count)
        for at, fight in enumerate(fights)
        for count in [thinned(fight, each)]
        for turn in range(setups)
    ]
    played, exchange = ground.play(bouts), Exchange(fights, _EXCHANGE_DICE)
    met: Met = {}
    for at, fight in enumerate(fights):
        own = played[at * setups : (at + 1) * setups]
        for halves in own:
            exchange.add(at, fight.ratio, float(halves.mean()) / 2, len(halves))
        met[fight.ours.name, fight.theirs.name] = [np.concatenate(own)]
        met[fight.theirs.name, fight.ours.name] = [2 - np.concatenate(own)]
    return met, exchange
