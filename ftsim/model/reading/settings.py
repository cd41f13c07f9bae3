"""Keys and values as a user types them, and writing one into a raw table."""

import json
import re
import tomllib
from collections.abc import Mapping
from copy import deepcopy
from functools import lru_cache
from typing import Any, Protocol

from ftsim.errors import InputError
from ftsim.model.reading.files import Raw
from ftsim.model.reading.names import find
from ftsim.model.reading.place import KeyPath, Origins, Place, plain_path

_STEP = re.compile(r"""\[(\d{1,6})\]|\.\s*"([^"]+)"|\.([^.\[\]"]+)""")
MOST_DEPTH = 20


class Setting(Protocol):
    """A value for one key, and the option or the place in a file that gave it."""

    @property
    def path(self) -> KeyPath: ...
    @property
    def value(self) -> Any: ...
    @property
    def origin(self) -> str: ...


@lru_cache(maxsize=4096)
def parse_path(key: str) -> KeyPath:
    steps = list(_STEP.finditer(f".{key.strip()}"))
    if "".join(step[0] for step in steps) != f".{key.strip()}" or len(steps) > MOST_DEPTH:
        raise InputError(f'"{key}" is not a key. Write one like sides.runner.ships[0].speed.')
    return tuple(int(step[1]) if step[1] else (step[2] or step[3]).strip() for step in steps)


def key_text(*path: str | int) -> str:
    """The key that `parse_path` reads as this path."""
    steps = (
        f"[{step}]" if isinstance(step, int) else f'."{step}"' if {*step} & {*".[]"} else f".{step}"
        for step in path
    )
    return "".join(steps).removeprefix(".")


def parse_value(text: str) -> Any:
    """A TOML value. Anything else is text, so that names and formulas need no quotes."""
    word = text.strip()
    try:
        return tomllib.loads(f"value = {word.lower() if word.isalpha() else word}")["value"]
    except ValueError, RecursionError:
        return word


def value_text(value: Any) -> str:
    """What `parse_value` reads as this value, free of the double quotes that Windows mangles."""
    is_word = isinstance(value, str) and value.isprintable() and not {*value} & {*";'\""}
    return value if is_word and value and parse_value(value) == value else toml_text(value, "'")


def toml_text(value: Any, quote: str = '"') -> str:
    """On one line, with text in these quotes wherever TOML allows them."""
    if isinstance(value, Mapping):
        pairs = (f"{toml_key(k, quote)} = {toml_text(item, quote)}" for k, item in value.items())
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(toml_text(item, quote) for item in value)}]"
    if quote == "'" and isinstance(value, str) and value.isprintable() and quote not in value:
        return f"'{value}'"
    value = int(value) if isinstance(value, float) and value.is_integer() else value
    # JSON's values are TOML's too, but for dates and this one character.
    return json.dumps(value, ensure_ascii=False, default=str).replace("\x7f", r"\u007f")


def toml_key(key: str, quote: str = '"') -> str:
    return key if re.fullmatch(r"[\w-]+", key, re.ASCII) else toml_text(key, quote)


def get(table: Any, key: str, default: Any = None) -> Any:
    """A raw table's value for `key`, however the key is spelt there."""
    found = find(key, table) if isinstance(table, dict) else None
    return default if found is None else table[found]


def value_at(raw: Any, path: KeyPath) -> Any:
    """None if there is no such value."""
    for step in path:
        if isinstance(raw, list):
            raw = raw[int(step)] if str(step).isdecimal() and int(step) < len(raw) else None
        else:
            raw = get(raw, str(step))
    return raw


def write(raw: Raw, path: KeyPath, value: Any, place: Place, origins: Origins) -> None:
    """`place` is that of `raw`, in what gave the value. A misspelt key is left to the schema."""
    holder: Any = raw
    for depth, step in enumerate(path, start=1):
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
        if is_new or depth == len(path):
            origins[plain_path(place.path)] = place.file
            holder[key] = deepcopy(value) if depth == len(path) else {}
        holder = holder[key]
    written = plain_path(place.path)
    for inner in [inner for inner in origins if inner[: len(written)] == written]:
        origins[inner] = place.file
