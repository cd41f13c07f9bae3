"""`ftsim.run` on line-6v6, two jobs against one, by the wall clock: the median of five pairs."""

from statistics import median

import ftsim
from tests.benchmark.processes import seconds_to
from tests.benchmark.timing import HEADINGS as HEADINGS
from tests.benchmark.timing import LINE_FILE

BATTLES = 150_000


def seconds(jobs, battles=BATTLES):
    return seconds_to(ftsim.run, LINE_FILE, n=battles, jobs=jobs)


def measure():
    seconds(2, 1000)
    gain = median(seconds(1) / seconds(2) for _ in range(5))
    yield f"Two cores against one, {BATTLES:,} battles", f"{gain:.2f} times", "1.7 or more"
