"""`--set KEY=VALUE`: changing one value of a raw table by its dotted path."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from copy import deepcopy
from typing import Any

from attrs import frozen

from ftsim.errors import InputError
from ftsim.model.files import Raw
from ftsim.model.names import find
from ftsim.model.place import KeyPath, Origins, Place, plain_path

Changes = Mapping[str, Any] | Iterable[str] | None
"""Settings as a caller gives them: {"turns": 12} or ["turns=12"]."""

_STEP = re.compile(r'\[(\d{1,6})\]|\.\s*"([^"]+)"|\.([^.\[\]"]+)')
_ORIGIN = "--set"
MOST_DEPTH = 20


@frozen
class Setting:
    path: KeyPath
    value: Any


def parse_path(key: str) -> KeyPath:
    steps = list(_STEP.finditer(f".{key.strip()}"))
    if "".join(step[0] for step in steps) != f".{key.strip()}" or len(steps) > MOST_DEPTH:
        raise InputError(f'"{key}" is not a key. Write one like sides.runner.ships[0].speed.')
    return tuple(int(step[1]) if step[1] else (step[2] or step[3]).strip() for step in steps)


def parse_value(text: str) -> Any:
    """A TOML value. Anything else is text, so that names and formulas need no quotes."""
    word = text.strip()
    try:
        return tomllib.loads(f"value = {word.lower() if word.isalpha() else word}")["value"]
    except (ValueError, RecursionError):
        return word


def as_mapping(changes: Changes) -> dict[str, Any]:
    if isinstance(changes, Mapping):
        return dict(changes)
    values = {}
    for text in [changes] if isinstance(changes, str) else changes or ():
        key, equals, value = text.partition("=")
        if not equals:
            raise InputError(f'{_ORIGIN} "{text}": write KEY=VALUE, as in turns=12.')
        values[key.strip()] = parse_value(value)
    return values


def parse_settings(changes: Changes) -> list[Setting]:
    return [Setting(parse_path(key), value) for key, value in as_mapping(changes).items()]


def get(table: Any, key: str, default: Any = None) -> Any:
    """A raw table's value for `key`, however the key is spelt there."""
    found = find(key, table) if isinstance(table, dict) else None
    return default if found is None else table[found]


def apply(setting: Setting, raw: Raw, origins: Origins) -> None:
    """Write the setting into `raw`. A misspelt key is left for the schema to name."""
    holder: Any = raw
    place = Place(_ORIGIN)
    for depth, step in enumerate(setting.path, start=1):
        key: Any = step
        if isinstance(holder, list):
            key = int(step) if str(step).isdecimal() and len(str(step)) < 7 else len(holder)
            if key >= len(holder):
                raise place.error(f"is a list. Choose an entry from [0] to [{len(holder) - 1}].")
        elif isinstance(holder, dict) and isinstance(step, str):
            key = find(step, holder) or step
        else:
            raise place.error(f'has no part "{step}". Set the whole value instead.')
        place /= key
        is_new = isinstance(holder, dict) and key not in holder
        if is_new or depth == len(setting.path):
            origins[plain_path(place.path)] = _ORIGIN
            holder[key] = deepcopy(setting.value) if depth == len(setting.path) else {}
        holder = holder[key]
    written = plain_path(place.path)
    for path in [path for path in origins if path[: len(written)] == written]:
        origins[path] = _ORIGIN
