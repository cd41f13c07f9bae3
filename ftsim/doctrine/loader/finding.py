"""From a doctrine's name or path to its source."""

from collections.abc import Iterable, Mapping
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path

from attrs import frozen

from ftsim.doctrine.loader.shipped import is_as_shipped, is_library_as_shipped, shipped_files
from ftsim.doctrine.loader.source import SHIPPED_PACKAGE, Source
from ftsim.errors import InputError
from ftsim.model.reading.files import read_toml
from ftsim.model.reading.names import plain
from ftsim.model.reading.place import Place, place_field
from ftsim.model.reading.schema import structure
from ftsim.model.scenario.loading import check_doctrine_name
from ftsim.model.scenario.written import Parameters

USER_FOLDER = Path("ai")
_MOST_VARIANTS = 10


@frozen(kw_only=True)
class Variant:
    """A doctrine with other parameters, as `ftsim tune` saves it."""

    about: str = ""
    doctrine: str
    parameters: Parameters = frozendict()
    place: Place = place_field()


@frozen
class Found:
    name: str
    source: Source
    variants: tuple[Variant, ...] = ()
    """Innermost first."""

    @property
    def stand_ins(self) -> tuple[str, ...]:
        """The user's files, variants too, that have a shipped one's name or are edits of one."""
        source, names = self.source, built_in_doctrines()
        files = [variant.place.file for variant in reversed(self.variants)]
        files += [str(source.path)] * (not source.module)
        return (
            *(file for file in files if plain(Path(file).stem) in names),
            *(
                str(code.path)
                for code in (source, *source.companions)
                if code.module.startswith(f"{SHIPPED_PACKAGE}.")
                and not is_as_shipped(code.path.name, code.text)
            ),
        )


def _by_name(paths: Iterable[Path]) -> dict[str, Path]:
    return {plain(path.stem): path for path in paths if not path.name.startswith(("_", "."))}


def _files(folder: Path) -> dict[str, Path]:
    return _by_name(sorted(folder.glob("*.toml")) + sorted(folder.glob("*.py")))


def built_in_doctrines() -> dict[str, Path]:
    return _by_name(shipped_files())


def known_doctrines() -> Mapping[str, Path | str]:
    """Each name with its file or module. The user's ai/ folder wins over the rest."""
    plugged = {plain(point.name): point.module for point in entry_points(group="ftsim.doctrines")}
    known: dict[str, Path | str] = {**plugged, **built_in_doctrines(), **_files(USER_FOLDER)}
    return dict(sorted(known.items()))


def find_doctrine(name: str, place: Place, beside: Path = Path(), depth: int = 0) -> Found:
    """A name, a path to a .py file, or a path to a variant's .toml."""
    if name.lower().endswith((".py", ".toml")):
        where: Path | str = beside / name if (beside / name).is_file() else Path(name)
        title = Path(name).stem
    else:
        near = {**built_in_doctrines(), **_files(USER_FOLDER)}
        known = near if plain(name) in near else known_doctrines()
        title = place.choose(name, known, "doctrine")
        where = known[title]
    if isinstance(where, str):
        if (file := installed_file(where)) is None:
            raise place.error(
                f'the plug-in "{title}" names a module, {where}, that is not installed.'
            )
        return Found(title, Source(file.resolve().as_posix(), _read(file, place), where))
    if where.suffix.lower() == ".py":
        return Found(title, _source_at(where.resolve(), _read(where, place)))
    variant = structure(read_toml(where), Variant, Place(str(where)))
    check_doctrine_name(variant.doctrine, variant.place / "doctrine")
    if depth > _MOST_VARIANTS:
        raise (variant.place / "doctrine").error("leads round in a circle. Name a .py doctrine.")
    inner = find_doctrine(
        _varied(variant, where), variant.place / "doctrine", where.parent, depth + 1
    )
    return Found(title, inner.source, (*inner.variants, variant))


def file_under(folder: Path, module: str) -> Path | None:
    path = folder.joinpath(*module.split("."))
    return next(filter(Path.is_file, (path / "__init__.py", Path(f"{path}.py"))), None)


def installed_file(module: str) -> Path | None:
    """Found without importing the packages that hold it, which would run them."""
    top, _, rest = module.partition(".")
    if (spec := find_spec(top)) is None:
        return None
    if not rest:
        return Path(spec.origin) if spec.origin else None
    files = (file_under(Path(folder), rest) for folder in spec.submodule_search_locations or ())
    return next(filter(None, files), None)


def _varied(variant: Variant, file: Path) -> str:
    """ai/admiral.toml may vary the built-in admiral, which it hides."""
    hides = plain(variant.doctrine) == plain(file.stem)
    built_in = built_in_doctrines().get(plain(file.stem))
    return str(built_in) if hides and built_in else variant.doctrine


def _source_at(path: Path, text: str) -> Source:
    """A copy of a shipped file is that file, as when ftsim is installed and run in its checkout."""
    for shipped in shipped_files():
        if shipped.name == path.name and (
            shipped.resolve() == path or shipped.read_text("utf-8-sig", "replace") == text
        ):
            module = f"{SHIPPED_PACKAGE}.{path.stem}"
            return Source(shipped.resolve().as_posix(), text, module, is_library_as_shipped())
    return Source(path.as_posix(), text)


def _read(path: Path, place: Place) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise place.error(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: is not UTF-8 text. Save it again as UTF-8.") from None
