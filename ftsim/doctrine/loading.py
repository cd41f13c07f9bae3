"""Running a doctrine's file, and finding its decisions and parameters."""

import hashlib
import inspect
import linecache
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from importlib import import_module, invalidate_caches
from pathlib import Path
from types import ModuleType
from typing import Any
from uuid import uuid4

from attrs import evolve, frozen

from ftsim.doctrine.finding import Source
from ftsim.doctrine.parameters import DECLARED, Declared
from ftsim.doctrine.reach import Reach, is_users_file, reach_of
from ftsim.engine.compiler import cache_folder
from ftsim.engine.terms import Hook
from ftsim.errors import DoctrineError
from ftsim.model.names import nearest

PLAIN_SWITCH = "PLAIN_PYTHON"
_lock = threading.RLock()
_loaded: dict[Source, "Loaded"] = {}
_imported: set[str] = set()
"""The users' own modules that doctrines have imported."""


@frozen(eq=False)
class Loaded:
    source: Source
    module: ModuleType
    hooks: dict[Hook, Callable[..., Any]]
    reaches: dict[Hook, Reach]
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
        return self.is_plain or any(r.names & {"notes", "notes_on"} for r in self.reaches.values())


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
        return line_of(error.filename or source.path, error.lineno)
    frames = traceback.extract_tb(error.__traceback__)
    own = [f for f in frames if f.filename == str(source.path) or is_users_file(f.filename)]
    return line_of(own[-1].filename, own[-1].lineno or 1) if own else str(source.path)


def line_of(file: str | Path, number: int) -> str:
    linecache.checkcache(str(file))
    return f"{file}, line {number}: {linecache.getline(str(file), number).strip()}"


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
        if source.is_built_in and _is_on_disk(source):
            return source, import_module(source.module)
        path = source.path if _is_on_disk(source) else _unpack(source)
        name = "ftsim_doctrine_" + hashlib.sha256(source.text.encode()).hexdigest()[:16]
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path)
        is_package = path.name == "__init__.py"
        module.__package__ = source.module if is_package else source.module.rpartition(".")[0]
        with _importing_from(path.parent) as companions, redirect_stdout(sys.stderr):
            exec(compile(source.text, path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise unloadable(error, source) from None
    return evolve(source, companions=tuple(companions)), module


def _is_on_disk(source: Source) -> bool:
    files = [(source.path.name, source.text), *source.companions]
    try:
        return all(
            (source.path.parent / name).read_text("utf-8-sig") == text for name, text in files
        )
    except (OSError, UnicodeDecodeError):
        return False


def _unpack(source: Source) -> Path:
    """On another machine, or after an edit, play the text that the run began with."""
    folder = cache_folder() / "sources" / source.digest
    for name, text in [(source.path.name, source.text), *source.companions]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        # Several workers may unpack at once, and none must see half a file.
        part = folder / f"{name}.{uuid4().hex}"
        part.write_text(text, encoding="utf-8")
        part.replace(folder / name)
    return folder / source.path.name


@contextmanager
def _importing_from(folder: Path) -> Iterator[list[tuple[str, str]]]:
    """Let a doctrine import the files beside it, always as they are now, and list those it did."""
    beside = {name for name, file in _users_modules().items() if file.is_relative_to(folder)}
    # The caller's own copy of such a file may be older than the text, so it is set aside.
    set_aside = {name: sys.modules.pop(name) for name in beside - _imported}
    while _imported:
        sys.modules.pop(_imported.pop(), None)
    before, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
    found: list[tuple[str, str]] = []
    # Last, so that a user's random.py does not hide Python's own.
    sys.path.append(str(folder))
    sys.dont_write_bytecode = True
    invalidate_caches()
    try:
        yield found
    finally:
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = wrote_bytecode
        new = {name: file for name, file in _users_modules().items() if name not in before}
        bare_folders = {name.partition(".")[0] for name in new} - before
        _imported.update({*new, *bare_folders} - set_aside.keys())
        sys.modules.update(set_aside)
    found += [
        (file.relative_to(folder).as_posix(), file.read_text(encoding="utf-8-sig"))
        for file in sorted(new.values())
        if file.is_relative_to(folder)
    ]


def _users_modules() -> dict[str, Path]:
    files = {
        name: vars(module).get("__file__")
        for name, module in list(sys.modules.items())
        if type(module) is ModuleType and not name.startswith(("__", "ftsim.", "ftsim_doctrine_"))
    }
    return {name: Path(file) for name, file in files.items() if file and is_users_file(file)}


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
    reaches = {hook: reach_of(function, source.path.parent) for hook, function in hooks.items()}
    # The file's own parameters come first, so that they override those of code that it borrows.
    own = [DECLARED[id(item)][1] for item in vars(module).values() if id(item) in DECLARED]
    parameters: dict[str, Declared] = {}
    for declared in (*own, *(d for reach in reaches.values() for d in reach.parameters)):
        parameters.setdefault(declared.name, declared)
    parts = (source.digest, [reach.digest for reach in reaches.values()], parameters)
    fingerprint = hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
    return Loaded(evolve(source, fingerprint=fingerprint), module, hooks, reaches, parameters)
