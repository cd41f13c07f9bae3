"""The layout of a folder of stored results. docs/stored-results.md describes it."""

import json
from pathlib import Path
from typing import Any

from attrs import Factory, frozen

from ftsim.errors import InputError
from ftsim.model.place import Place
from ftsim.model.schema import structure

FORMAT = 1
MANIFEST, ANSWER, REPORT, ROWS = "manifest.json", "answer.json", "report.html", "rows"


@frozen(kw_only=True)
class Matchup:
    key: str
    """A hash of all that decides its battles but the seed."""
    arguments: Any
    """As given to `ftsim replay`."""
    scenario: str
    rules: str
    """Both are keys of Manifest.inputs."""
    doctrines: dict[str, Any]
    engine: str


@frozen(kw_only=True)
class Manifest:
    format: int
    ftsim: str
    command: str
    command_line: Any
    seed: Any
    study: Any
    founders: tuple[str, ...]
    """The keys of the matchups by which the study is recognised."""
    matchups: tuple[Matchup, ...] = ()
    """Matchup n is at place n - 1."""
    inputs: dict[str, Any] = Factory(dict)
    """Each resolved scenario and rule set, once, by its hash."""


def read_stored_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: is damaged: {error}. Restore it from a copy.") from None


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise InputError(
            f"{folder}: holds no stored results, as it has no {MANIFEST}. Name the folder that a "
            "tournament printed, or that you gave to --out."
        )
    raw = read_stored_json(path)
    stored_as = raw.get("format") if isinstance(raw, dict) else None
    if not isinstance(stored_as, int):
        raise InputError(f"{path}: is not ftsim's. Choose another folder.")
    if stored_as != FORMAT:
        raise InputError(f"{path}: has format {stored_as}, which needs a later ftsim. Upgrade.")
    return structure(raw, Manifest, Place(str(path)))


def part_path(folder: Path, matchup: int, battles: range) -> Path:
    return folder / ROWS / f"{matchup:04}-{battles.start:010}-{battles.stop - 1:010}.parquet"


def parts_in(folder: Path) -> dict[int, list[range]]:
    """The battles of each stored part, in order, by matchup."""
    parts: dict[int, list[range]] = {}
    digits = "[0-9]"
    for path in sorted((folder / ROWS).glob(f"{digits * 4}*-{digits * 10}-{digits * 10}.parquet")):
        matchup, first, last = map(int, path.stem.split("-"))
        parts.setdefault(matchup, []).append(range(first, last + 1))
    return parts
