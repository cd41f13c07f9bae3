"""Shortening the start of a process that is ftsim's own. A user's program is left as it is."""

import gc
import marshal
import os
import re
import sys
from collections.abc import Callable
from importlib import import_module
from types import CodeType

from ftsim.engine.native.cache import cache_root, keep, recall

_METHODS = f"methods-2-{sys.implementation.cache_tag}"
_SALT = re.compile(r"\n +-?\d{9,},(?=\n)")
"""What attrs puts in each hash. It differs from one process to the next."""
_MOST_KEPT = 2000


def start_quickly() -> Callable[[], None]:
    """Gives a function that keeps what the next start can use."""
    # Starting a thread a core for linear algebra would be a tenth of a short run.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Numba and each match's set-up make many objects and few cycles, so collecting is wasted.
    gc.set_threshold(400_000)
    return _remember_methods()


def _remember_methods() -> Callable[[], None]:
    """attrs writes and compiles each class's methods on import, which is a tenth of a start."""
    known: dict[tuple[str, str], bytes] = {}
    if kept := recall(_METHODS, cache_root()):
        known = marshal.loads(kept)
    count = len(known)

    def compile_once(script: str, file: str, mode: str) -> CodeType:
        script = _SALT.sub("", script)
        if (script, file) not in known:
            known[script, file] = marshal.dumps(compile(script, file, mode))
        code: CodeType = marshal.loads(known[script, file])
        return code

    def keep_any_new() -> None:
        if len(known) > count:
            keep(_METHODS, marshal.dumps(known if len(known) < _MOST_KEPT else {}), cache_root())

    vars(import_module("attr._make"))["compile"] = compile_once
    return keep_any_new
