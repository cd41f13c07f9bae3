"""The wait before a first battle, by the wall clock."""

import os
import subprocess
import sys
import tempfile
import time

from ftsim.study.jobs import Job, play
from tests.benchmark.guns import gun_line
from tests.benchmark.timing import HEADINGS as HEADINGS
from tests.engine.battles import match_of


def seconds_to_run(scenario, cache):
    command = [sys.executable, "-m", "ftsim", "run", scenario, "-n", "1000", "--json"]
    started = time.perf_counter()
    subprocess.run(
        command, env=os.environ | {"FTSIM_CACHE": cache}, check=True, capture_output=True
    )
    return time.perf_counter() - started


def measure():
    with tempfile.TemporaryDirectory() as cache:
        for when, target in (("with nothing compiled", "60 s or less"), ("again", "2 s or less")):
            taken = seconds_to_run("carrier-strike", cache)
            yield f"`ftsim run carrier-strike -n 1000`, {when}", f"{taken:.1f} s", target
    play(Job(match_of(gun_line(6)), 1, 0, 1))
    largest = match_of(gun_line(500))
    started = time.perf_counter()
    play(Job(largest, 1, 0, 0))
    yield "Setting out 1,000 ships", f"{time.perf_counter() - started:.2f} s", ""
