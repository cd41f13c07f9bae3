"""The trial: knock-outs that drop poor ways early, and then a final between each side's best."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from attrs import evolve

from ftsim.doctrine.loader.variants import Way
from ftsim.study.best.bench import Bench, Pair
from ftsim.study.best.ways import Pick, agree, alone, blend, ways_for
from ftsim.study.stats.nash import nash_mix

type Fields = list[list[Way]]
"""By side, the ways still in the running, best first. Empty for a side with a named doctrine."""

BATTLES = 6500
"""About how many a trial plays."""
_HEATS = ((20, 12), (60, 5))
_SEMI_FINALS = ((64, 5), (140, 3))
"""Each round: the battles that every way left has had by its end, and the ways that go on."""
_FINAL = 180
_MOST_BLENDS = 4
_LEAST_WEIGHT = 0.15


def _battles(bench: Bench, battles: int) -> int:
    """With only one side to pick for, it has the other's share too."""
    return battles * (3 - len(bench.sides))


def _choosers(bench: Bench) -> list[int]:
    return bench.sides[:1] if bench.are_twins else bench.sides


def knock_out(
    bench: Bench, fields: Fields, against: Pair, rounds: Sequence[tuple[int, int]]
) -> Fields:
    """Each side's ways against the other's pick in `against`."""
    left = list(fields)
    for battles, going_on in rounds:
        for side in _choosers(bench):
            picks = list(map(alone, left[side]))
            merits = bench.merits(side, picks, against[1 - side], _battles(bench, battles))
            ranked = sorted(range(len(picks)), key=lambda at: -merits[at])
            left[side] = [left[side][at] for at in ranked[:going_on]]
    return [left[0]] * 2 if bench.are_twins else left


def final(bench: Bench, fields: Fields, battles: int = _FINAL) -> Pair:
    """Every way left against every other. Each side takes the pick or mix that is safest."""
    ours, theirs = ([*map(alone, field)] or [()] for field in fields)
    pairs = [[(first, second) for second in theirs] for first in ours]
    bench.play((pair for row in pairs for pair in row), _battles(bench, battles))
    first, second = (
        np.array([[bench.merit(pair, side) for pair in row] for row in pairs]) for side in (0, 1)
    )
    if bench.are_twins:
        pick = _safest(fields[0], (first + second.T) / 2)
        return pick, pick
    return _safest(fields[0], first), _safest(fields[1], second.T)


def _safest(ways: Sequence[Way], merits: np.ndarray) -> Pick:
    if not ways:
        return ()
    shares = [share * (share >= _LEAST_WEIGHT) for share in nash_mix(merits)[0]]
    ranked = sorted(filter(shares.__getitem__, range(len(ways))), key=lambda at: -shares[at])
    weights = [round(shares[at] / sum(shares), 2) for at in ranked[1:]]
    weights.insert(0, round(1 - sum(weights), 2))
    return tuple(evolve(ways[at], weight=w) for at, w in zip(ranked, weights, strict=True))


def _leaders(fields: Fields) -> Pair:
    first, second = (alone(field[0]) if field else () for field in fields)
    return first, second


def _with_blends(bench: Bench, ranked: list[Way], plain: Way) -> list[Way]:
    """Two or three temperaments that each do well often do better together."""
    own = [way for way in ranked if way.doctrine == plain.doctrine and way != plain]
    defaults = {name: each.default for name, each in bench.library.parameters(plain).items()}
    groups = [*combinations(own[:3], 2), own[:3], *combinations(own, 2)]
    blends = dict.fromkeys(blend(g) for g in groups if g[1:] and agree(g, defaults))
    return [*ranked, *list(blends)[:_MOST_BLENDS]]


def hold_trial(bench: Bench) -> Pair:
    setup = bench.match.setup
    entrants = [
        ways_for(setup, force) if side in bench.sides else []
        for side, force in enumerate(setup.forces)
    ]
    fields = knock_out(bench, entrants, _leaders(entrants), _HEATS)
    blended = [
        _with_blends(bench, field, own[0]) if own else []
        for field, own in zip(fields, entrants, strict=True)
    ]
    return final(bench, knock_out(bench, blended, _leaders(fields), _SEMI_FINALS))


def look_again(bench: Bench, picked: Sequence[Pair]) -> Pair:
    """A match's pick from all the ways in these pairs, the first of which is its nearest guide."""
    fields = [
        list(dict.fromkeys(alone(way)[0] for pair in picked for way in pair[side]))
        for side in (0, 1)
    ]
    if all(len(field) == len(pick) for field, pick in zip(fields, picked[0], strict=True)):
        return picked[0]
    return final(bench, knock_out(bench, fields, picked[0], _SEMI_FINALS[1:]))
