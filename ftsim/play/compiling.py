"""Compiling before any worker starts, so that workers and other runs only have to load."""

from contextlib import ExitStack
from typing import Any

from attrs import define, evolve
from numba.core import event
lazy import loky
lazy from filelock import FileLock

from ftsim.doctrine.loader.linking import hooks_needed
from ftsim.doctrine.loader.running import load
from ftsim.engine.arena import Arena, needs_of
from ftsim.engine.build.battle import Command
from ftsim.engine.native.cache import cache_folder, digest_of, is_cache_kept, keep, recall
from ftsim.engine.terms import Hook
from ftsim.model.scenario.setup import Setup
from ftsim.play.jobs import Job, play
from ftsim.play.processes import process_options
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

    job: Job
    meter: Meter
    held: ExitStack
    may_share: bool
    has_begun: bool = False

    def on_start(self, _: object) -> None:
        if self.has_begun:
            return
        self.has_begun = True
        self.meter.say(_KEPT if is_cache_kept() else _NOT_KEPT)
        self.held.enter_context(FileLock(cache_folder() / "compiling", thread_local=False))
        if self.may_share and recall(_engine_needed(self.job)) is None:
            # This process begins with the doctrines, and will find the engine in the cache.
            helper = loky.ProcessPoolExecutor(1, **process_options())
            self.held.callback(helper.shutdown, kill_workers=True)
            helper.submit(_compile_engine, self.job.match.setup, self.job.survey)

    def on_end(self, _: object) -> None:
        pass


def _compile_engine(setup: Setup, survey: bool) -> None:
    idle = Command(None, (0,) * len(Hook), (), False)
    Arena(setup, lambda *_: [(idle, 1.0)], surveying=survey)


def _engine_needed(job: Job) -> str:
    setup = job.match.setup
    parts = (
        setup.rules.sequence,
        bool(setup.scenario.events),
        setup.has_eventful_moves,
        job.survey,
    )
    return digest_of(*hooks_needed(setup), *needs_of(setup), setup.rules.fighters.screening, *parts)


def compile_for(job: Job, meter: Meter, cores: int) -> None:
    engine = _engine_needed(job)
    needs = (engine, *sorted({load(pilot.source).fingerprint for pilot in job.match.pilots}))
    if needs not in _compiled:
        with ExitStack() as held:
            listener = _TakingTurns(job, meter, held, cores > 1)
            with event.install_listener("numba:compile", listener):
                play(evolve(job, count=0))
            if listener.has_begun:
                keep(engine, b"compiled")
        _compiled.add(needs)
