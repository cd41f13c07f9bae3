"""A study: a question about battles, as a command, a Python call or a study file states it."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, TypedDict

from attrs import Factory, frozen

from ftsim.errors import InputError
from ftsim.model.files import Raw, read_toml
from ftsim.model.loading import locate_scenario
from ftsim.model.names import find, plain
from ftsim.model.place import Place, place_field
from ftsim.model.schema import Between, checked_table, structure
from ftsim.model.settings import MOST_DEPTH, Changes, as_mapping, get

DEFAULT_SEED = 1
DEFAULT_BATTLES = 2000
MOST_BATTLES = 1_000_000_000
MOST_MATCHUPS = 5000

Command = Literal["run", "tournament", "compare", "sweep", "balance"]
Names = str | Path | Iterable[str | Path] | None
Doctrines = Mapping[str, Any] | Names
"""{"blue": "admiral"}, or as on the command line: ["blue=admiral", "charge"]."""

Variants = Iterable[str | Mapping[str, Any]] | None
"""Each is "KEY=VALUE; KEY=VALUE", or a table with any of name, rules, doctrines and set."""
Vary = Mapping[str, Any] | Iterable[str] | None
"""{"turns": [10, 20]}, {"turns": "10:20"} or ["turns=10:20"]."""

_OWN_KEYS: dict[str, tuple[str, ...]] = {
    "variants": ("tournament", "compare", "sweep", "balance"),
    "side": ("compare", "sweep", "balance"),
    "each_rule": ("compare",),
    "vary": ("sweep", "balance"),
    "labels": ("sweep", "balance"),
    "budget": ("balance",),
}
_PLURALS = {
    "scenario": "scenarios",
    "doctrine": "doctrines",
    "variant": "variants",
    "label": "labels",
}


class Options(TypedDict, total=False):
    """What every study takes. docs/studies.md describes them."""

    rules: Names
    doctrines: Doctrines
    set: Changes
    n: int | None
    precision: float | str | None
    seed: int | None
    jobs: int | None
    scheduler: str | None
    out: str | Path | None
    overwrite: bool
    save: str | Path | None
    progress: bool


HOW_TO_PLAY = ("jobs", "scheduler", "out", "overwrite", "save", "progress")
"""The options that cannot change an answer, and so are no part of a study."""


@frozen(kw_only=True)
class Variant:
    """One way to play a scenario."""

    name: str = ""
    rules: str | None = None
    doctrines: tuple[str, ...] = ()
    set: dict[str, Any] = Factory(dict)
    place: Place = place_field()


@frozen(kw_only=True)
class Study:
    command: Command
    title: str = ""
    about: str = ""
    scenarios: tuple[str, ...]
    rules: tuple[str, ...] = ()
    doctrines: tuple[str, ...] = ()
    set: dict[str, Any] = Factory(dict)
    variants: tuple[Variant, ...] = ()
    side: str | None = None
    each_rule: bool = False
    vary: dict[str, Any] = Factory(dict)
    labels: tuple[str, ...] = ()
    """What tables and charts call the keys in `vary`."""
    budget: Annotated[float, Between(1, 1e6)] | None = None
    n: Annotated[int, Between(1, MOST_BATTLES)] | None = None
    precision: Annotated[float, Between(0.0001, 0.25)] | None = None
    seed: Annotated[int, Between(0, 2**63 - 1)] = DEFAULT_SEED
    place: Place = place_field()

    @property
    def file(self) -> Path | None:
        return Path(self.place.file) if self.place.file else None


def study_in(name: str | Path) -> tuple[Raw, Path] | None:
    """The table of a study file, or None if `name` is a scenario."""
    path = locate_scenario(name)
    raw = read_toml(path)
    return None if get(raw, "command") is None else (raw, path)


def make_study(command: Command | None, scenarios: Names, given: Mapping[str, Any]) -> Study:
    """From a caller's arguments. If they name a study file, the rest override what it says."""
    names = _names(scenarios)
    if not names:
        raise InputError("Name a scenario or a study file. `ftsim list` shows the shipped ones.")
    stated = {k: v for k, v in given.items() if k not in HOW_TO_PLAY and not _is_unset(v)}
    stated = _repeats_as_variants(stated) if command == "compare" else stated
    origins: dict[Any, str] = {}
    raw, place = {"command": command, "scenarios": names}, Place()
    if found := study_in(names[0]):
        if len(names) > 1:
            raise InputError(f"{found[1]}: is a study file, which names its own scenarios.")
        place = Place(str(found[1]), origins=origins)
        raw = _tidy(found[0], place, in_file=True)
        origins |= {(plain(key),): "" for key in stated}
    elif command is None:
        raise InputError(f'{names[0]}: is not a study file. It needs a line like command = "run".')
    if stated.keys() & {"n", "precision"}:
        raw = {key: value for key, value in raw.items() if key not in ("n", "precision")}
    stated = _tidy(stated, Place(), in_file=False)
    raw |= stated | {"set": dict(raw.get("set") or {}) | stated.get("set", {})}
    study = structure(raw, Study, place)
    if command not in (None, study.command):
        raise (place / "command").error(f"is {study.command}. Run it with ftsim {study.command}.")
    for key, commands in _OWN_KEYS.items():
        if getattr(study, key) and study.command not in commands:
            raise (place / key).error(f"belongs to {' and '.join(commands)}. Remove it.")
    if study.n and study.precision:
        raise (place / "precision").error("takes the place of n. Keep one of them.")
    if not study.scenarios:
        raise (place / "scenarios").error("is empty. Name at least one.")
    return study


def _repeats(texts: Any) -> list[str]:
    """Those of KEY=VALUE settings whose key is given more than once."""
    listed = [str(text) for text in texts] if isinstance(texts, list | tuple) else []
    keys = Counter(plain(text.partition("=")[0]) for text in listed)
    return [text for text in listed if keys[plain(text.partition("=")[0])] > 1]


def _repeats_as_variants(stated: Raw) -> Raw:
    repeats = _repeats(stated.get("set"))
    if not repeats or "variants" in stated:
        return stated
    return stated | {"set": [s for s in stated["set"] if s not in repeats], "variants": repeats}


def _is_unset(value: Any) -> bool:
    return value is None or value is False or (isinstance(value, list | tuple | dict) and not value)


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
            value = _precision(value, here)
        elif key == "variants":
            listed = value if isinstance(value, list | tuple) else [value]
            value = [_variant(one, here / at, in_file) for at, one in enumerate(listed)]
        elif key in ("scenarios", "rules", "labels") and len(place.path) == 0:
            value = _names(value)
        raw[key] = os.fspath(value) if isinstance(value, Path) else value
    return raw


def _variant(written: Any, place: Place, in_file: bool) -> Raw:
    """Text is settings joined by semicolons."""
    if isinstance(written, str):
        return {"set": _settings(written.split(";"), place, flatten=False, as_text=False)}
    if len(place.path) > 2:
        raise place.error("a variant cannot have variants. Remove it.")
    return _tidy(written, place, in_file)


def split_doctrine(text: str) -> tuple[str, str]:
    """The side, which is empty if none is named, and the doctrine."""
    side, _, name = text.rpartition("=")
    return side.strip(), name.strip()


def doctrine_texts(value: Any) -> Any:
    if not isinstance(value, Mapping):
        return _names(value)
    listed = {side: _names(names) for side, names in value.items()}
    return [
        f"{side}={name}"
        for side, names in listed.items()
        for name in (names if isinstance(names, list) else [names])
    ]


def _settings(value: Any, place: Place, flatten: bool, as_text: bool) -> Raw:
    if not isinstance(value, Mapping):
        texts = structure(_names(value), tuple[str, ...], place)
        if repeats := _repeats(texts):
            raise place.error(f"gives a key twice: {' and '.join(repeats[:2])}. Keep one.")
        if bare := [text for text in texts if "=" not in text]:
            raise place.error(f'"{bare[0]}" needs a value. Write KEY=VALUE, as in turns=12.')
        if not as_text:
            return as_mapping(texts)
        return {key.strip(): values for key, _, values in (text.partition("=") for text in texts)}
    if len(place.path) > MOST_DEPTH:
        raise place.error("is nested too deeply.")
    flat: Raw = {}
    for key, item in value.items():
        # TOML reads a.b = 1 as a table within a table. In quotes, "a.b" sets a whole value.
        if flatten and isinstance(item, dict) and "." not in key:
            inner = _settings(item, place / key, flatten, as_text)
            flat |= {f"{key}.{rest}": leaf for rest, leaf in inner.items()}
        else:
            flat[find(key, flat) or key] = list(item) if isinstance(item, tuple | range) else item
    return flat


def _precision(value: Any, place: Place) -> Any:
    """A share, or text with a per cent sign."""
    text = str(value).strip()
    try:
        number = float(text.removesuffix("%").replace(",", ".")) / (100 if "%" in text else 1)
    except ValueError:
        number = 0
    if not 0.0001 <= number <= 0.25:
        raise place.error(f'must be from "0.01%" to "25%", with the % sign, not "{text[:60]}".')
    return number
