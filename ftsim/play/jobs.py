"""One job: a stretch of consecutive battles of one match, played wherever it lands."""

import sys
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import redirect_stdout
from typing import Any

from attrs import frozen

from ftsim.engine.arena import Arena
from ftsim.engine.native.compiler import is_compiling
from ftsim.engine.results.columns import Integers
from ftsim.engine.results.tallies import Tallies
from ftsim.play.faults import blame, blaming
from ftsim.play.match import Match
from ftsim.play.processes import in_background

HANG_SECONDS = 10.0
"""The longest that a doctrine may take over one decision."""
_MOST_ARENAS = 4

_mine = threading.local()
_building = threading.Lock()


@frozen
class Job:
    match: Match
    seed: int
    first: int
    count: int
    batch_size: int = 0
    explain: bool = True
    """Whether to read out the tallies."""
    survey: bool = False
    """Whether to keep those that slow a battle down as well."""


@frozen(eq=False)
class Played:
    rows: Integers
    """A row for each battle."""
    tallies: Tallies
    seconds: float


def arena_for(job: Job) -> Arena:
    """Each thread keeps the arenas of its last few matches."""
    arenas: dict[Any, Arena] = vars(_mine).setdefault("arenas", {})
    match = job.match
    key = (match.key, match.plain, job.batch_size, job.survey)
    if key not in arenas:
        if len(arenas) >= _MOST_ARENAS:
            del arenas[next(iter(arenas))]
        with _building:
            arenas[key] = Arena(match.setup, match.commission, job.batch_size, surveying=job.survey)
    return arenas[key]


def play(job: Job) -> Played:
    return _play(job, arena_for(job))


def _play(job: Job, arena: Arena) -> Played:
    started = time.perf_counter()
    with blaming(job.match, arena, job.seed):
        rows = arena.play(job.seed, job.first, job.count)
    seconds = time.perf_counter() - started
    tallies = arena.tallies() if job.explain else Counter()
    return Played(rows, tallies, seconds)


def play_watched(job: Job) -> Played:
    """For a worker process, which its caller kills if this reports a doctrine that hangs."""
    arena = arena_for(job)
    with redirect_stdout(sys.stderr):  # what a doctrine prints must not spoil --json
        return watched(job, arena, lambda: _play(job, arena))


def watched[T](job: Job, arena: Arena, task: Callable[[], T]) -> T:
    """The task's result, or a DoctrineError if a doctrine in the arena stops answering."""
    result = in_background(task)
    question, since = None, time.monotonic()
    while not wait([result], timeout=0.25).done:
        battle = next((battle for battle in arena.battles if battle.asking), None)
        now_asking = battle and (battle.number, battle.turn, battle.hook, battle.subject)
        if battle is None or now_asking != question or is_compiling():
            question, since = now_asking, time.monotonic()
        elif time.monotonic() - since > HANG_SECONDS:
            vars(_mine).clear()
            what = f"gave no answer in {HANG_SECONDS:g} seconds. Look for a loop that never ends."
            raise blame(job.match, arena, battle, job.seed, what)
    return result.result()
