"""Who clearly beats whom, and the wins that go round in a circle."""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations, islice
from statistics import NormalDist

import networkx as nx

from ftsim.study.stats.intervals import Halves, mean_and_error

_FALSE_WINS = 0.05
"""The chance that the graph holds any win that is only luck."""
_MOST_CYCLES = 10


def evenly(samples: Sequence[Halves]) -> list[tuple[Halves, float]]:
    return [(halves, 1 / len(samples)) for halves in samples]


def clear_wins(
    names: list[str], met: Mapping[tuple[str, str], Sequence[Halves]]
) -> nx.DiGraph[str]:
    """An arrow from each winner to its loser, by Holm's method for many comparisons."""
    tests = []
    for a, b in filter(met.__contains__, combinations(names, 2)):
        mean, error = mean_and_error(evenly(met[a, b]))
        # A handful of battles can all go one way, so the spread is taken about a half.
        error = math.hypot(error, (mean - 0.5) / math.sqrt(min(map(len, met[a, b]))))
        chance = 2 * NormalDist().cdf(-abs(mean - 0.5) / error)
        tests.append((chance, (a, b) if mean > 0.5 else (b, a)))
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from(names)
    for passed, (chance, edge) in enumerate(sorted(tests)):
        if chance > _FALSE_WINS / (len(tests) - passed):
            break
        graph.add_edge(*edge)
    return graph


def cycles_in(wins: nx.DiGraph[str], ranked: list[str]) -> tuple[tuple[str, ...], ...]:
    """The shortest that there are, each from its best-ranked entrant."""
    if nx.is_directed_acyclic_graph(wins):
        return ()
    numbered = nx.relabel_nodes(wins, ranked.index)
    for length in range(3, len(ranked) + 1):
        if found := list(islice(nx.simple_cycles(numbered, length_bound=length), 10_000)):
            break
    turned = sorted(c[c.index(min(c)) :] + c[: c.index(min(c))] for c in found)
    return tuple(tuple(ranked[at] for at in cycle) for cycle in turned[:_MOST_CYCLES])
