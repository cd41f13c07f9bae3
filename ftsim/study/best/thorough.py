"""--thorough: tuning each side against the other's mix, until neither gains."""

import numpy as np

from ftsim.study.best.bench import Bench, Pair, paired, thrift
from ftsim.study.best.trial import FINAL, challenged, final, library_ways
from ftsim.study.best.tuning import POPULATION, Tuner, tune_together
from ftsim.study.best.ways import alone

_ROUNDS = ((0.25, 0.14), (0.2, 0.11), (0.16, 0.09))
"""How far each looks in its first generation, and in its last."""
_GENERATIONS, _EACH, _FINAL = 8, 48, 400
_MOST_KEPT, _MOST_SPARE, _HEAD_START = 3, 2.0, 0.01
BATTLES = len(_ROUNDS) * 2 * (_GENERATIONS * POPULATION * _EACH + 4 * _FINAL)
"""About the most that it plays, for nine ships."""


def tune_in_turn(bench: Bench, pair: Pair) -> Pair:
    """Each round adds each side's best answer to the ways that it mixes (a double oracle)."""
    fields = [[alone(way)[0] for way in pick] for pick in pair]
    sides = bench.sides[:1] if bench.are_twins else bench.sides
    tuners = {side: Tuner(bench, side, fields[side]) for side in sides}
    battles = round(_EACH * min(_MOST_SPARE, max(1.0, thrift(bench.match))))
    for done, (first, last) in enumerate(_ROUNDS):
        has_gained, steps = False, np.geomspace(first, last, _GENERATIONS).tolist()
        for side, tuner in tuners.items():
            tune_together(bench, paired(side, tuner, None), pair, steps, battles)
            flown = [alone(way)[0] for way in pair[side]]
            fields[side] = list(dict.fromkeys([tuner.way, *flown, *fields[side]]))[:_MOST_KEPT]
            fields = [fields[0]] * 2 if bench.are_twins else fields
            pair = final(bench, fields, _FINAL, _HEAD_START)
            has_gained |= any(alone(way) == alone(tuner.way) for way in pair[side])
        # One round can pass in crossing a valley.
        if done and not has_gained:
            break
    return challenged(bench, fields, pair, library_ways(bench), _FINAL / FINAL)
