"""One job: a stretch of consecutive battles of one match, played wherever it lands."""

import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import wait
from contextlib import contextmanager, redirect_stdout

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
_MOST_IDLE = 8

_idle: list[tuple[Hashable, Arena]] = []
"""The last used comes first."""
_lending, _building = threading.Lock(), threading.Lock()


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


@contextmanager
def arena_for(job: Job) -> Iterator[Arena]:
    """One that no other thread has. It is kept for the next job, unless this one goes wrong."""
    match = job.match
    key = (match.key, match.plain, job.batch_size, job.survey)
    with _lending:
        at = next((at for at, (its, _) in enumerate(_idle) if its == key), None)
        arena = None if at is None else _idle.pop(at)[1]
    if arena is None:
        with _building:
            arena = Arena(match.setup, match.commission, job.batch_size, surveying=job.survey)
    yield arena
    with _lending:
        _idle[:] = [(key, arena), *_idle[: _MOST_IDLE - 1]]


def play(job: Job) -> Played:
    with arena_for(job) as arena:
        return _play(job, arena)


def _play(job: Job, arena: Arena) -> Played:
    started = time.perf_counter()
    with blaming(job.match, arena, job.seed):
        rows = arena.play(job.seed, job.first, job.count)
    seconds = time.perf_counter() - started
    tallies = arena.tallies() if job.explain else Counter()
    return Played(rows, tallies, seconds)


def play_watched(job: Job) -> Played:
    """For a worker process, which its caller kills if this reports a doctrine that hangs."""
    # What a doctrine prints must not spoil --json.
    with arena_for(job) as arena, redirect_stdout(sys.stderr):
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
            what = f"gave no answer in {HANG_SECONDS:g} seconds. Look for a loop that never ends."
            raise blame(job.match, arena, battle, job.seed, what)
    return result.result()
