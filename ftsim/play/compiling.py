"""Compiling before any worker starts, so that workers and other runs only have to load."""

from contextlib import ExitStack
from typing import Any

from attrs import define, evolve
from filelock import FileLock
from numba.core import event

from ftsim.doctrine.loader.linking import hooks_needed
from ftsim.doctrine.loader.running import load
from ftsim.engine.arena import needs_of
from ftsim.engine.native.cache import cache_folder, is_cache_kept
from ftsim.play.jobs import Job, play
from ftsim.play.progress import Meter

_KEPT = "Compiling. This can take a minute or two, and is kept for later runs."
_NOT_KEPT = (
    "Compiling. This can take a minute or two, and every run must do it, because the cache folder "
    "cannot be written. Set FTSIM_CACHE to a folder that can."
)
_compiled: set[tuple[Any, ...]] = set()


@define
class _TakingTurns(event.Listener):  # type: ignore[misc]
    """Runs that compile wait for each other. A run that only loads waits for none."""

    meter: Meter
    held: ExitStack
    lock: FileLock

    def on_start(self, _: object) -> None:
        if not self.lock.is_locked:
            self.meter.say(_KEPT if is_cache_kept() else _NOT_KEPT)
            self.held.enter_context(self.lock)

    def on_end(self, _: object) -> None:
        pass


def compile_for(job: Job, meter: Meter) -> None:
    match, setup = job.match, job.match.setup
    hashes = sorted({load(pilot.source).fingerprint for pilot in match.pilots})
    needs = (*hashes, *hooks_needed(setup), setup.rules.sequence, bool(setup.scenario.events))
    needs += (
        job.survey,
        *needs_of(setup),
        setup.has_eventful_moves,
        setup.rules.fighters.screening,
    )
    if needs not in _compiled:
        lock = FileLock(cache_folder() / "compiling", thread_local=False)
        with (
            ExitStack() as held,
            event.install_listener("numba:compile", _TakingTurns(meter, held, lock)),
        ):
            play(evolve(job, count=0))
        _compiled.add(needs)
