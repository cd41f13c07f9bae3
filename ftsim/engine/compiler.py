"""The decorators that compile the engine, and the cache that keeps it compiled."""

import atexit
import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core.compiler_lock import global_compiler_lock
from platformdirs import user_cache_path

from ftsim.model.files import PACKAGE

F = TypeVar("F", bound=Callable[..., Any])


@cache
def source_hash() -> str:
    """Numba's own cache misses an edit to a function that a cached one calls. This does not."""
    digest = hashlib.sha256()
    for folder in ("engine", "doctrine"):
        for path in sorted((PACKAGE / folder).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


@cache
def cache_folder() -> Path:
    root = Path(os.environ.get("FTSIM_CACHE") or user_cache_path("ftsim"))
    folder = root / f"{source_hash()}-{sys.implementation.cache_tag}-{numba.__version__}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        # With nowhere to keep it, compile once for this run and its workers.
        os.environ["FTSIM_CACHE"] = spare = tempfile.mkdtemp(prefix="ftsim-")
        atexit.register(shutil.rmtree, spare, ignore_errors=True)
        folder = Path(spare) / folder.name
        folder.mkdir()
    return folder


def is_compiling() -> bool:
    """Whether another thread is compiling."""
    lock = global_compiler_lock._lock
    if is_free := lock.acquire(blocking=False):
        lock.release()
    return not is_free


def compiled(function: Callable[..., Any], folder: Path | None, **options: Any) -> Any:
    """A Numba function that is cached in `folder`, if one is given."""
    dispatcher = numba.njit(no_cfunc_wrapper=True, **options)(function)
    if folder:
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            dispatcher.enable_caching()
        finally:
            numba.config.CACHE_DIR = usual
    # Numba would otherwise compile the function again for each constant that it is called with.
    template = dispatcher.get_call_template
    dispatcher.get_call_template = lambda given, named: template(
        tuple(map(numba.types.unliteral, given)), named
    )
    dispatcher.compile = _without_vectors(dispatcher.compile)
    return dispatcher


def _without_vectors(compile_: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """A battle's loops are too short to gain from vector code, which is slow to compile and enter."""

    def compile_plainly(signature: Any) -> Any:
        with global_compiler_lock:
            usual, numba.config.LOOP_VECTORIZE = numba.config.LOOP_VECTORIZE, 0
            try:
                return compile_(signature)
            finally:
                numba.config.LOOP_VECTORIZE = usual

    return compile_plainly


def kernel(function: F) -> F:
    """Compiled, for other compiled code to call."""
    made: F = compiled(
        function, None, error_model="numpy", no_cpython_wrapper=True, forceinline=True
    )
    return made


def entry(function: F) -> F:
    """Compiled and cached, for Python or compiled code to call."""
    made: F = compiled(function, cache_folder(), error_model="numpy", nogil=True, forceinline=True)
    return made
