"""All the code and constants that one decision can reach, which compiling it freezes."""

import hashlib
import io
import pickle
import re
import sys
from collections.abc import Callable, Iterator
from enum import Enum
from functools import cache
from pathlib import Path, PurePath
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from attrs import Factory, define

from ftsim.doctrine.loader.importing import TEXT, is_users_file
from ftsim.doctrine.toolkit.parameters import DECLARED, Declared
from ftsim.engine.native.cache import digest_of
from ftsim.engine.native.meaning import meaning_of

_STEADY_MODULES = sys.stdlib_module_names | {"numba", "numpy", "scipy"}
"""Their constants do not change, and their variables differ from one process to the next."""
_PLAIN_VALUES = (int, float, complex, str, bytes, type(None))


@define(eq=False)
class Dependencies:
    functions: list[FunctionType] = Factory(list)
    names: set[str] = Factory(set)
    parameters: list[Declared] = Factory(list)
    digest: str = ""
    """The same on any machine and under any Python."""


def dependencies_of(decision: Callable[..., Any]) -> Dependencies:
    found, frozen = Dependencies(), set()
    waiting: list[tuple[str, Any]] = [("", decision)]
    for label, item in waiting:
        frozen.add(digest_of(label, _outline(item)))
        if id(item) in DECLARED:
            found.parameters.append(DECLARED[id(item)][1])
        function = getattr(item, "py_func", item)
        if _is_doctrine_code(item) and function not in found.functions:
            found.functions.append(function)
            names = list(_names_in(function.__code__))
            found.names.update(names)
            held = [cell.cell_contents for cell in function.__closure__ or ()]
            held += [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
            named = _named(function.__globals__, held, names)
            # Closures share their code, so only the way to one tells it from another.
            owner = digest_of(_outline(function), label * ("<" in function.__code__.co_qualname))
            waiting += [(f"{owner} {name}", value) for name, value in named]
    found.digest = digest_of(sorted(frozen))
    return found


def _is_doctrine_code(item: Any) -> bool:
    """A library's compiled function counts too, as its code is copied into the doctrine's."""
    function = getattr(item, "py_func", item)
    if not isinstance(function, FunctionType):
        return False
    if TEXT in function.__globals__ or is_users_file(function.__code__.co_filename):
        return True
    return function is not item and not function.__module__.startswith("ftsim.")


def _names_in(code: CodeType) -> Iterator[str]:
    yield from (name for name in code.co_names if not name.startswith("__"))
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _named(space: dict[str, Any], held: list[Any], names: list[str]) -> Iterator[tuple[str, Any]]:
    """What is held, what the names stand for in a module, and so on in the modules among those."""
    found = [(str(at), item) for at, item in enumerate(held)]
    found += [(name, space[name]) for name in names if name in space]
    seen = set()
    for label, item in found:
        yield label, item
        if not isinstance(item, ModuleType) or item in seen:
            continue
        seen.add(item)
        inner = vars(item)
        if TEXT in inner or item.__name__.partition(".")[0] not in _STEADY_MODULES:
            found += [(f"{item.__name__}.{name}", inner[name]) for name in names if name in inner]


def _outline(item: Any, within: tuple[int, ...] = ()) -> Any:
    """A value as plain data. A pickle would hold only the name of a class, and not its numbers."""
    if id(item) in within:
        return "itself"

    def outlines(items: Any) -> list[Any]:
        return [_outline(each, (*within, id(item))) for each in items]

    if isinstance(item, Enum):
        return item.name, outlines([item.value])
    if isinstance(item, _PLAIN_VALUES):
        return item
    if isinstance(item, np.ndarray | np.generic) and not item.dtype.hasobject:
        return str(item.dtype), item.shape, hashlib.sha256(item.tobytes()).hexdigest()
    if isinstance(item, tuple | list):
        return type(item).__name__, getattr(item, "_fields", ()), outlines(item)
    if isinstance(item, dict | frozendict):
        return outlines(item), outlines(item.values())
    if isinstance(item, set | frozenset):  # whose order differs between processes
        return sorted(map(ascii, outlines(item)))
    if isinstance(item, PurePath):
        return item.name
    if isinstance(item, type):
        public = {name: each for name, each in vars(item).items() if not name.startswith("_")}
        values = {n: each for n, each in public.items() if not hasattr(type(each), "__get__")}
        parts = [getattr(item, name, None) for name in ("_fields", "_field_defaults")]
        return item.__name__, outlines([*parts, values, dict(getattr(item, "__members__", {}))])
    if _is_doctrine_code(item):
        function = getattr(item, "py_func", item)
        code = function.__code__
        text = function.__globals__.get(TEXT) or _text_of(code.co_filename)
        rank = _namesakes_above(text, code.co_name, code.co_firstlineno)
        return code.co_qualname, rank, meaning_of(text)
    if isinstance(item, ModuleType):
        return "path" if item.__name__ in ("ntpath", "posixpath") else item.__name__
    if isinstance(name := getattr(item, "__name__", None), str):
        return name
    if TEXT in getattr(sys.modules.get(type(item).__module__), "__dict__", ()):
        return outlines([type(item), item.__getstate__()])
    try:
        _Pickler(pickled := io.BytesIO(), protocol=5).dump(item)
        return hashlib.sha256(pickled.getvalue()).hexdigest()
    except Exception:  # Numba cannot freeze such a value either
        return type(item).__name__


class _Pickler(pickle.Pickler):
    def persistent_id(self, item: Any) -> str | None:
        """A library's objects may hold NumPy's global generator, which each process seeds anew."""
        return "generator" if isinstance(item, np.random.RandomState) else None


@cache
def _namesakes_above(text: str, name: str, line: int) -> int:
    """Like the line's number it tells functions of one name apart, but it ignores comments."""
    opening = re.compile(r"[^#]*\blambda\b.*:" if name == "<lambda>" else rf"\s*def {name}\(")
    return sum(1 for above in text.split("\n")[: line - 1] if opening.match(above))


@cache
def _text_of(file: str) -> str:
    """As first read, like the module that was imported from it."""
    return Path(file).read_text("utf-8-sig", "replace") if Path(file).is_file() else ""
