"""From a doctrine's name or path to its source, or for a mix to those of its parts."""

from collections.abc import Callable, Iterable, Mapping
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path

from attrs import evolve, frozen

from ftsim.doctrine.loader.shipped import is_as_shipped, is_library_as_shipped, shipped_files
from ftsim.doctrine.loader.source import SHIPPED_PACKAGE, Source
from ftsim.doctrine.loader.variants import Setting, Variant, Way, read_variant
from ftsim.errors import InputError
from ftsim.model.reading.names import plain
from ftsim.model.reading.place import Place
from ftsim.model.scenario.written import BEST

USER_FOLDER = Path("ai")
ABOUT_BEST = "The default: tries many ways to fly each side of a match, and plays the best."
_MOST_VARIANTS = 10


@frozen
class Found:
    """One doctrine."""

    name: str
    source: Source
    variants: tuple[Variant, ...] = ()
    """Innermost first."""

    @property
    def code_name(self) -> str:
        """Of the doctrine that its variants vary."""
        return self.variants[0].doctrine if self.variants else self.name

    @property
    def ways(self) -> tuple[FoundWay, ...]:
        return (FoundWay(self),)

    @property
    def pilots(self) -> list[Found]:
        return [self]

    @property
    def files(self) -> list[str]:
        code = (self.source, *self.source.companions)
        return [*(each.place.file for each in self.variants), *(str(each.path) for each in code)]

    @property
    def stand_ins(self) -> tuple[str, ...]:
        """The user's files, variants too, that have a shipped one's name or are edits of one."""
        source = self.source
        files = [variant.place.file for variant in reversed(self.variants) if not variant.built_in]
        files += [str(source.path)] * (not source.module)
        return (
            *_named_as_shipped(files),
            *(
                str(code.path)
                for code in (source, *source.companions)
                if code.module.startswith(f"{SHIPPED_PACKAGE}.")
                and not is_as_shipped(code.path.name, code.text)
            ),
        )


@frozen
class FoundWay:
    pilot: Found
    roles: frozendict[str, Found] = frozendict()
    weight: float = 1.0
    about: str = ""


@frozen
class Mix:
    """Several doctrines for one side: one way is drawn for each battle."""

    name: str
    ways: tuple[FoundWay, ...] = ()
    """None for `best`, whose ways are picked for each match."""
    variants: tuple[Variant, ...] = ()

    @property
    def pilots(self) -> list[Found]:
        return [found for way in self.ways for found in (way.pilot, *way.roles.values())]

    @property
    def files(self) -> list[str]:
        own = [variant.place.file for variant in self.variants]
        return [*own, *(file for found in self.pilots for file in found.files)]

    @property
    def stand_ins(self) -> tuple[str, ...]:
        own = _named_as_shipped([v.place.file for v in self.variants if not v.built_in])
        return (*own, *(file for found in self.pilots for file in found.stand_ins))


type Flying = Found | Mix


def is_best(flying: Flying) -> bool:
    return not flying.ways


def _named_as_shipped(files: Iterable[str]) -> list[str]:
    return [file for file in files if plain(Path(file).stem) in (BEST, *built_in_doctrines())]


def _by_name(paths: Iterable[Path]) -> dict[str, Path]:
    return {plain(path.stem): path for path in paths if not path.name.startswith(("_", "."))}


def _files(folder: Path) -> dict[str, Path]:
    return _by_name(sorted(folder.glob("*.toml")) + sorted(folder.glob("*.py")))


def built_in_doctrines() -> dict[str, Path]:
    return _by_name(shipped_files())


def known_doctrines() -> Mapping[str, Path | str]:
    """Each name with its file or module. The user's ai/ folder wins over the rest."""
    plugged = {plain(point.name): point.module for point in entry_points(group="ftsim.doctrines")}
    return dict(sorted({**plugged, **_near_at_hand()}.items()))


def _near_at_hand() -> dict[str, Path | str]:
    """`best` has no file."""
    return {BEST: "", **built_in_doctrines(), **_files(USER_FOLDER)}


def find_doctrine(name: str, place: Place, beside: Path = Path(), depth: int = 0) -> Flying:
    """A name, a path to a .py file, or a path to a variant's .toml."""
    if name.lower().endswith((".py", ".toml")):
        where: Path | str = beside / name if (beside / name).is_file() else Path(name)
        title = Path(name).stem
    else:
        near = _near_at_hand()
        known = near if plain(name) in near else known_doctrines()
        title = place.choose(name, known, "doctrine")
        where = known[title]
    if where == "":
        return Mix(BEST)
    if isinstance(where, str):
        if (file := installed_file(where)) is None:
            raise place.error(
                f'the plug-in "{title}" names a module, {where}, that is not installed.'
            )
        return Found(title, Source(file.resolve().as_posix(), _read(file, place), where))
    if where.suffix.lower() == ".py":
        return Found(title, _source_at(where.resolve(), _read(where, place)))
    return _variant_at(where, title, depth)


def check_found_by_name(found: Found) -> None:
    """A variant is a data file, so it can name its doctrine but not point at the code."""
    try:
        named = [pilot.source.path for pilot in find_doctrine(found.code_name, Place()).pilots]
    except InputError:
        named = []
    if named != [found.source.path]:
        raise InputError(
            f"{found.source.path}: a variant finds its doctrine by name. Move this file to "
            f"{USER_FOLDER / found.source.path.name} and use it from there."
        )


def find_built_in(name: str, place: Place) -> Found:
    """Whatever files the user has."""
    title = place.choose(name, known := built_in_doctrines(), "built-in doctrine")
    return Found(title, _source_at(known[title].resolve(), _read(known[title], place)))


def mix_of(name: str, ways: Iterable[Way], find: Callable[[Setting], Flying]) -> Mix:
    def pilot(setting: Setting) -> Found:
        if isinstance(found := find(setting), Mix):
            raise (setting.place / "doctrine").error(
                f'"{found.name}" is not a single doctrine, so it can neither take parameters nor '
                "be part of a mix. Name another, such as admiral."
            )
        own = Variant(
            built_in=True,
            doctrine=setting.doctrine,
            parameters=setting.parameters,
            place=setting.place,
        )
        return evolve(found, variants=(*found.variants, own))

    def found_way(way: Way) -> FoundWay:
        roles = frozendict({role: pilot(setting) for role, setting in way.roles.items()})
        return FoundWay(pilot(way), roles, way.weight, way.about)

    return Mix(name, tuple(map(found_way, ways)))


def _variant_at(file: Path, title: str, depth: int) -> Flying:
    variant = read_variant(file)

    def find(setting: Setting) -> Flying:
        name, place = setting.doctrine, setting.place / "doctrine"
        if depth > _MOST_VARIANTS:
            raise place.error("leads round in a circle. Name a .py doctrine.")
        # ai/admiral.toml may vary the built-in admiral, which it hides.
        hides = plain(name) == plain(file.stem) and plain(name) in built_in_doctrines()
        if variant.built_in or hides:
            return find_built_in(name, place)
        return find_doctrine(name, place, file.parent, depth + 1)

    if not (variant.mix or variant.roles):
        inner = find(variant.ways[0])
        if isinstance(inner, Found) or not variant.parameters:
            return evolve(inner, name=title, variants=(*inner.variants, variant))
    return evolve(mix_of(title, variant.ways, find), variants=(variant,))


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
