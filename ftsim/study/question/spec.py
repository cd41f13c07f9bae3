"""A study: a question about battles, as a command, a Python call or a study file states it."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, TypedDict, get_origin

from attrs import evolve, field, frozen

from ftsim.errors import InputError
from ftsim.model.reading.files import Raw, is_file
from ftsim.model.reading.names import find, nearest, plain
from ftsim.model.reading.place import Place, place_field
from ftsim.model.reading.schema import Between, checked_table, is_table, keys_of, structure
from ftsim.model.reading.settings import MOST_DEPTH, get, parse_value
from ftsim.model.rules.rule_set import Mass
from ftsim.model.scenario.changes import Settings, setting, split_setting
from ftsim.model.scenario.loading import locate_scenario, read_scenario
from ftsim.output.files import Output

DEFAULT_SEED = 1
DEFAULT_BATTLES = 2000
MOST_BATTLES = 1_000_000_000
MOST_MATCHUPS = 5000
AS_WRITTEN = "as written"
"""The variant that changes nothing."""

Command = Literal["run", "tournament", "compare", "sweep", "balance", "league", "price", "design"]
OF_SCENARIOS = ("run", "tournament", "compare", "sweep", "balance")
OF_SHIPS = ("league", "price", "design")
"""These name no scenario, and play the standard engagements."""
type Names = str | Path | Iterable[str | Path] | None
type Doctrines = Mapping[str, Any] | Names
"""{"blue": "admiral"}, or as on the command line: ["blue=admiral", "charge"]."""

type Variants = Iterable[str | Mapping[str, Any]] | None
"""Each is "KEY=VALUE; KEY=VALUE", or a table with any of name, rules, doctrines and set."""
type Vary = Mapping[str, Any] | Iterable[str] | None
"""{"turns": [10, 20]}, {"turns": "10:20"} or ["turns=10:20"]."""

_OWN_KEYS: dict[str, tuple[str, ...]] = {
    "variants": ("tournament", "compare", "sweep", "balance"),
    "side": ("compare", "sweep", "balance"),
    "each_rule": ("compare",),
    "why": ("compare", "sweep"),
    "vary": ("sweep", "balance"),
    "labels": ("sweep", "balance"),
    "budget": ("balance",),
    **dict.fromkeys(("scenarios", "precision", "thorough"), OF_SCENARIOS),
    **dict.fromkeys(("designs", "fleets"), ("league",)),
    **dict.fromkeys(("items", "class"), ("price",)),
    **dict.fromkeys(("mass", "without", "generations"), ("design",)),
    "engagements": OF_SHIPS,
}
_SUBJECTS = {"league": "designs", "price": "items"}
"""The key for what a command's arguments name, if not scenarios."""
_LISTS = ("scenarios", "rules", "labels", "designs", "items", "without")
_SETTING = re.compile(r"""(?:(?<!\w)'[^']*'|"[^"]*"|[^;])+""")
"""Up to a semicolon that is not in quotes."""
_PLURALS = {
    "scenario": "scenarios",
    "doctrine": "doctrines",
    "variant": "variants",
    "label": "labels",
    "item": "items",
}


class Options(TypedDict, total=False):
    """What every study takes. docs/studies.md describes them."""

    rules: Names
    doctrines: Doctrines
    set: Settings
    n: int | None
    precision: float | str | None
    seed: int | None
    thorough: bool
    jobs: int | None
    scheduler: str | None
    out: str | Path | None
    overwrite: bool
    save: str | Path | None
    progress: bool
    outputs: Sequence[Output]
    """Files that the caller will write afterwards, to be checked before any battle."""


def with_outputs(options: Options, more: Iterable[Output]) -> Options:
    return options | {"outputs": [*options.get("outputs", ()), *more]}


HOW_TO_PLAY = ("jobs", "scheduler", "out", "overwrite", "save", "progress", "outputs")
"""The options that cannot change an answer, and so are no part of a study."""


@frozen(kw_only=True)
class Variant:
    """One way to play a scenario."""

    name: str = ""
    rules: str | None = None
    doctrines: tuple[str, ...] = ()
    set: frozendict[str, Any] = frozendict()
    place: Place = place_field()


@frozen(kw_only=True)
class Study:
    command: Command
    title: str = ""
    about: str = ""
    scenarios: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    doctrines: tuple[str, ...] = ()
    set: frozendict[str, Any] = frozendict()
    variants: tuple[Variant, ...] = ()
    side: str | None = None
    each_rule: bool = False
    why: bool = False
    thorough: bool = False
    vary: frozendict[str, Any] = frozendict()
    labels: tuple[str, ...] = ()
    """What tables and charts call the keys in `vary`."""
    budget: Annotated[float, Between(1, 1e6)] | None = None
    designs: tuple[str, ...] = ()
    fleets: bool = False
    items: tuple[str, ...] = ()
    class_: Annotated[int, Between(1, 12)] | None = None
    mass: tuple[Mass, Mass] | None = None
    without: tuple[str, ...] = ()
    generations: Annotated[int, Between(1, 1000)] | None = None
    engagements: str | None = None
    n: Annotated[int, Between(1, MOST_BATTLES)] | None = None
    precision: Annotated[float, Between(0.0001, 0.25)] | None = None
    seed: Annotated[int, Between(0, 2**63 - 1)] = DEFAULT_SEED
    place: Place = place_field()
    given: Mapping[str, Any] = field(factory=dict, eq=False)
    """What the caller stated, as against what a study file did."""
    variant_option: str = field(default="--variant", eq=False)

    @property
    def file(self) -> Path | None:
        return Path(self.place.file) if self.place.file else None


def study_in(name: str | Path) -> tuple[Raw, Path] | None:
    """The table of a study file, or None if `name` is a scenario."""
    path = locate_scenario(name)
    raw = read_scenario(path)
    return None if get(raw, "command") is None else (raw, path)


def make_study(command: Command | None, scenarios: Names, given: Mapping[str, Any]) -> Study:
    """From a caller's arguments. If they name a study file, the rest override what it says."""
    names = _names(scenarios) or []
    if not names and command not in OF_SHIPS:
        raise InputError("Name a scenario or a study file. `ftsim list` shows the shipped ones.")
    stated = {k: v for k, v in given.items() if k not in HOW_TO_PLAY and not is_unset(v)}
    repeats = _repeats(stated.get("set")) if command == "compare" else []
    if are_variants := bool(repeats) and "variants" not in stated:
        stated |= {"set": [s for s in stated["set"] if s not in repeats], "variants": repeats}
    origins: dict[Any, str] = {}
    subject = _SUBJECTS.get(str(command), "scenarios")
    raw, place = {"command": command, subject: names}, Place()
    if found := _study_named(names, command):
        if len(names) > 1:
            raise InputError(f"{found[1]}: is a study file, which names its own {subject}.")
        place = Place(str(found[1]), origins=origins)
        raw = _tidy(found[0], place, in_file=True)
        origins |= {(plain(key),): "" for key in stated}
    elif command is None or (command == "design" and names):
        raise InputError(
            f'{names[0]}: is not a study file. It needs a line like command = "{command or "run"}".'
        )
    stated = _tidy(stated, Place(), in_file=False)
    study = evolve(
        structure(_overridden(raw, stated), Study, place),
        given=stated,
        variant_option="--set" if are_variants else "--variant",
    )
    if command not in (None, study.command):
        raise (place / "command").error(f"is {study.command}. Run it with ftsim {study.command}.")
    for key, commands in _OWN_KEYS.items():
        if getattr(study, keys_of(Study)[key].name) and study.command not in commands:
            raise (place / key).error(f"belongs to {' and '.join(commands)}. Remove it.")
    if study.n and study.precision:
        raise (place / "precision").error("takes the place of n. Keep one of them.")
    if not study.scenarios and study.command in OF_SCENARIOS:
        raise (place / "scenarios").error("is missing or empty. Name at least one.")
    return study


def _study_named(names: list[str], command: Command | None) -> tuple[Raw, Path] | None:
    """A ship or a weapon may share its name with a scenario, so theirs must be a real file."""
    if command not in OF_SHIPS:
        return study_in(names[0])
    files = [Path(name) for first in names[:1] for name in (first, f"{first}.toml")]
    return next((study_in(f) for f in files if f.suffix.lower() == ".toml" and is_file(f)), None)


def _repeats(texts: Any) -> list[str]:
    """Those of KEY=VALUE settings whose key is given more than once."""
    listed = [str(text) for text in texts] if isinstance(texts, list | tuple) else []
    keys = Counter(plain(text.partition("=")[0]) for text in listed)
    return [text for text in listed if keys[plain(text.partition("=")[0])] > 1]


def _overridden(written: Raw, stated: Raw) -> Raw:
    """A study file's keys under the caller's, which leave its other settings and sides alone."""
    outdated = ["n", "precision"] * bool(stated.keys() & {"n", "precision"})
    outdated += ["labels"] * ("vary" in stated)
    raw = {key: value for key, value in written.items() if key not in outdated} | stated
    settings = stated.get("set", {})
    raw["set"] = {
        k: v for k, v in written.get("set", {}).items() if not find(k, settings)
    } | settings
    if all(_are_texts(each.get("doctrines")) for each in (written, stated)):
        sides = [split_doctrine(text)[0] for text in stated["doctrines"]]
        kept = [t for t in written["doctrines"] if find(split_doctrine(t)[0], sides) is None]
        raw["doctrines"] = kept * all(sides) + stated["doctrines"]
    return raw


def merged_options(asked: Mapping[str, Any], given: Mapping[str, Any]) -> Raw:
    """A caller's options over an earlier caller's, as they would be over a study file's."""
    stated = {
        key: value for key, value in given.items() if key not in HOW_TO_PLAY and not is_unset(value)
    }
    return _overridden(*(_tidy(each, Place(), in_file=False) for each in (dict(asked), stated)))


def _are_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(text, str) for text in value)


def is_unset(value: Any) -> bool:
    return (
        value is None or value is False or (isinstance(value, list | tuple | Mapping) and not value)
    )


def flattened(arguments: Iterable[Names]) -> list[Any]:
    """From a function that takes its names one by one, or as a list."""
    return [name for each in arguments for name in _names(each) or ()]


def _names(names: Any) -> Any:
    if isinstance(names, str | Path):
        return [os.fspath(names)]
    if isinstance(names, Iterable) and not isinstance(names, Mapping):
        return [os.fspath(name) if isinstance(name, Path) else name for name in names]
    return names


def _tidy(table: Any, place: Place, in_file: bool) -> Raw:
    """Bring the shorter ways of writing a key to the one that Study has."""
    raw: Raw = {}
    for written, value in checked_table(table, place).items():
        key = _PLURALS.get(plain(written), plain(written).replace("-", "_"))
        here = place / written
        if key in raw:
            raise here.error(f"says the same as {key}. Keep one.")
        if key in ("set", "vary"):
            value = _settings(value, here, flatten=in_file, as_text=key == "vary")
        elif key == "doctrines":
            value = doctrine_texts(value)
        elif key == "precision":
            value = _precision(value, here, in_file)
        elif key == "variants":
            listed = value if isinstance(value, list | tuple) else [value]
            value = [_variant(one, here / at, in_file) for at, one in enumerate(listed)]
        elif key == "mass":
            value = _masses(value, here)
        elif key in _LISTS and len(place.path) == 0:
            value = _names(value)
        raw[key] = os.fspath(value) if isinstance(value, Path) else value
    return raw


def _variant(written: Any, place: Place, in_file: bool) -> Raw:
    """Text is settings joined by semicolons."""
    if isinstance(written, str) and plain(written) == plain(AS_WRITTEN):
        return {"name": AS_WRITTEN}
    if isinstance(written, str):
        return {
            "set": _settings(_SETTING.findall(written) or [""], place, flatten=False, as_text=False)
        }
    if len(place.path) > 2:
        raise place.error("a variant cannot have variants. Remove it.")
    return _tidy(written, place, in_file)


def split_doctrine(text: str) -> tuple[str, str]:
    """The side, which is empty if none is named, and the doctrine."""
    side, equals, name = text.partition("=")
    is_bare = not equals or is_file(Path(text.strip()))
    return ("", text.strip()) if is_bare else (side.strip(), name.strip())


def doctrine_texts(value: Any) -> Any:
    if not isinstance(value, Mapping):
        return _names(value)
    listed = {side: _names(names) for side, names in value.items()}
    return [
        f"{side}={name}"
        for side, names in listed.items()
        for name in (names if isinstance(names, list) else [names])
    ]


def _settings(value: Any, place: Place, flatten: bool, as_text: bool, stem: str = "") -> Raw:
    """By whole key. `stem` is the key of the table that holds these."""
    if not isinstance(value, Mapping):
        texts = structure(_names(value), tuple[str, ...], place)
        if repeats := _repeats(texts):
            raise place.error(f"gives a key twice: {' and '.join(repeats[:2])}. Keep one.")
        pairs = (split_setting(text, place) for text in texts)
        return {key: text if as_text else parse_value(text) for key, text in pairs}
    if len(place.path) > MOST_DEPTH:
        raise place.error("is nested too deeply.")
    flat: Raw = {}
    for name, item in value.items():
        key = stem + name
        # TOML reads a.b = 1 as a table within a table. In quotes, "a.b" sets a whole value.
        is_nested = flatten and isinstance(item, dict) and "." not in name
        if is_nested and not (as_text and _names_values(key, item)):
            entries = _settings(item, place / name, flatten, as_text, f"{key}.")
        else:
            entries = {key: list(item) if isinstance(item, tuple | range) else item}
        if twice := entries.keys() & flat.keys():
            raise place.error(f"gives a key twice: {min(twice)}. Keep one.")
        flat |= entries
    return flat


def _names_values(key: str, table: Raw) -> bool:
    """Whether a table in `vary` names the values of `key`, and is not keys within it."""
    try:
        kind = setting(key, None).kind
    except InputError:
        return False
    if key == "rules":
        return all(isinstance(item, str) for item in table.values())
    if is_table(kind):
        return not any(nearest(name, keys_of(kind), 0.8) for name in table)
    is_numbered = get_origin(kind) is tuple and all(map(str.isdecimal, table))
    return not (kind is None or get_origin(kind) is frozendict or is_numbered)


def _masses(value: Any, place: Place) -> Any:
    """From "20:60", or one mass alone."""
    if isinstance(value, list | tuple):
        return list(value)
    if not (found := re.fullmatch(r"\s*([0-9]{1,9})\s*(?:[:-]\s*([0-9]{1,9})\s*)?", str(value))):
        raise place.error(
            f'must be the least and the most, as in "20:60", not "{str(value)[:60]}".'
        )
    return [int(found[1]), int(found[2] or found[1])]


def _precision(value: Any, place: Place, in_file: bool) -> Any:
    """Text with a per cent sign or, from Python, a share."""
    text = str(value).strip()
    try:
        number = float(text.removesuffix("%").replace(",", ".")) / (100 if "%" in text else 1)
    except ValueError:
        number = 0
    if not 0.0001 <= number <= 0.25:
        raise place.error(f'must be from "0.01%" to "25%", with the % sign, not "{text[:60]}".')
    if "%" not in text and (in_file or isinstance(value, str)):
        raise place.error(
            f'does {text} mean "{number:g}%" or "{number * 100:g}%"? Write it with the % sign.'
        )
    return number
