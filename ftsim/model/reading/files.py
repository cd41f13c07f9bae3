"""Finding and reading data files."""

import json
import os
import re
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ftsim.errors import InputError
from ftsim.model.reading.names import find, suggest

type Raw = dict[str, Any]
"""A table as the file has it, before any check."""

MOST_BYTES = 5_000_000
PACKAGE = Path(__file__).resolve().parents[2]
DATA = PACKAGE / "data"
_KINDS = {
    "command": "study",
    "sides": "scenario",
    "designs": "designs",
    **dict.fromkeys(("doctrine", "mix"), "variant"),
    **dict.fromkeys(("extends", "edition", "weapons", "switches", "modifiers"), "rules"),
}
_SLIPS = (
    ("(?m)^```", "Remove the lines that start with ```."),
    ("[\u201c\u201d]", 'Use straight quotes ("), not curly ones.'),
)


def shipped_folder(name: str) -> Path:
    """ai/ and scenarios/ lie inside the package in a wheel, and beside it in a checkout."""
    return PACKAGE / name if (PACKAGE / name).is_dir() else PACKAGE.parent / name


def files_in(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.glob("*.toml", case_sensitive=False))}


def bare_name(file: str) -> str:
    """Without its folder, or an ending in any case that is one of a data file's."""
    return re.sub(r"(?i)\.(toml|json)$", "", Path(file).name)


def is_shipped(path: Path) -> bool:
    return path.is_relative_to(DATA) or path.parent == shipped_folder("scenarios")


def is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (unlike Path's, it takes any text)


def locate(
    name: str,
    shipped: Mapping[str, Path],
    what: str,
    beside: Path = Path(),
    named_by: Path | None = None,
) -> Path:
    """A shipped name, or else a path, with or without its .toml.

    The user's file of a shipped name wins, unless it is another kind of file or is `named_by`,
    since a house ft2.toml that extends "ft2" means the shipped one.
    """
    if found := find(name, shipped):
        nearby = files_in(beside)
        own = nearby.get(find(name, nearby) or "")
        if own and is_file(own) and not own.samefile(shipped[found]):
            is_itself = named_by is not None and own.samefile(named_by)
            if not is_itself and _kind_of(own) in (None, _kind_of(shipped[found])):
                return own
        return shipped[found]
    for path in (beside / name.strip(), beside / f"{name.strip()}.toml"):
        if is_file(path):
            return path
    others = [path.name for path in files_in(beside).values()]
    raise InputError(f'no {what} or file "{name}". {suggest(name, [*shipped, *others])}')


def _kind_of(path: Path) -> str | None:
    """The key by which its kind is known. None leaves a doubtful file to its reader's errors."""
    raw = read_toml(path)
    return next((kind for key, kind in _KINDS.items() if find(key, raw)), None)


def as_seen_from(folder: Path, path: Path, shipped: Mapping[str, Path]) -> str:
    """The name by which a command or a file in `folder` finds `path`."""
    if shipped.get(path.stem) == path:
        is_hidden = locate(path.stem, shipped, "", folder) != path
        return path.as_posix() if is_hidden else path.stem
    # Windows has no relative path from one drive to another.
    is_near = path.absolute().drive.lower() == folder.absolute().drive.lower()
    return Path(os.path.relpath(path, folder) if is_near else path.absolute()).as_posix()


def stand_in_note(file: str | Path, what: str) -> str:
    if Path(file).is_relative_to(Path.cwd()):
        file = Path(file).relative_to(Path.cwd())
    return f"Your own {file} stands in for the shipped {what}."


def read_toml(path: Path) -> Raw:
    table: Raw = _read(path, tomllib.loads, "TOML")
    return table


def read_json(path: Path) -> Any:
    return _read(path, json.loads, "JSON")


def is_package(path: Path) -> bool:
    """Whether it is a whole game, as the game viewer saves one."""
    if path.suffix.lower() != ".json":
        return False
    raw = read_json(path)
    return isinstance(raw, dict) and "commands" in raw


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
