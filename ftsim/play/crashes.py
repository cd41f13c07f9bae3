"""Finding the decision that killed a worker, which could leave no word of it.

A new process plays the lost battles, noting each decision in a file before it is made. If that
dies too, another plays the battle up to the decision, which then fails like any other.
"""

import itertools
import math
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from attrs import evolve
lazy import loky

from ftsim.doctrine.loader.linking import listeners
from ftsim.doctrine.loader.running import load
from ftsim.play.faults import CrashError
from ftsim.play.jobs import Job, arena_for, play_watched
from ftsim.play.processes import awaited, process_options

_SEARCH_SECONDS = 20.0
"""After this long no further battles are tried. A large cluster can lose hundreds of jobs."""
_SLICES = 200


def raise_any_crash(jobs: Sequence[Job], task: Callable[[Job], Any]) -> None:
    """Raises what `task` does for the first of these battles in which a doctrine is at fault."""
    slices = [each for job in jobs for each in _slices_of(job)]
    found = (found for job in jobs for found in job.match.pilots)
    if len(slices) > 1 and not any(load(each.source).is_plain for each in found):
        # Noting its decisions slows compiled code hundreds of times, so first narrow the search.
        at, _, _ = _trail_of(slices, is_noting=False)
        slices = slices[at : at + 1]
    at, battle, decision = _trail_of(slices, is_noting=True)
    if decision:
        job = evolve(slices[at], first=battle, count=1, batch_size=1)
        with suppress(BrokenExecutor):
            _in_a_new_process(_stop_short, task, job, decision)


def _slices_of(job: Job) -> Iterator[Job]:
    size, end = math.ceil(job.count / _SLICES), job.first + job.count
    for first in range(job.first, end, size):
        yield evolve(job, first=first, count=min(size, end - first), explain=False)


def _trail_of(jobs: Sequence[Job], is_noting: bool) -> list[int]:
    """The last job begun. If noting, also the battle, and which decision was under way or 0."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        trail = Path(folder, "trail")
        np.zeros(3, np.int64).tofile(trail)
        with suppress(BrokenExecutor):
            _in_a_new_process(_leave_a_trail, jobs, str(trail), is_noting)
        return list(map(int, np.fromfile(trail, np.int64)))


def _in_a_new_process(task: Callable[..., Any], *arguments: Any) -> None:
    pool = loky.ProcessPoolExecutor(1, **process_options())
    try:
        awaited(pool.submit(task, *arguments))
    finally:
        pool.shutdown(kill_workers=True)


def _leave_a_trail(jobs: Sequence[Job], file: str, is_noting: bool) -> None:
    trail = np.memmap(file, np.int64, "r+").data
    counts: Counter[tuple[int, int]] = Counter()

    @contextmanager
    def note() -> Iterator[None]:
        trail[1] = battle.number
        counts[trail[0], trail[1]] += 1
        trail[2] = counts[trail[0], trail[1]]
        yield
        trail[2] = 0

    listeners.extend([note] * is_noting)
    deadline, size = time.monotonic() + _SEARCH_SECONDS, int(is_noting)
    for at, job in enumerate(jobs):
        trail[0] = at
        with arena_for(evolve(job, batch_size=size)) as arena:
            battle = arena.battles[0]
        play_watched(evolve(job, batch_size=size))
        if time.monotonic() > deadline:
            return


def _stop_short(task: Callable[[Job], Any], job: Job, decision: int) -> None:
    counts = itertools.count(1)

    @contextmanager
    def stop() -> Iterator[None]:
        if next(counts) == decision:
            raise CrashError
        yield

    listeners.append(stop)
    task(job)
