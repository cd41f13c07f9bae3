"""Importing a doctrine and its companions from their text, so that nothing older stands in."""

import linecache
import os
import site
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib import import_module, invalidate_caches
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType

from attrs import frozen

from ftsim.doctrine.loader.source import SHIPPED_PACKAGE, Code, Source
from ftsim.engine.native.meaning import meaning_of
from ftsim.model.reading.files import PACKAGE

TEXT = "__ftsim_text__"
"""The global in which a module imported here has its own text."""
_UNNAMED = "ftsim_doctrine_"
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
_left_over: set[str] = set()
"""The modules of the last doctrine, which it may import again as it plays."""


@cache
def is_users_file(file: str) -> bool:
    """Whether it is Python source that belongs to neither Python, a library nor ftsim's core."""
    return file.endswith(".py") and not file.startswith(_LIBRARIES)


def import_doctrine(source: Source) -> tuple[ModuleType, tuple[Code, ...]]:
    """Its module and companions: those that it came with, or else the files as they stand."""
    name = source.module or _UNNAMED + meaning_of(source.text)
    finder = _Finder(source, name)
    with _afresh(finder):
        module = import_module(name)
    companions = (code for key, code in sorted(finder.sent.items()) if key != name)
    return module, tuple(companions)


@frozen
class _TextLoader(Loader):
    code: Code

    def exec_module(self, module: ModuleType) -> None:
        file, text = str(self.code.path), self.code.text
        # Errors quote these lines, whatever the file now holds.
        linecache.cache[file] = (len(text), None, [f"{line}\n" for line in text.split("\n")], file)
        vars(module)[TEXT] = text
        exec(compile(text, file, "exec", dont_inherit=True), vars(module))


class _Finder(MetaPathFinder):
    def __init__(self, source: Source, name: str) -> None:
        self._folder, self._is_first_load = source.path.parent, not source.fingerprint
        is_shipped = source.module.startswith(f"{SHIPPED_PACKAGE}.")
        self._plug_in = "" if is_shipped else source.module.partition(".")[0]
        self._looks_beside = self._is_first_load and not source.is_built_in
        self.sent = {code.module: code for code in source.companions}
        self.sent[name] = Code(source.file, source.text, name)
        self.imported: set[str] = set()

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        code = self.sent.get(name)
        if code is None:
            spec = self._on_disk(name, path)
            if spec is None or not (self._is_packaged(name) or is_users_file(_file_of(spec))):
                return None
            if not _file_of(spec).endswith(".py"):
                return None
            file = Path(_file_of(spec)).absolute()
            text = decode_source(file.read_bytes()) if spec.origin else ""
            code = Code(file.as_posix(), text, name)
            if self._is_packaged(name) or file.is_relative_to(self._folder):
                self.sent[name] = code
            folders = spec.submodule_search_locations
        else:
            folders = [str(code.path.parent)] if code.path.name == "__init__.py" else None
        self.imported.add(name)
        made = ModuleSpec(name, _TextLoader(code), origin=str(code.path))
        made.submodule_search_locations, made.has_location = folders, True
        return made

    def would_replace(self, name: str, module: object) -> bool:
        """Whether a module that is already imported is one that must be read again."""
        if name in self.sent or self._is_packaged(name):
            return True
        if not (self._looks_beside and type(module) is ModuleType):
            return False
        spec, top = vars(module).get("__spec__"), name.partition(".")[0]
        if top == "ftsim" or name.startswith("__") or not (spec and is_users_file(_file_of(spec))):
            return False
        return (self._folder / f"{top}.py").is_file() or (self._folder / top).is_dir()

    def _is_packaged(self, name: str) -> bool:
        return name.startswith(f"{SHIPPED_PACKAGE}.") or name.partition(".")[0] == self._plug_in

    def _on_disk(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        """A file beside the doctrine comes after Python and its libraries, but before others."""
        others = (finder for finder in sys.meta_path if finder is not self)
        usual = next(filter(None, (finder.find_spec(name, path) for finder in others)), None)
        if path is None and self._looks_beside and (not usual or is_users_file(_file_of(usual))):
            beside = PathFinder.find_spec(name, [str(self._folder)])
            if beside and (beside.origin or not (usual and usual.origin)):
                if not beside.origin:  # or Python would look for the folder again along sys.path
                    beside.submodule_search_locations = [str(self._folder / name)]
                return beside
        return usual


def _file_of(spec: ModuleSpec) -> str:
    """A bare folder counts as having an empty __init__.py."""
    folders = () if spec.origin else spec.submodule_search_locations or ()
    return next((str(Path(folder, "__init__.py")) for folder in folders), spec.origin or "")


@contextmanager
def _afresh(finder: _Finder) -> Iterator[None]:
    while _left_over:
        sys.modules.pop(_left_over.pop(), None)
    # The caller's own copy of a file may be older than the text, so it is set aside.
    older = [name for name, item in list(sys.modules.items()) if finder.would_replace(name, item)]
    set_aside = {name: sys.modules.pop(name) for name in older}
    library = vars(import_module(SHIPPED_PACKAGE))
    hidden = {name: library.pop(name) for name in list(library) if not name.startswith("__")}
    invalidate_caches()
    sys.meta_path.insert(0, finder)
    # A doctrine's lazy import would be made after the finder has gone, and Numba cannot follow one.
    usual_filter = sys.get_lazy_imports_filter()
    sys.set_lazy_imports_filter(lambda importer, *_: importer not in finder.imported)
    try:
        yield
    finally:
        sys.set_lazy_imports_filter(usual_filter)
        sys.meta_path.remove(finder)
        named = {name for name in finder.imported if not name.startswith(_UNNAMED)}
        _left_over.update(named - set_aside.keys())
        sys.modules.update({k: v for k, v in set_aside.items() if not k.startswith(_UNNAMED)})
        library.update(hidden | library)
