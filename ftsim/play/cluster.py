"""Playing on a Dask cluster, and noticing when it cannot go on."""

import gc
import logging
import pickle
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from importlib.util import find_spec
from typing import Any

from attrs import frozen
lazy from distributed import Client, KilledWorker

from ftsim.doctrine.loader.running import load
from ftsim.engine.native.cache import BATTLE_CODE, code_in
from ftsim.engine.native.meaning import meaning_of
from ftsim.errors import DoctrineError, FtsimError, InputError
from ftsim.play.jobs import Job, Played, play_watched
from ftsim.play.processes import awaited, in_background
from ftsim.play.progress import Meter

_CONNECT_SECONDS = 5
_WORKER_SECONDS = 10
"""Long enough for Dask to start a worker again."""
_SILENCE_SECONDS = 20
_IMPORT_SECONDS = 60
"""For a worker to import ftsim and give its version."""
_ROLL_CALL_SECONDS = 1.0
_REPEAT = "Repeat the command: rows that were stored are kept."


class WorkersLostError(FtsimError):
    """Workers died, which a doctrine may have caused."""


@frozen
class _Errand:
    """A call that is made as it is unpickled.

    Sent as bytes, it reaches a worker whose ftsim is missing or different, and fails there as a
    task. The scheduler needs no ftsim at all.
    """

    function: Callable[..., Any]
    arguments: tuple[Any, ...] = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return self.function, self.arguments


def _version() -> str:
    return meaning_of(*code_in(*BATTLE_CODE, "play"))


def _play_sent(version: str, sent: bytes) -> Played:
    if version != _version():
        raise ImportError("this is another version of ftsim")
    job: Job = pickle.loads(sent)
    for found in job.match.pilots:
        tries = (load(found.source, afresh) for afresh in (False, True))
        if not any(loaded.fingerprint == found.source.fingerprint for loaded in tries):
            raise DoctrineError(
                f'Doctrine "{found.name}" has other values on a Dask worker than here. Only its '
                "own .py files travel with it, so give every worker the same copy of any other "
                "file or library that it reads, and keep the clock and chance out of its constants."
            )
    return play_watched(job)


class Cluster:
    def __init__(self, client: Any, address: str, meter: Meter) -> None:
        self._client, self._address, self._meter = client, address, meter
        self._executor = client.get_executor(pure=False)
        self._workers: dict[str, int] = {}
        """The threads of each, by its address."""
        self._called = self._manned = time.monotonic()

    @property
    def threads(self) -> int:
        return sum(self._workers.values())

    def await_workers(self) -> None:
        """Wait for a worker, and refuse a cluster that has a wrong one."""
        while not self._call_the_roll():
            if time.monotonic() - self._manned > _WORKER_SECONDS:
                raise InputError(
                    f"--scheduler: {self._address} has no workers. On each machine, run: "
                    f"dask worker {self._address} --nworkers auto --nthreads 1"
                )
            self._meter.say(f"Waiting for a worker to join {self._address}.")
            time.sleep(0.2)
        self._refuse_strangers()

    def submit(self, job: Job) -> Future[Played]:
        errand = pickle.dumps(_Errand(_play_sent, (_version(), pickle.dumps(job))))
        with self._needing_the_scheduler():
            future: Future[Played] = self._executor.submit(pickle.loads, errand)
        return future

    def result(self, future: Future[Played]) -> Played:

        self._keep_watch()
        try:
            return awaited(future, self._keep_watch)
        except FtsimError:
            raise
        except KilledWorker:
            raise WorkersLostError("Dask workers keep dying, perhaps for lack of memory.") from None
        except CancelledError:
            raise self._scheduler_lost() from None
        except Exception as error:
            self._refuse_strangers()
            raise FtsimError(
                f"A Dask worker failed with {type(error).__name__}: {error}. See its log. {_REPEAT}"
            ) from None

    def _keep_watch(self) -> None:
        if time.monotonic() - self._called < _ROLL_CALL_SECONDS:
            return
        if not self._call_the_roll() and time.monotonic() - self._manned > _WORKER_SECONDS:
            raise WorkersLostError(f"Every worker of {self._address} has gone. Start them again.")

    def _call_the_roll(self) -> bool:
        """Whether there are any workers."""
        with self._needing_the_scheduler():
            present = self._client.nthreads(callback_timeout=_SILENCE_SECONDS)
        for worker in sorted(self._workers.keys() - present.keys()):
            self._meter.say(f"The Dask worker {worker} has gone. Its battles go to any others.")
        self._called = time.monotonic()
        if present or self._workers:
            self._manned = self._called
        self._workers = present
        return bool(present)

    def _refuse_strangers(self) -> None:
        errand = pickle.dumps(_Errand(_version))
        asked = in_background(lambda: self._client.run(pickle.loads, errand, on_error="return"))
        if not wait([asked], _IMPORT_SECONDS).done:
            raise FtsimError(
                f"A worker of {self._address} is not answering. Start it again. {_REPEAT}"
            )
        with self._needing_the_scheduler():
            versions = asked.result()
        # A worker that cannot be reached has gone, and is given nothing more.
        strangers = [
            worker
            for worker, version in sorted(versions.items())
            if version != _version() and not isinstance(version, OSError)
        ]
        if strangers:
            raise InputError(
                f"--scheduler: this version of ftsim is not installed at {', '.join(strangers)}. "
                f"Install it there and start `dask worker` again, or stop that worker. {_REPEAT}"
            )

    @contextmanager
    def _needing_the_scheduler(self) -> Iterator[None]:
        try:
            yield
        except Exception:  # Dask fails in many ways while it tries to connect again
            raise self._scheduler_lost() from None

    def _scheduler_lost(self) -> FtsimError:
        return FtsimError(
            f"The Dask scheduler at {self._address} has stopped answering. Start it and its "
            f"workers again. {_REPEAT}"
        )


@contextmanager
def connect(address: str, meter: Meter) -> Iterator[Cluster]:
    # Dask deadlocks if a client that failed to connect is collected while another is starting.
    gc.collect()
    if not find_spec("distributed"):
        raise InputError(
            '--scheduler: needs Dask. In ftsim\'s folder, run: pip install ".[cluster]"'
        )
    with ExitStack() as exits:
        # Dask would log a traceback for each failure that is put in plain words here.
        for log in map(logging.getLogger, ("distributed", "distributed.client")):
            exits.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL + 1)
        start = partial(Client, address, timeout=_CONNECT_SECONDS, set_as_default=False)
        try:
            # Dask waits for ever on a port that takes the call and says nothing.
            client = in_background(start).result(2 * _CONNECT_SECONDS)
        except Exception as error:  # something else may be listening there
            raise InputError(
                f"--scheduler: cannot reach {address}: {str(error) or 'no answer'}. Give the "
                "address that `dask scheduler` prints, such as tcp://10.0.0.5:8786."
            ) from None
        exits.callback(_close, client)
        cluster = Cluster(client, address, meter)
        cluster.await_workers()
        yield cluster


def _close(client: Any) -> None:
    with suppress(OSError, CancelledError):  # the scheduler may be gone
        client.close(timeout=2)
