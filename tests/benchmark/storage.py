"""What storing every battle's row costs, by the wall clock, and the peak memory of a command."""

from statistics import median

import ftsim
from tests.benchmark.processes import empty_folder, peak_megabytes, seconds_to
from tests.benchmark.timing import HEADINGS as HEADINGS
from tests.benchmark.timing import LINE_FILE

COURIER_FILE = LINE_FILE.with_name("courier-pass.toml")
ROWS = 10_000_000


def share_of_run(scenario, n):
    """The median of five pairs."""

    def pair(n):
        stored = seconds_to(ftsim.tournament, scenario, n=n, out="timed", overwrite=True)
        return seconds_to(ftsim.run, scenario, n=n) / stored

    pair(10)
    return median(pair(n) for _ in range(5))


def measure():
    with empty_folder():
        for scenario, n, target in ((LINE_FILE, 100_000, "80% or more"), (COURIER_FILE, 10**6, "")):
            share = share_of_run(scenario, n)
            yield f"`tournament` against `run`, {scenario.stem}", f"{share:.0%}", target
        for title, words in (
            ("Storing", ("tournament", COURIER_FILE, "-n", ROWS, "--out", "rows")),
            ("Reporting", ("report", "rows")),
            ("A spreadsheet of", ("report", "rows", "--csv", "rows.csv")),
        ):
            yield f"{title} {ROWS:,} rows", f"{peak_megabytes(*words):.0f} MB", "under 1,000 MB"
        for n in (5_000, 500_000):
            peak = peak_megabytes("run", LINE_FILE, "-n", n)
            yield f"`run` of line-6v6, {n:,} battles", f"{peak:.0f} MB", "under 500 MB, and flat"
