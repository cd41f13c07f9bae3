"""Running a doctrine's file, and finding its decisions and parameters."""

import inspect
import linecache
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import Any

from attrs import evolve, frozen

from ftsim.doctrine.loader.dependencies import Dependencies, dependencies_of
from ftsim.doctrine.loader.importing import import_doctrine, is_users_file
from ftsim.doctrine.loader.source import Source
from ftsim.doctrine.toolkit.parameters import DECLARED, Declared
from ftsim.engine.native.cache import digest_of
from ftsim.engine.terms import Hook
from ftsim.errors import DoctrineError
from ftsim.model.reading.names import nearest

PLAIN_SWITCH = "PLAIN_PYTHON"
_lock = threading.RLock()
_loaded: dict[Source, Loaded] = {}


@frozen(eq=False)
class Loaded:
    source: Source
    module: ModuleType
    hooks: dict[Hook, Callable[..., Any]]
    dependencies: dict[Hook, Dependencies]
    parameters: dict[str, Declared]

    @property
    def fingerprint(self) -> str:
        """Changes with any code or constant that the hooks can reach."""
        return self.source.fingerprint

    @property
    def is_plain(self) -> bool:
        return bool(getattr(self.module, PLAIN_SWITCH, False))

    @property
    def keeps_notes(self) -> bool:
        return self.is_plain or any(
            r.names & {"notes", "notes_on"} for r in self.dependencies.values()
        )


def load(source: Source, afresh: bool = False) -> Loaded:
    """`afresh` runs the file again, since something that it imports or reads may have changed."""
    with _lock:
        if afresh or source not in _loaded:
            loaded = _survey(*_run(source))
            if not loaded.is_plain:
                loaded = _loaded.get(loaded.source, loaded)  # which may be compiled already
            _loaded[source] = _loaded[loaded.source] = loaded
        return _loaded[source]


@contextmanager
def standing_in_for(modules: list[str]) -> Iterator[None]:
    """Numba's cache imports a function's module by name, which a later load may have forgotten."""
    with _lock:
        missing = {name: ModuleType(name) for name in modules if name not in sys.modules}
        sys.modules.update(missing)
        try:
            yield
        finally:
            for name in missing:
                del sys.modules[name]


def users_line(error: BaseException, source: Source) -> str:
    """Where in the doctrine's own files the error arose, as "my.py, line 7: code"."""
    if isinstance(error, SyntaxError) and error.lineno:
        return line_of(error.filename or source.path, error.lineno, error.text)
    frames = traceback.extract_tb(error.__traceback__)
    own = [f for f in frames if f.filename == str(source.path) or is_users_file(f.filename)]
    return line_of(own[-1].filename, own[-1].lineno or 1) if own else str(source.path)


def line_of(file: str | Path, number: int, line: str | None = None) -> str:
    linecache.checkcache(str(file))
    return f"{file}, line {number}: {(line or linecache.getline(str(file), number)).strip()}"


def unloadable(error: BaseException, source: Source) -> DoctrineError:
    what = error.msg if isinstance(error, SyntaxError) else error
    return DoctrineError(
        f"{users_line(error, source)}\nThe doctrine cannot be loaded: "
        f"{type(error).__name__}: {what}"
    )


def no_helm(source: Source, functions: list[str]) -> DoctrineError:
    close = nearest("helm", functions)
    remedy = f'Rename "{close}".' if close else "`ftsim new doctrine` writes a starter."
    return DoctrineError(f"{source.path}: has no function helm(view, ship). {remedy}")


def _run(source: Source) -> tuple[Source, ModuleType]:
    try:
        with redirect_stdout(sys.stderr):
            module, companions = import_doctrine(source)
    except (Exception, SystemExit) as error:
        raise unloadable(error, source) from None
    return evolve(source, companions=companions), module


def _hooks(source: Source, module: ModuleType) -> dict[Hook, Callable[..., Any]]:
    names = vars(module)
    hooks = {hook: names[hook.name.lower()] for hook in Hook if hook.name.lower() in names}
    if Hook.HELM not in hooks:
        raise no_helm(source, [name for name, item in names.items() if inspect.isfunction(item)])
    for hook, function in hooks.items():
        wanted = 1 if hook is Hook.PLAN else 2
        is_function = inspect.isfunction(getattr(function, "py_func", function))
        if not is_function or len(inspect.signature(function).parameters) != wanted:
            raise DoctrineError(
                f"{source.path}: {hook.name.lower()} must be a function that takes "
                f"{'(view)' if wanted == 1 else 'the view and the ship or flight'}. "
                "Give anything else another name."
            )
    return hooks


def _survey(source: Source, module: ModuleType) -> Loaded:
    hooks = _hooks(source, module)
    dependencies = {hook: dependencies_of(function) for hook, function in hooks.items()}
    # The file's own parameters come first, so that they override those of code that it borrows.
    own = [DECLARED[id(item)][1] for item in vars(module).values() if id(item) in DECLARED]
    parameters: dict[str, Declared] = {}
    for declared in (*own, *(d for used in dependencies.values() for d in used.parameters)):
        parameters.setdefault(declared.name, declared)
    numbers = sorted((p.name, p.default, p.low, p.high) for p in parameters.values())
    fingerprint = digest_of(source.digest, [used.digest for used in dependencies.values()], numbers)
    return Loaded(evolve(source, fingerprint=fingerprint), module, hooks, dependencies, parameters)
