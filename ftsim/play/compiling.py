"""Compiling on all cores before any battle, so that workers and other runs only have to load."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, wait
from contextlib import ExitStack
from functools import partial
from typing import Any

from attrs import Factory, define, evolve
from numba.core import event
lazy import loky
lazy from filelock import FileLock

from ftsim.doctrine.loader.finding import built_in_doctrines, find_built_in
from ftsim.doctrine.loader.linking import address_of, hooks_needed
from ftsim.doctrine.loader.running import load
from ftsim.doctrine.loader.source import Source
from ftsim.engine.arena import Arena, needs_of
from ftsim.engine.build.battle import Command
from ftsim.engine.native.cache import cache_folder, digest_of, is_cache_kept, keep, recall
from ftsim.engine.terms import Hook
from ftsim.model.reading.place import Place
from ftsim.model.scenario.setup import Setup
from ftsim.play.jobs import Job, play
from ftsim.play.processes import process_options
from ftsim.play.progress import Meter

_KEPT = "Compiling what these battles need. It is kept for later runs."
_NOT_KEPT = (
    "Compiling. This can take a minute or two, and every run must do it, because the cache folder "
    "cannot be written. Set FTSIM_CACHE to a folder that can."
)
_MOST_HELPERS = 8
"""Each holds a compiler in memory, and beyond this many they only wait for the longest part."""
_compiled: set[tuple[Any, ...]] = set()

type _Part = tuple[str, Callable[[], Any]]
"""The name that marks it as done in the cache, and what compiles it."""


class _NotCached(BaseException):
    """It must pass through the handlers that explain a doctrine's own faults."""


@define
class _Refusing(event.Listener):  # type: ignore[misc]
    """Finds out whether anything needs compiling, at no cost if nothing does."""

    thread: int = Factory(threading.get_ident)

    def on_start(self, _: object) -> None:
        if threading.get_ident() == self.thread:
            raise _NotCached

    def on_end(self, _: object) -> None:
        pass


def _compile_engine(setup: Setup) -> None:
    idle = Command(None, (0,) * len(Hook), (), False)
    Arena(setup, lambda *_: [(idle, 1.0)], surveying=True)


def _compile_hook(source: Source, hook: Hook) -> None:
    address_of(load(source), hook, False)


def _engine_needed(setup: Setup) -> str:
    parts = (setup.rules.sequence, bool(setup.scenario.events), setup.has_eventful_moves)
    return digest_of(*hooks_needed(setup), *needs_of(setup), setup.rules.fighters.screening, *parts)


def _parts_of(job: Job) -> Iterator[_Part]:
    """The longest come first. Where `best` flies, its trial is about to try the whole library."""
    match = job.match
    yield _engine_needed(match.setup), partial(_compile_engine, match.setup)
    library = (find_built_in(name, Place()) for name in built_in_doctrines() if match.picks)
    for pilot in (*match.pilots, *library):
        loaded = load(pilot.source)
        for hook in () if loaded.is_plain or match.plain else hooks_needed(match.setup):
            own = loaded.dependencies[hook].digest if hook in loaded.hooks else ""
            yield digest_of(hook.name, own), partial(_compile_hook, loaded.source, hook)


def _share_out(parts: dict[str, Callable[[], Any]], meter: Meter, cores: int) -> None:
    """A part that fails is compiled again in this process, which can say why."""
    helpers = loky.ProcessPoolExecutor(min(cores, len(parts), _MOST_HELPERS), **process_options())
    with ExitStack() as stack:
        stack.callback(helpers.shutdown, kill_workers=True)
        stack.enter_context(meter.stage("Compiling", len(parts), "parts"))
        names = {helpers.submit(task): name for name, task in parts.items()}
        waiting = set(names)
        while waiting:
            done, waiting = wait(waiting, 0.5, FIRST_COMPLETED)
            meter.advance(len(done))
            for part in done:
                if not part.exception():
                    keep(names[part], b"compiled")


def _compile(job: Job, meter: Meter, cores: int) -> None:
    meter.say(_KEPT if is_cache_kept() else _NOT_KEPT)
    # Runs that compile wait for each other. A run that only loads waits for none.
    with FileLock(cache_folder() / "compiling", thread_local=False):
        parts = {name: task for name, task in _parts_of(job) if recall(name) is None}
        if cores > 1 and len(parts) > 1:
            _share_out(parts, meter, cores)
        play(evolve(job, count=0))


def compile_for(job: Job, meter: Meter, cores: Callable[[], int]) -> None:
    pilots = sorted({load(pilot.source).fingerprint for pilot in job.match.pilots})
    needs = (_engine_needed(job.match.setup), job.survey, *pilots)
    if needs not in _compiled:
        try:
            with event.install_listener("numba:compile", _Refusing()):
                play(evolve(job, count=0))
        except _NotCached:
            _compile(job, meter, cores())
        _compiled.add(needs)
