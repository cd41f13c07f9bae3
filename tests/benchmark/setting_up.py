"""Building an Arena from a match that has been read, by CPU time."""

import time
from random import Random
from statistics import median

from ftsim.engine.arena import Arena
from tests.benchmark.timing import HEADINGS as HEADINGS
from tests.engine import fleets
from tests.engine.battles import match_of

FLEETS = 30


def seconds_to_build(match):
    started = time.process_time()
    Arena(match.setup, match.commission)
    return time.process_time() - started


def six_a_side(rules, arms=(), changes=lambda _: {}):
    """The median over fleets that are each new, once other fleets have had their guns."""
    battles = [fleets.battle(Random(seed), rules, 6, arms) for seed in range(2 * FLEETS)]
    matches = [match_of(written, changes(at)) for at, written in enumerate(battles)]
    return median([*map(seconds_to_build, matches)][FLEETS:])


def for_each_design(count):
    matches = [match_of(fleets.all_different(Random(seed), count)) for seed in range(3)]
    return min(map(seconds_to_build, matches)) / count


def measure():
    for title, taken in (
        *((f"other fleets, {r}", six_a_side(r)) for r in ("ft2", "ft3-alt", "fleet-book")),
        ("other fleets and prices", six_a_side("ft2", (), lambda n: {"weapons.pdaf.points": n})),
    ):
        yield f"Six a side, {title}", f"{1000 * taken:.1f} ms", "5 ms or less"
    taken = six_a_side("ft3-alt", fleets.EVERYTHING)
    yield "Six a side, with fighters and missiles on every ship", f"{1000 * taken:.1f} ms", ""
    few = for_each_design(50)
    yield "Each of 50 designs under ft3-alt", f"{1000 * few:.2f} ms", ""
    for count in (200, 800):
        growth = for_each_design(count) / few
        yield f"Each of {count} designs, against each of 50", f"{growth:.1f} times", "1.3 or less"
