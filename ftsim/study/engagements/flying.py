"""How to fly a fleet in the standard engagements: as much of `best`'s trial as can be afforded."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from attrs import evolve

from ftsim.doctrine.loader.variants import Way
from ftsim.model.reading.place import Place
from ftsim.model.reading.schema import structure, unstructure
from ftsim.study.best.bench import SEED
from ftsim.study.best.ways import Pick, alone, ordinary_ways, ways_for
from ftsim.study.engagements.fleets import Fleet
from ftsim.study.engagements.ground import Bout, Ground, opening_odds

_ROUNDS = ((3, 6, 6), (8, 8, 1))
"""Each: the bouts of every way left, the battles of a bout, and the ways that go on."""
_HEAD_START = 0.02
"""In merit, for plain `admiral`, which is the likeliest to be sound."""


def ways_of(ground: Ground, bout: Bout, side: int = 0, ordinary: bool = False) -> list[Way]:
    setup = ground.draft(bout).setup
    return (ordinary_ways if ordinary else ways_for)(setup, setup.forces[side])


def best_flying(ground: Ground, bouts: Sequence[Bout]) -> Pick:
    """One way for our side of all these, against plain `admiral`. Empty under a named doctrine."""
    if not ground.is_best:
        return ()

    def hold_trial() -> Any:
        ways = list(
            dict.fromkeys(way for b in bouts[: _ROUNDS[1][0]] for way in ways_of(ground, b))
        )
        plain, done = ways[0], 0
        merits: dict[Way, list[float]] = {way: [] for way in ways}
        for count, battles, going_on in _ROUNDS:
            tried = [
                evolve(bouts[at % len(bouts)], engagement=at, dice=at, picks=(alone(way), (plain,)))
                for way in ways
                for at in range(done, done + count)
            ]
            for bout, tally in zip(tried, ground.spar(tried, battles, SEED), strict=True):
                merits[bout.picks[0][0]].append(tally.merit(0))
            ways.sort(key=lambda way: -fmean(merits[way]) - _HEAD_START * (way is plain))
            ways, done = ways[:going_on], done + count
            ways += [plain] * (going_on > 1 and plain not in ways)
        return unstructure(ways[0])

    asked = ground.asked([[bout.ours.key, bout.theirs.key, bout.ratio] for bout in bouts])
    return alone(structure(ground.sampler.picker.remembered(asked, hold_trial), Way, Place("best")))


def flown_against(
    ground: Ground, fleets: Sequence[Fleet], field: Sequence[Fleet]
) -> dict[Fleet, Pick]:
    """Each fleet's way, at equal points."""
    picks = {}
    with ground.sampler.workers.meter.stage("Finding the best flying", 900 * len(fleets)):
        for fleet in fleets:
            ratios = (opening_odds(fleet, other) for other in field)
            bouts = [Bout(fleet, *each, 0, 0) for each in zip(field, ratios, strict=True)]
            picks[fleet] = best_flying(ground, bouts)
    return picks


def in_words(ground: Ground, pick: Pick) -> str:
    return pick[0].about if pick else f"as {ground.brief.flying.name}"


def caveat(ground: Ground) -> str:
    """For the end of a verdict."""
    if ground.is_best:
        return ""
    name = ground.brief.flying.name
    return f" That is for ships flown by {name}. For best play, give --doctrine best."
