"""Finding and reading data files."""

import json
import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ftsim.errors import InputError
from ftsim.model.names import find, suggest

Raw = dict[str, Any]
"""A table as the file has it, before any check."""

MOST_BYTES = 5_000_000
PACKAGE = Path(__file__).resolve().parent.parent
DATA = PACKAGE / "data"
_SLIPS = (
    ("(?m)^```", "Remove the lines that start with ```."),
    ("[\u201c\u201d]", 'Use straight quotes ("), not curly ones.'),
)


def shipped_folder(name: str) -> Path:
    """ai/ and scenarios/ lie inside the package in a wheel, and beside it in a checkout."""
    return PACKAGE / name if (PACKAGE / name).is_dir() else PACKAGE.parent / name


def files_in(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def locate(name: str, shipped: dict[str, Path], what: str, beside: Path = Path()) -> Path:
    """A shipped name, or else a path, with or without its .toml."""
    if found := find(name, shipped):
        return shipped[found]
    try:
        for path in (beside / name.strip(), beside / f"{name.strip()}.toml"):
            if path.is_file():
                return path
    except (OSError, ValueError):
        pass  # not even a possible path, so it is reported as a wrong name
    nearby = [path.name for path in files_in(beside).values()]
    raise InputError(f'no {what} or file "{name}". {suggest(name, [*shipped, *nearby])}')


def read_toml(path: Path) -> Raw:
    table: Raw = _read(path, tomllib.loads, "TOML")
    return table


def read_json(path: Path) -> Any:
    return _read(path, json.loads, "JSON")


def _read(path: Path, parse: Callable[[str], Any], language: str) -> Any:
    text = ""
    try:
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"{path}: is over the limit of {MOST_BYTES:,} bytes for a file.")
        # Text copied from a web page has no-break spaces.
        text = path.read_text(encoding="utf-8-sig").replace("\u00a0", " ")
        return parse(text)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: is not UTF-8 text. Save it again as UTF-8.") from None
    except RecursionError:
        raise InputError(f"{path}: is nested too deeply. Check its brackets.") from None
    except ValueError as error:
        remedy = next((say for slip, say in _SLIPS if re.search(slip, text)), "Check that line.")
        raise InputError(f"{path}: is not valid {language}: {error}. {remedy}") from None
