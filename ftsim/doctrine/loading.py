"""Running a doctrine's file, and finding its decisions and parameters."""

import hashlib
import inspect
import pickle
import sys
import sysconfig
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module, invalidate_caches
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from attrs import Factory, define, evolve

from ftsim.doctrine.finding import Source
from ftsim.doctrine.parameters import DECLARED, Declared
from ftsim.engine.compiler import cache_folder
from ftsim.engine.terms import Hook
from ftsim.errors import DoctrineError
from ftsim.model.files import PACKAGE
from ftsim.model.names import nearest

PLAIN_SWITCH = "PLAIN_PYTHON"
_LIBRARIES = [Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")]
_lock = threading.RLock()
_loaded: dict[tuple[Path, str], "Loaded"] = {}
_companions: set[str] = set()


@define(eq=False)
class Loaded:
    source: Source
    module: ModuleType
    hooks: dict[Hook, Callable[..., Any]]
    functions: list[FunctionType] = Factory(list)
    """The hooks, and every function of the doctrine's own that they can reach."""
    parameters: dict[str, Declared] = Factory(dict)
    keeps_notes: bool = False
    fingerprint: str = ""
    """Changes with any code or constant that the hooks can reach."""

    @property
    def is_plain(self) -> bool:
        return bool(getattr(self.module, PLAIN_SWITCH, False))

    @property
    def about(self) -> str:
        return (self.module.__doc__ or "").strip().partition("\n")[0]


def load(source: Source, afresh: bool = False) -> Loaded:
    """`afresh` runs the file again, since something that it imports or reads may have changed."""
    with _lock:
        key = (source.path, source.digest)
        if afresh or key not in _loaded:
            loaded = _survey(*_run(source))
            key = (source.path, loaded.source.digest)
            if (
                key not in _loaded
                or loaded.is_plain
                or _loaded[key].fingerprint != loaded.fingerprint
            ):
                _loaded[key] = loaded
        return _loaded[key]


def users_line(error: BaseException, source: Source) -> str:
    """Where in the doctrine's own files the error arose, as "my.py, line 7: code"."""
    names = {source.path.name, *(name for name, _ in source.companions)}
    frames = [
        f for f in traceback.extract_tb(error.__traceback__) if Path(f.filename).name in names
    ]
    if isinstance(error, SyntaxError):
        return f"{error.filename}, line {error.lineno}: {(error.text or '').strip()}"
    return (
        f"{frames[-1].filename}, line {frames[-1].lineno}: {frames[-1].line}"
        if frames
        else str(source.path)
    )


def _run(source: Source) -> tuple[Source, ModuleType]:
    try:
        if source.module and _is_on_disk(source):
            return source, import_module(source.module)
        path = source.path if _is_on_disk(source) else _unpack(source)
        name = "ftsim_doctrine_" + hashlib.sha256(f"{path}{source.text}".encode()).hexdigest()[:16]
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path)
        with _importing_from(path.parent) as companions:
            exec(compile(source.text, path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise DoctrineError(
            f"{users_line(error, source)}\nThe doctrine cannot be loaded: "
            f"{type(error).__name__}: {getattr(error, 'msg', error)}"
        ) from None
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
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in [(source.path.name, source.text), *source.companions]:
        if not (folder / name).exists():
            (folder / name).write_text(text, encoding="utf-8")
    return folder / source.path.name


@contextmanager
def _importing_from(folder: Path) -> Iterator[list[tuple[str, str]]]:
    """Let a doctrine import the files beside it, always as they are now, and list those it did."""
    for name in _companions:
        sys.modules.pop(name, None)
    before, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
    found: list[tuple[str, str]] = []
    # Last, so that a user's random.py does not hide Python's own.
    sys.path.append(str(folder))
    sys.dont_write_bytecode = True
    invalidate_caches()
    try:
        yield found
    finally:
        sys.path.pop()
        sys.dont_write_bytecode = wrote_bytecode
    for name in sorted(set(sys.modules) - before):
        path = Path(getattr(sys.modules[name], "__file__", None) or "/")
        if path.parent == folder and path.suffix == ".py":
            _companions.add(name)
            found.append((path.name, path.read_text(encoding="utf-8-sig")))


def _hooks(source: Source, module: ModuleType) -> dict[Hook, Callable[..., Any]]:
    hooks = {
        hook: vars(module)[hook.name.lower()] for hook in Hook if hook.name.lower() in vars(module)
    }
    if Hook.HELM not in hooks:
        own = [name for name, item in vars(module).items() if inspect.isfunction(item)]
        close = nearest("helm", own)
        remedy = f'Rename "{close}".' if close else "`ftsim new doctrine` writes a starter."
        raise DoctrineError(f"{source.path}: has no function helm(view, ship). {remedy}")
    for hook, function in hooks.items():
        wanted = 1 if hook is Hook.PLAN else 2
        if not callable(function) or len(inspect.signature(function).parameters) != wanted:
            raise DoctrineError(
                f"{source.path}: {hook.name.lower()} must be a function that takes "
                f"{'(view)' if wanted == 1 else 'the view and the ship or flight'}."
            )
    return hooks


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _is_doctrine_code(file: str | None, source: Source) -> bool:
    path = Path(file or "/").resolve()
    if file and (path.parent == source.path.parent or path.parent.name == "ai"):
        return True
    return bool(file) and not any(map(path.is_relative_to, [PACKAGE, *_LIBRARIES]))


def _survey(source: Source, module: ModuleType) -> Loaded:
    loaded = Loaded(source, module, _hooks(source, module))
    digest = hashlib.sha256()
    # The file's own parameters come first, so that they override those of code that it borrows.
    waiting = [*(v for v in vars(module).values() if id(v) in DECLARED), *loaded.hooks.values()]
    names: set[str] = set()
    while waiting:
        item = waiting.pop(0)
        item = getattr(item, "py_func", item)
        if id(item) in DECLARED:
            declared = DECLARED[id(item)][1]
            loaded.parameters.setdefault(declared.name, declared)
        if isinstance(item, FunctionType):
            file = item.__code__.co_filename
            if item not in loaded.functions and _is_doctrine_code(file, source):
                loaded.functions.append(item)
                digest.update(Path(file).read_bytes() if Path(file).is_file() else b"")
                used = list(_names_in(item.__code__))
                names.update(used)
                waiting += [*_reached_by(item, used, source), *(item.__defaults__ or ())]
        elif not isinstance(item, ModuleType | type):
            try:
                digest.update(pickle.dumps(item))
            except Exception:  # Numba cannot freeze such a value either
                digest.update(type(item).__name__.encode())
    loaded.keeps_notes = loaded.is_plain or bool(names & {"notes", "notes_on"})
    loaded.fingerprint = digest.hexdigest()[:16]
    return loaded


def _reached_by(function: FunctionType, names: list[str], source: Source) -> Iterator[Any]:
    yield from (cell.cell_contents for cell in function.__closure__ or ())
    for item in (function.__globals__[name] for name in names if name in function.__globals__):
        yield item
        if isinstance(item, ModuleType) and _is_doctrine_code(vars(item).get("__file__"), source):
            yield from (vars(item)[name] for name in names if name in vars(item))
