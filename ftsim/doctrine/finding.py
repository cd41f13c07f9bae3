"""From a doctrine's name or path to its source."""

import hashlib
from collections.abc import Mapping
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path

from attrs import Factory, evolve, frozen

from ftsim.errors import InputError
from ftsim.model.files import read_toml, shipped_folder
from ftsim.model.loading import check_doctrine_name
from ftsim.model.names import plain
from ftsim.model.place import Place, place_field
from ftsim.model.scenario import Parameters
from ftsim.model.schema import structure

USER_FOLDER = Path("ai")
_MOST_VARIANTS = 10


@frozen(kw_only=True)
class Variant:
    """A doctrine with other parameters, as `ftsim tune` saves it."""

    about: str = ""
    doctrine: str
    parameters: Parameters = Factory(dict)
    place: Place = place_field()


@frozen
class Source:
    """A doctrine's file as it was when a run began, so that every worker plays the same one."""

    path: Path
    text: str
    module: str = ""
    """The name to import it by, if it is part of an installed package."""
    companions: tuple[tuple[str, str], ...] = ()
    """The name and text of each file beside it that it imports."""
    fingerprint: str = ""
    """As it was first loaded, so that a worker knows to load it again after any change."""

    @property
    def is_built_in(self) -> bool:
        return self.module.startswith("ftsim.ai.")

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr((self.text, self.companions)).encode()).hexdigest()[:16]


@frozen
class Found:
    name: str
    source: Source
    variants: tuple[Variant, ...] = ()
    """Innermost first."""


def _files(folder: Path) -> dict[str, Path]:
    paths = sorted(folder.glob("[!_]*.toml")) + sorted(folder.glob("[!_]*.py"))
    return {plain(path.stem): path for path in paths}


def built_in_doctrines() -> dict[str, Path]:
    return _files(shipped_folder("ai"))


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
        return Found(title, evolve(_read(file, place), module=where))
    if where.suffix.lower() == ".py":
        return Found(title, _read(where, place))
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


def _read(path: Path, place: Place) -> Source:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise place.error(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: is not UTF-8 text. Save it again as UTF-8.") from None
    path = path.resolve()
    is_built_in = path.parent == shipped_folder("ai").resolve()
    return Source(path, text, f"ftsim.ai.{path.stem}" if is_built_in else "")
