"""The trial: knock-outs that drop poor ways early, tuning, and challenges to the result."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from attrs import evolve

from ftsim.doctrine.loader.variants import Way
from ftsim.study.best.bench import Bench, Pair, thrift
from ftsim.study.best.tuning import Tuner, tune_together
from ftsim.study.best.ways import Pick, agree, alone, blend, ways_for
from ftsim.study.stats.nash import nash_mix

type Fields = list[list[Way]]
"""By side, the ways still in the running, best first. Empty for a side with a named doctrine."""

BATTLES = 8500
"""About how many a trial plays, for nine ships."""
_HEATS = ((16, 7), (44, 4))
_SEMI_FINALS, _CHALLENGES, _SECOND_LOOK = ((44, 3),), ((20, 4), (60, 2)), ((140, 3),)
"""Each round: the battles that every way left has had by its end, and the ways that go on."""
FINAL = 130
_HEAD_START = 0.01
"""In merit, for a tuned way. It is usually the better, and few battles can mislead."""
_STEPS, _EACH = (0.27, 0.24, 0.21, 0.18, 0.15), 15
"""For each generation of tuning, how far it looks. And the battles of each candidate."""
_MOST_SPARE, _LEAST_THRIFT = 3.5, 0.4
"""A small match has time for more tuning, and a large one for too little to be of use."""
_MOST_BLENDS, _MOST_CHALLENGES = 3, 3
_LEAST_WEIGHT = 0.15


def _battles(bench: Bench, battles: int) -> int:
    """With only one side to pick for, it has the other's share too."""
    return battles * (3 - len(bench.sides))


def knock_out(
    bench: Bench, fields: Fields, against: Pair, rounds: Sequence[tuple[int, int]]
) -> Fields:
    """Each side's ways against the other's pick in `against`."""
    left = list(fields)
    for battles, going_on in rounds:
        for side in bench.choosers:
            picks = list(map(alone, left[side]))
            merits = bench.merits(side, picks, against[1 - side], _battles(bench, battles))
            ranked = sorted(range(len(picks)), key=lambda at: -merits[at])
            left[side] = [left[side][at] for at in ranked[:going_on]]
    return [left[0]] * 2 if bench.are_twins else left


def final(bench: Bench, fields: Fields, battles: int, head_start: float = 0) -> Pair:
    """Every way left against every other. Each side takes the pick or mix that is safest.

    Each side's first way has the head start.
    """
    ours, theirs = ([*map(alone, field)] or [()] for field in fields)
    pairs = [[(first, second) for second in theirs] for first in ours]
    bench.play((pair for row in pairs for pair in row), _battles(bench, battles))
    first, second = (
        np.array([[bench.merit(pair, side) for pair in row] for row in pairs]) for side in (0, 1)
    )
    first[0] += head_start
    second[:, 0] += head_start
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
    own = [way for way in ranked if way != plain]
    defaults = {name: each.default for name, each in bench.library.parameters(plain).items()}
    groups = [*combinations(own[:3], 2), own[:3], *combinations(own, 2)]
    blends = dict.fromkeys(blend(g) for g in groups if g[1:] and agree(g, defaults))
    return [*ranked, *list(blends)[:_MOST_BLENDS]]


def _spare(bench: Bench) -> float:
    """How many times as much tuning there is time for as at six a side."""
    return min(_MOST_SPARE, max(1.0, 4.8 * thrift(bench.match) - 2.6))


def _tuned(bench: Bench, fields: Fields) -> Fields:
    """Each side's best temperament alone, once it is tuned."""
    if thrift(bench.match) < _LEAST_THRIFT:
        return [field[:1] for field in fields]
    tuners = [Tuner(bench, side, field) if field else None for side, field in enumerate(fields)]
    # Against an enemy that stays as it is, a closer fit is all gain.
    steps = _STEPS if all(tuners) else (0.3, *_STEPS, 0.13, 0.11)
    battles = _EACH * max(_spare(bench), 1 if all(tuners) else 2)
    tune_together(bench, tuners, _leaders(fields), steps, round(battles))
    tuned = [[tuner.way] if tuner else [] for tuner in tuners]
    return [tuned[0]] * 2 if bench.are_twins else tuned


def challenged(bench: Bench, fields: Fields, pair: Pair, challengers: Fields, care: float) -> Pair:
    """A way that does better than its side's pick joins the field, and both sides pick again.

    Tuning can fit a side so closely to one enemy that some plain doctrine then beats it.
    """
    fields, battles = [list(field) for field in fields], round(FINAL * care)
    rounds = [(round(count * care), going_on) for count, going_on in _CHALLENGES]
    for _ in range(_MOST_CHALLENGES):
        waiting = [[w for w in own if w not in fields[at]] for at, own in enumerate(challengers)]
        left, has_grown = knock_out(bench, waiting, pair, rounds), False
        for side in bench.choosers:
            picks = [pair[side], *map(alone, left[side])]
            own, *merits = bench.merits(side, picks, pair[1 - side], _battles(bench, battles))
            if merits and max(merits) > own + _HEAD_START:
                fields[side].append(left[side][merits.index(max(merits))])
                has_grown = True
        if not has_grown:
            break
        fields = [fields[0]] * 2 if bench.are_twins else fields
        pair = final(bench, fields, battles, _HEAD_START)
    return pair


def _entrants(bench: Bench) -> Fields:
    setup = bench.match.setup
    forces = enumerate(setup.forces)
    return [ways_for(setup, force) if side in bench.sides else [] for side, force in forces]


def library_ways(bench: Bench) -> Fields:
    """Plain `admiral`, and every way that is another doctrine's."""
    return [
        [way for way in own if way.doctrine != own[0].doctrine or way is own[0]]
        for own in _entrants(bench)
    ]


def hold_trial(bench: Bench) -> Pair:
    entrants = [[w for w in own if w.doctrine == own[0].doctrine] for own in _entrants(bench)]
    fields = knock_out(bench, entrants, _leaders(entrants), _HEATS)
    if _spare(bench) > 1.01:
        blended = [
            _with_blends(bench, field, own[0]) if own else []
            for field, own in zip(fields, entrants, strict=True)
        ]
        fields = knock_out(bench, blended, _leaders(fields), _SEMI_FINALS)
    tuned = _tuned(bench, fields)
    challengers = [
        list(dict.fromkeys([*field[:2], *own]))
        for field, own in zip(fields, library_ways(bench), strict=True)
    ]
    return challenged(bench, tuned, _leaders(tuned), challengers, _spare(bench) ** 0.5)


def look_again(bench: Bench, picked: Sequence[Pair]) -> Pair:
    """A match's pick from all the ways in these pairs, the first of which is its nearest guide."""
    fields = [
        list(dict.fromkeys(alone(way)[0] for pair in picked for way in pair[side]))
        for side in (0, 1)
    ]
    if all(len(field) == len(pick) for field, pick in zip(fields, picked[0], strict=True)):
        return picked[0]
    return final(bench, knock_out(bench, fields, picked[0], _SECOND_LOOK), FINAL)
