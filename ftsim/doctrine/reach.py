"""All the code and constants that one decision can reach, which compiling it freezes."""

import hashlib
import os
import pickle
import site
import sysconfig
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from attrs import Factory, define

from ftsim.doctrine.parameters import DECLARED, Declared
from ftsim.model.files import PACKAGE, shipped_folder

_LIBRARIES = tuple(
    f"{folder}{os.sep}"
    for given in (
        *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
        *site.getsitepackages(),
        site.getusersitepackages(),
        str(PACKAGE),
    )
    for folder in (Path(given), Path(given).resolve())
)


@define(eq=False)
class Reach:
    functions: list[FunctionType] = Factory(list)
    names: set[str] = Factory(set)
    parameters: list[Declared] = Factory(list)
    digest: str = ""


@cache
def is_users_file(file: str) -> bool:
    """Whether it is Python source that belongs to neither Python, a library nor ftsim's core."""
    return file.endswith(".py") and not file.startswith(_LIBRARIES)


def reach_of(decision: Callable[..., Any], folder: Path) -> Reach:
    """`folder` holds the doctrine, which may be installed among the libraries."""

    def is_doctrine_code(file: str | None) -> bool:
        folders = (folder, shipped_folder("ai"))
        return file is not None and (is_users_file(file) or Path(file).parent in folders)

    reach, digest = Reach(), hashlib.sha256()
    waiting: list[Any] = [decision]
    while waiting:
        item = waiting.pop(0)
        item = getattr(item, "py_func", item)
        if id(item) in DECLARED:
            reach.parameters.append(DECLARED[id(item)][1])
        if not isinstance(item, FunctionType):
            digest.update(_bytes_of(item))
        elif item not in reach.functions and is_doctrine_code(item.__code__.co_filename):
            reach.functions.append(item)
            file = Path(item.__code__.co_filename)
            digest.update(
                item.__code__.co_qualname.encode() + (file.read_bytes() if file.is_file() else b"")
            )
            names = list(_names_in(item.__code__))
            reach.names.update(names)
            waiting += [cell.cell_contents for cell in item.__closure__ or ()]
            waiting += [
                *(item.__defaults__ or ()),
                *_named(item.__globals__, names, is_doctrine_code),
            ]
    reach.digest = digest.hexdigest()[:16]
    return reach


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _named(
    space: dict[str, Any], names: list[str], is_doctrine_code: Callable[[str | None], bool]
) -> Iterator[Any]:
    """What the names stand for in a module, and in the doctrine's modules that they lead to."""
    spaces = [space]
    for names_in_space in spaces:
        for item in (names_in_space[name] for name in names if name in names_in_space):
            if not isinstance(item, ModuleType):
                yield item
            elif not any(vars(item) is seen for seen in spaces):
                file = vars(item).get("__file__")
                is_bare_folder = file is None and "__path__" in vars(item)
                spaces += [vars(item)] * (is_bare_folder or is_doctrine_code(file))


def _bytes_of(constant: Any) -> bytes:
    if isinstance(constant, set | frozenset):  # whose order differs between processes
        return repr(sorted(map(repr, constant))).encode()
    try:
        return pickle.dumps(constant, protocol=5)
    except Exception:  # Numba cannot freeze such a value either
        return type(constant).__name__.encode()
