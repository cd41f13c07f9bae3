"""What a tournament's matchups say about its doctrines."""

import math
from collections import defaultdict
from collections.abc import Sequence

import choix
import networkx as nx
import numpy as np
from attrs import frozen

from ftsim.study.stats.beating import clear_wins, cycles_in, evenly
from ftsim.study.stats.intervals import Estimate, Halves, mean_and_error, mean_score, z_among
from ftsim.study.stats.nash import nash_mix

type Game = tuple[str, str, Halves]
"""The doctrine on the first side, the one on the second, and the first side's scores."""

_ELO = 400 / math.log(10)


@frozen(kw_only=True)
class Standing:
    doctrine: str
    rank: int
    tier: int
    score: Estimate
    """Against all the others, a draw being a half."""
    wins: Estimate
    """The same with a draw as nothing. Ranks go by this, so that hiding earns no place."""
    rating: float
    """On the Elo scale, about 0."""
    nash: float
    beats: tuple[str, ...]


@frozen(kw_only=True)
class Standings:
    """Of doctrines that flew both sides of the same scenarios."""

    case: str
    doctrines: tuple[Standing, ...]
    scores: dict[str, dict[str, Estimate]]
    first_side: Estimate
    """The score of whoever flew the side listed first."""
    cycles: tuple[tuple[str, ...], ...]


def safest(
    names: Sequence[str], won: Sequence[Sequence[Halves]]
) -> tuple[dict[str, float], tuple[str, ...]]:
    """The Nash mix of a side's doctrines by its wins, a row for each, and any doubt about it.

    If a doctrine flown alone, other than the mix itself, is not clearly less safe, the second
    value names all that are in the running.
    """
    rates = np.array([[halves.mean() / 2 for halves in row] for row in won])
    mix = nash_mix(rates)[0]
    worst = int(np.argmin(np.array(mix) @ rates))
    as_mixed = [(row[worst], weight) for row, weight in zip(won, mix, strict=True) if weight]
    close = set()
    for at, name in enumerate(names):
        lead, error = mean_and_error([*as_mixed, (won[at][int(np.argmin(rates[at]))], -1.0)])
        if mix[at] < 1 and lead <= z_among(len(names)) * error:
            close.add(name)
    shares = dict(zip(names, mix, strict=True))
    return shares, tuple(name for name in names if close and (name in close or shares[name]))


def standings_of(case: str, games: Sequence[Game]) -> Standings:
    names = list(dict.fromkeys(first for first, _, _ in games))
    met: dict[tuple[str, str], list[Halves]] = defaultdict(list)
    for first, second, halves in games:
        met[first, second].append(halves)
        met[second, first].append(2 - halves)
    even = Estimate(0.5, 0.5, 0.5)
    scores = {
        a: {b: even if a == b else mean_score(evenly(met[a, b])) for b in names} for a in names
    }
    matrix = np.array([[scores[a][b].value for b in names] for a in names])
    battles = np.array([[min(map(len, met[a, b])) * (a != b) for b in names] for a in names])
    # Half a win each way keeps a whitewash finite.
    ratings = choix.ilsr_pairwise_dense(
        matrix * battles + 0.5 * (battles > 0), max_iter=10_000, tol=1e-6
    )
    wins = clear_wins(names, met)
    won = {pair: [halves & 2 for halves in each] for pair, each in met.items()}
    rates = [[mean_score(evenly(won[a, b])).value for b in names] for a in names]
    tiers, mix = _tiers(wins), nash_mix(np.array(rates))[0]
    overall, victories = (
        {a: mean_score(evenly([h for b in names if b != a for h in by[a, b]])) for a in names}
        for by in (met, won)
    )
    ranked = sorted(names, key=lambda name: (-victories[name].value, -overall[name].value))
    return Standings(
        case=case,
        doctrines=tuple(
            Standing(
                doctrine=name,
                rank=1 + sum(o.value > victories[name].value + 1e-9 for o in victories.values()),
                tier=tiers[name],
                score=overall[name],
                wins=victories[name],
                rating=round(float(ratings[names.index(name)]) * _ELO, 1),
                nash=mix[names.index(name)],
                beats=tuple(other for other in ranked if wins.has_edge(name, other)),
            )
            for name in ranked
        ),
        scores={a: {b: scores[a][b] for b in ranked} for a in ranked},
        first_side=mean_score(evenly([halves for *_, halves in games])),
        cycles=cycles_in(wins, ranked),
    )


def _tiers(wins: nx.DiGraph[str]) -> dict[str, int]:
    """Doctrines in a cycle share a tier, and each lies below everything else that beats it."""
    groups = nx.condensation(wins)
    return {
        name: tier
        for tier, generation in enumerate(nx.topological_generations(groups), start=1)
        for group in generation
        for name in groups.nodes[group]["members"]
    }
