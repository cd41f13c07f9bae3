"""The decorators that compile the engine, and the cache that keeps it compiled."""

import atexit
import hashlib
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from llvmlite import binding as llvm
from numba.core import codegen
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import intrinsic
from platformdirs import user_cache_path

from ftsim.model.files import PACKAGE

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
_SPARE = "ftsim-spare-"
_USED = "ftsim-last-used"
_KEPT_SECONDS = 30 * 24 * 3600


@cache
def source_hash(*folders: str) -> str:
    digest = hashlib.sha256()
    for folder in folders:
        for path in sorted((PACKAGE / folder).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def engine_version() -> str:
    """It changes with any of the code that turns a scenario and its rules into a battle."""
    return source_hash("model", "dice", "engine", "doctrine")


@cache
def cache_folder() -> Path:
    root = Path(os.environ.get("FTSIM_CACHE") or user_cache_path("ftsim"))
    # Numba's own cache misses an edit to a function that a cached one calls. This does not.
    code = source_hash("engine", "doctrine")
    folder = root / f"{code}-{sys.implementation.cache_tag}-{numba.__version__}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _USED).touch()
        _prune(root)
    except OSError:
        # With nowhere to keep it, compile once for this run and its workers.
        os.environ["FTSIM_CACHE"] = spare = tempfile.mkdtemp(prefix=_SPARE)
        atexit.register(shutil.rmtree, spare, ignore_errors=True)
        folder = Path(spare) / folder.name
        folder.mkdir()
    return folder


def _prune(root: Path) -> None:
    for mark in root.glob(f"*/{_USED}"):
        with suppress(OSError):  # another run may be pruning too
            if time.time() - mark.stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(mark.parent)


def is_cache_kept() -> bool:
    return not cache_folder().parent.name.startswith(_SPARE)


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
    dispatcher.compile = _with_plain_loops(dispatcher.compile)
    return dispatcher


def _pass_builder(machine: Any, opt: int, **_: Any) -> Any:
    tuning = llvm.create_pipeline_tuning_options(speed_level=opt)
    tuning.loop_vectorization = tuning.slp_vectorization = tuning.loop_unrolling = False
    return llvm.create_pass_builder(machine, tuning)


def _with_plain_loops(compile_: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """A battle's loops are too short to gain from being unrolled or turned into vector code."""

    def compile_plainly(signature: Any) -> Any:
        with global_compiler_lock:
            usual, codegen.create_pass_builder = codegen.create_pass_builder, _pass_builder
            try:
                return compile_(signature)
            finally:
                codegen.create_pass_builder = usual

    return compile_plainly


def _either(_: Any, condition: Any, if_so: Any, otherwise: Any) -> Any:
    """`if_so if condition else otherwise` without a jump, for conditions that the dice decide."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        chosen = builder.select(*given)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    kind = numba.types.unliteral(if_so)
    return kind(numba.boolean, kind, kind), generate


either: Callable[[bool, T, T], T] = intrinsic(_either)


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


def subroutine(function: F) -> F:
    """A kernel that is long or seldom reached, so that its callers do not take a copy of it."""
    made: F = compiled(function, None, error_model="numpy", no_cpython_wrapper=True)
    return made


def phase(function: F) -> F:
    """Compiled and cached, for the clock to call by its address."""
    made: F = compiled(function, cache_folder(), error_model="numpy", no_cpython_wrapper=True)
    return made


def address_of(function: Any, types: tuple[Any, ...]) -> int:
    """Of the machine code for these argument types, which is compiled or loaded now."""
    function.compile(types)
    made = function.overloads[types]
    return int(made.library.get_pointer_to_function(made.fndesc.llvm_func_name))
