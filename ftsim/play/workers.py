"""Sharing battles out between threads, processes or a Dask cluster."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack
from typing import Any, NoReturn, Self

from attrs import evolve
lazy import loky

from ftsim.doctrine.loader.running import load
from ftsim.errors import FtsimError, InputError
from ftsim.play.compiling import compile_for
from ftsim.play.jobs import Job, Played, play, play_watched
from ftsim.play.match import Match
from ftsim.play.processes import awaited, process_options
from ftsim.play.progress import Meter
lazy from ftsim.play.cluster import Cluster, WorkersLostError, connect
lazy from ftsim.play.crashes import raise_any_crash

MOST_WORKERS = 256
_JOB_SECONDS = 0.25
"""Long enough to make handing out a job cheap, and short enough for Ctrl-C and the bar."""
_MOST_IN_A_JOB = 100_000
_MOST_THREADS = 3
"""Beyond this many, threads queue for the interpreter between phases."""
_PROCESSES_AFTER = 1.0
"""Seconds of play after which processes are worth starting for built-in doctrines."""


class Workers:
    """Use in a `with` block. `jobs` is the number of cores: all by default.

    Built-in doctrines start on threads, which cost nothing to start. A user's doctrine might hang,
    so it always runs in a process that can be killed, unless `jobs` is 0, which suits a debugger.
    """

    def __init__(
        self, jobs: int | None = None, scheduler: str | None = None, progress: bool = True
    ) -> None:
        if jobs is not None and not (isinstance(jobs, int) and 0 <= jobs <= MOST_WORKERS):
            raise InputError(f"--jobs: must be a whole number from 0 to {MOST_WORKERS}.")
        if scheduler and jobs is not None:
            raise InputError("--jobs: a cluster uses all its workers. Leave it out.")
        self.meter = Meter(progress)
        self._jobs = jobs
        self._count = min(os.process_cpu_count() or 1, _MOST_THREADS) if jobs is None else jobs
        """Those in use, which are threads until `_all_cores` is asked."""
        self._scheduler = scheduler
        self._exits = ExitStack()
        self._cluster: Cluster | None = None
        self._threads = ThreadPoolExecutor(max(1, min(self._count, _MOST_THREADS)))
        self._processes: Any = None
        self._starting: list[Future[Played]] = []
        self._seconds: dict[tuple[Any, ...], float] = {}
        """For one battle, by the match's likeness."""
        self._played = 0.0

    def __enter__(self) -> Self:
        if self._scheduler:
            self._cluster = self._exits.enter_context(connect(self._scheduler, self.meter))
            self._count = self._cluster.threads
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self.meter.close()
        self._threads.shutdown(wait=False, cancel_futures=True)
        if failure and self._processes:
            self._processes.shutdown(wait=True, kill_workers=True)
        self._exits.close()

    def play(self, jobs: Iterable[Job]) -> Iterator[tuple[int, Played]]:
        """Each job's battles in order, a piece at a time, with the job's place among `jobs`.

        Taking the pieces in order makes the first fault the same one at any number of workers.
        """
        wanted = list(jobs)
        self.meter.expect(sum(job.count for job in wanted))
        under_way: deque[tuple[int, Job, Future[Played]]] = deque()
        try:
            for at, piece in self._pieces(wanted):
                under_way.append((at, piece, self._submit(piece)))
                if len(under_way) > 2 * self._count:
                    yield self._collect(*under_way[0])
                    under_way.popleft()
            while under_way:
                yield self._collect(*under_way[0])
                under_way.popleft()
        except (BrokenExecutor, WorkersLostError) as loss:
            lost = [piece for _, piece, future in under_way if not _has_succeeded(future)]
            self._explain(loss, lost, play_watched)

    def call[T](self, task: Callable[[Job], T], job: Job) -> T:
        """Do one task with a job, on this machine, where a doctrine that hangs can be stopped."""
        self._prepare_for(job)
        if job.match.is_trusted or self._is_debugging(job):
            return task(job)
        if self._count == 0:
            return awaited(self._threads.submit(task, job))
        try:
            return awaited(self._pool().submit(task, job))
        except BrokenExecutor as loss:
            self._explain(loss, [job], task)

    def _explain(self, loss: Exception, lost: list[Job], task: Callable[[Job], Any]) -> NoReturn:
        suspects = [job for job in lost if not job.match.is_trusted]
        if suspects:
            self.meter.say("A worker has died. Playing its battles again, to find out why.")
            raise_any_crash(suspects, task)
        what = "A worker was killed, perhaps for lack of memory."
        if isinstance(loss, WorkersLostError):
            what = str(loss)
        found = (found for job in suspects for found in job.match.pilots)
        if names := sorted({f'"{each.name}"' for each in found if not each.source.is_built_in}):
            what += f" No crash was found on playing {' and '.join(names)} again on this machine."
        raise FtsimError(f"{what} Repeat the command: rows that were stored are kept.") from None

    def _pieces(self, jobs: list[Job]) -> Iterator[tuple[int, Job]]:
        left = sum(job.count for job in jobs)
        for at, job in enumerate(jobs):
            first, end = job.first, job.first + job.count
            while first < end:
                seconds = self._seconds.get(_likeness(job.match)) or _guess(job.match)
                # Pieces shrink towards the end, so that the workers finish together.
                share = max(left / max(1, self._count), _JOB_SECONDS / seconds / 8)
                count = min(
                    end - first, _MOST_IN_A_JOB, 1 + int(min(_JOB_SECONDS / seconds, share))
                )
                yield at, evolve(job, first=first, count=count)
                first, left = first + count, left - count

    def _submit(self, job: Job) -> Future[Played]:
        if self._cluster:
            return self._cluster.submit(job)
        self._prepare_for(job)
        if self._is_debugging(job):
            done: Future[Played] = Future()
            done.set_result(play(job))
            return done
        if self._count == 0 or (job.match.is_trusted and not self._are_processes_ready(job)):
            return self._threads.submit(play, job)
        return self._pool().submit(play if job.match.is_trusted else play_watched, job)

    def _prepare_for(self, job: Job) -> None:
        if self._count and not (job.match.is_trusted or self._processes):
            self._pool().submit(int)  # so that they start while this process loads the engine
        compile_for(job, self.meter, self._all_cores)

    def _is_debugging(self, job: Job) -> bool:
        """Only plain Python gets the main thread, where compiled code would be deaf to Ctrl-C."""
        return self._count == 0 and any(load(found.source).is_plain for found in job.match.pilots)

    def _all_cores(self) -> int:
        """A short run does without it, since loky takes a while to import."""
        if self._jobs is None:
            self._count = self._jobs = loky.cpu_count()
        return self._jobs

    def _pool(self) -> Executor:
        if not self._processes:
            self._processes = loky.get_reusable_executor(self._all_cores(), **process_options())
        pool: Executor = self._processes
        return pool

    def _are_processes_ready(self, job: Job) -> bool:
        """Threads play on while the processes load the engine."""
        is_long = self._played > _PROCESSES_AFTER
        if is_long and not self._starting and self._all_cores() > _MOST_THREADS:
            empty = evolve(job, count=0)
            self._starting = [self._pool().submit(play, empty) for _ in range(self._count)]
        return bool(self._starting) and all(future.done() for future in self._starting)

    def _collect(self, at: int, job: Job, future: Future[Played]) -> tuple[int, Played]:
        played = self._cluster.result(future) if self._cluster else awaited(future)
        self._seconds[_likeness(job.match)] = max(1e-9, played.seconds / job.count)
        self._played += played.seconds
        self.meter.advance(job.count)
        return at, played


def _has_succeeded(future: Future[Played]) -> bool:
    return future.done() and not future.cancelled() and future.exception() is None


def _likeness(match: Match) -> tuple[Any, ...]:
    """Matches that are alike in this take about as long a battle."""
    forces = match.setup.forces
    return (
        *(pilot.name for pilot in match.pilots),
        *(len(force.ships) for force in forces),
        match.setup.scenario.turns,
    )


def _guess(match: Match) -> float:
    """Seconds for one battle, on the slow side, until one has been timed."""
    ships = sum(len(force.ships) + len(force.fighters) for force in match.setup.forces)
    return ships * (12 + ships) * (2e-6 if match.is_trusted else 1e-4)
