"""--thorough: tuning each side against the other's mix, until neither gains."""

from collections.abc import Iterator, Sequence
from itertools import count

from attrs import evolve

from ftsim.doctrine.loader.variants import Way
from ftsim.study.best.bench import SEED, Bench, Pair
from ftsim.study.best.trial import final
from ftsim.study.best.ways import alone, ways_for, worth_tuning
from ftsim.study.stats.search import Values, search

_ROUNDS, _GENERATIONS, _POPULATION, _EACH = 3, 8, 32, 48
_FIRST_STEP = 0.2
_CHECK, _FINAL = 800, 600
_GAIN = 0.015
"""In merit. Less than this is no gain."""
_MOST_KEPT = 4
BATTLES = _ROUNDS * (2 * (_GENERATIONS * _POPULATION * _EACH + 3 * _CHECK) + 6 * _FINAL)
"""About the most that it plays."""
_TUNED = ", tuned"


def _tuned(bench: Bench, side: int, pair: Pair, dice: Iterator[int]) -> Way | None:
    """A better answer to the other side's mix than the side has, if one can be found."""
    setup, ours, theirs = bench.match.setup, pair[side], pair[1 - side]
    plain = ways_for(setup, setup.forces[side])[0]
    start = next((way for way in ours if way.doctrine == plain.doctrine), plain)
    declared = bench.library.parameters(plain)
    free = {name: declared[name] for name in worth_tuning(setup, setup.forces[side])}
    about = start.about.removesuffix(_TUNED) + _TUNED
    battles = _EACH * (3 - len(bench.sides))

    def way_of(values: Values) -> Way:
        return evolve(start, about=about, weight=1.0, parameters=frozendict(values))

    def judge(candidates: Sequence[Values]) -> list[float]:
        # New dice each generation, so that nothing can be fitted to one run of luck.
        picks = [alone(way_of(values)) for values in candidates]
        return bench.merits(side, picks, theirs, battles, next(dice))

    values = {name: each.default for name, each in free.items()} | dict(start.parameters)
    settled, *_ = search(
        free, values, judge, _GENERATIONS, SEED + next(dice), _POPULATION, _FIRST_STEP
    )
    new, old = bench.merits(side, [alone(way_of(settled)), ours], theirs, _CHECK)
    return way_of(settled) if new > old + _GAIN else None


def tune_in_turn(bench: Bench, pair: Pair) -> Pair:
    """Each round adds each side's best answer to the ways that it mixes (a double oracle)."""
    fields, dice = [[alone(way)[0] for way in pick] for pick in pair], count(10_000, 1000)
    for _ in range(_ROUNDS):
        has_gained = False
        for side in bench.sides[:1] if bench.are_twins else bench.sides:
            if way := _tuned(bench, side, pair, dice):
                flown = [alone(each)[0] for each in pair[side]]
                fields[side] = list(dict.fromkeys([way, *flown, *fields[side]]))[:_MOST_KEPT]
                fields = [fields[0]] * 2 if bench.are_twins else fields
                pair, has_gained = final(bench, fields, _FINAL), True
        if not has_gained:
            break
    return pair
