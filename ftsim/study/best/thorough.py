"""--thorough: tuning each side against the other's mix, until neither gains."""

import numpy as np
from attrs import frozen

from ftsim.play.match import Match
from ftsim.study.best.bench import Bench, Pair, paired, thrift
from ftsim.study.best.trial import FINAL, challenged, final, library_ways
from ftsim.study.best.tuning import POPULATION, Tuner, tune_together
from ftsim.study.best.ways import alone

_STEPS = ((0.25, 0.14), (0.2, 0.11), (0.16, 0.09))
"""By round, how far it looks in its first generation, and in its last."""
_MOST_KEPT, _MOST_SPARE, _HEAD_START = 3, 2.0, 0.01
_SMALL = 1.5
"""The thrift of a match of six ships."""


@frozen
class Effort:
    rounds: int
    generations: int
    each: int
    final: int
    """The battles of each candidate, and of each pair in a final."""

    @property
    def battles(self) -> int:
        """About the most that it plays, for nine ships."""
        return self.rounds * 2 * (self.generations * POPULATION * self.each + 4 * self.final)


THOROUGH, _CHASE = Effort(3, 8, 48, 400), Effort(2, 4, 16, 250)


def effort_for(match: Match) -> Effort | None:
    """A small chase gets a little unasked. It is quick, and a pure way is soon outguessed."""
    if match.request.thorough:
        return THOROUGH
    is_chase = any(force.side.goal.exit for force in match.setup.forces)
    return _CHASE if is_chase and thrift(match) >= _SMALL else None


def tune_in_turn(bench: Bench, pair: Pair, effort: Effort) -> Pair:
    """Each round adds each side's best answer to the ways that it mixes (a double oracle)."""
    fields = [[alone(way)[0] for way in pick] for pick in pair]
    tuners = {side: Tuner(bench, side, fields[side]) for side in bench.choosers}
    battles = round(effort.each * min(_MOST_SPARE, max(1.0, thrift(bench.match))))
    for done, (first, last) in enumerate(_STEPS[: effort.rounds]):
        has_gained, steps = False, np.geomspace(first, last, effort.generations).tolist()
        for side, tuner in tuners.items():
            tune_together(bench, paired(side, tuner, None), pair, steps, battles)
            flown = [alone(way)[0] for way in pair[side]]
            fields[side] = list(dict.fromkeys([tuner.way, *flown, *fields[side]]))[:_MOST_KEPT]
            fields = [fields[0]] * 2 if bench.are_twins else fields
            pair = final(bench, fields, effort.final, _HEAD_START)
            has_gained |= any(alone(way) == alone(tuner.way) for way in pair[side])
        # One round can pass in crossing a valley.
        if done and not has_gained:
            break
    return challenged(bench, fields, pair, library_ways(bench), effort.final / FINAL)
