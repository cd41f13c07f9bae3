"""Starting processes and threads on this machine, and waiting for them."""

import atexit
import gc
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from importlib import import_module
from typing import Any

lazy import psutil

from ftsim.engine.native.start_up import start_quickly


def process_options() -> dict[str, Any]:
    """For loky, which would otherwise print Python's stack when a doctrine crashes."""
    quiet = {"PYTHONFAULTHANDLER": os.environ.get("PYTHONFAULTHANDLER", "")}
    return {"initializer": _start_worker, "initargs": (os.getpid(),), "env": quiet}


def _start_worker(parent: int) -> None:
    start_quickly()
    _die_with(parent)
    atexit.register(gc.freeze)  # or its command would wait while it sifts all of Numba's objects
    import_module("ftsim.play.jobs")  # now, or a worker would begin only when given its first job


def _die_with(parent: int) -> None:
    """A worker whose command was killed would otherwise wait for ever for its next job."""

    def watch(process: psutil.Process) -> None:
        process.wait()
        os._exit(1)

    threading.Thread(target=watch, args=[psutil.Process(parent)], daemon=True).start()


def in_background[T](task: Callable[[], T]) -> Future[T]:
    """On a thread that can be abandoned, unlike a pool's."""
    result: Future[T] = Future()

    def work() -> None:
        try:
            result.set_result(task())
        except BaseException as error:
            result.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return result


def awaited[T](future: Future[T], meanwhile: Callable[[], None] = lambda: None) -> T:
    # An endless wait is deaf to Ctrl-C on Windows.
    while not (future.done() or wait([future], timeout=0.5).done):
        meanwhile()
    return future.result()
