"""The layout of a folder of stored results. docs/stored-results.md describes it."""

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from attrs import Factory, frozen

from ftsim.engine.native.meaning import engine_version
from ftsim.errors import InputError
from ftsim.model.reading.files import is_file
from ftsim.model.reading.place import Place
from ftsim.model.reading.schema import structure
from ftsim.output.files import Kind
from ftsim.output.shell import command_line
from ftsim.play.keys import hash_of
from ftsim.study.storage.seals import unsealed

FORMAT = 2
RESULTS = Path("results")
MANIFEST, ANSWER, REPORT, ROWS = "manifest.json", "answer.json", "report.html", "rows"
LOCK, SIGN = ".lock", ".ftsim-results"
PAGE = Kind("a report", rb"(?s)\A<!doctype html>.*<footer>Made by ftsim [^<]*</footer>")
_PART = re.compile(r"([0-9]{4}|[1-9][0-9]{4,})-([0-9]{10})-([0-9]{10})\.parquet")
_OWN_JSON = rb'\A\{\s*"format":\s*[0-9]+,\s*"ftsim":|"command_line":\s*"ftsim '
_START_AGAIN = (
    "Restore it from a copy, or add --overwrite to the command that stored it, which plays every "
    "battle again."
)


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
    picks: dict[str, Any] = Factory(dict)
    """By side, how `best` flew it."""
    asked: str = ""
    """If it did, the key before that was known."""
    battles: Any = ()
    """The first and last of each stretch that is stored. A killed run may have stored more."""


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
    trials: dict[str, Any] = Factory(dict)
    """What `best` found, so that a run goes on with the same picks on any machine."""

    @property
    def is_of_this_engine(self) -> bool:
        engines = {matchup.engine for matchup in self.matchups}
        return self.format == FORMAT and engines <= {engine_version()}

    def repeat_in(self, folder: Path) -> str:
        """The last command that wrote here."""
        return f"{self.command_line} {command_line([folder_option(self.command), str(folder)])}"


def folder_option(command: str) -> str:
    """The option that names a command's folder. `design` gives --out to its design file."""
    return "--store" if command == "design" else "--out"


def read_stored(path: Path) -> bytes:
    """Empty if it is not a file. One that cannot be read is not thereby damaged."""
    try:
        return path.read_bytes() if path.is_file() else b""
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None


def read_stored_json(path: Path) -> Any:
    """None if it is not JSON."""
    try:
        return json.loads(read_stored(path))
    except ValueError, RecursionError:
        return None


def is_ours(folder: Path) -> bool:
    """Whether anything shows that ftsim stored results here, however broken they are."""
    if is_file(folder / SIGN) or parts_in(folder):
        return True
    files = (folder / name for name in (MANIFEST, ANSWER))
    return any(re.search(_OWN_JSON, read_stored(path)) for path in files)


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not is_ours(folder):
        why = f"its {MANIFEST} is not ftsim's" if is_file(path) else f"it has no {MANIFEST}"
        raise InputError(
            f"{folder}: holds no stored results, as {why}. Name the folder that a tournament "
            "printed, or that you gave to --out."
        )
    if not os.path.lexists(path):
        raise InputError(f"{path}: is missing. {_START_AGAIN}")
    raw = read_stored_json(path)
    stored_as = raw.get("format") if isinstance(raw, dict) else None
    if isinstance(stored_as, int) and stored_as > FORMAT:
        raise InputError(f"{path}: has format {stored_as}, which needs a later ftsim. Upgrade.")
    try:
        manifest = structure(raw if stored_as == 1 else unsealed(raw), Manifest, Place(str(path)))
    except InputError:
        manifest = None
    if manifest is None or (manifest.format == 1 and not _matches_its_hashes(manifest)):
        raise InputError(f"{path}: is damaged or has been altered. {_START_AGAIN}")
    return manifest


def _matches_its_hashes(manifest: Manifest) -> bool:
    """Format 1 has no seal, but each matchup's key is a hash of all its inputs."""
    return isinstance(manifest.seed, int) and all(
        matchup.key
        == hash_of(
            {
                "engine": matchup.engine,
                "scenario": manifest.inputs.get(matchup.scenario),
                "rules": manifest.inputs.get(matchup.rules),
                "doctrines": matchup.doctrines,
            }
        )
        for matchup in manifest.matchups
    )


def part_path(folder: Path, matchup: int, battles: range) -> Path:
    return folder / ROWS / f"{matchup:04}-{battles.start:010}-{battles.stop - 1:010}.parquet"


def parts_in(folder: Path) -> dict[int, list[range]]:
    """The battles that each part's name claims, in order, by matchup."""
    parts: dict[int, list[range]] = {}
    names = (_PART.fullmatch(path.name) for path in (folder / ROWS).glob("*"))
    for matchup, first, last in sorted(tuple(map(int, name.groups())) for name in names if name):
        parts.setdefault(matchup, []).append(range(first, last + 1))
    return parts


def part_paths(folder: Path, parts: dict[int, list[range]]) -> list[Path]:
    return [part_path(folder, number, part) for number, held in parts.items() for part in held]


def files_of(folder: Path, outputs: Iterable[Path] = ()) -> list[Path]:
    """What no other output may replace, whether or not it exists yet.

    The parts still to be written cannot be listed, so any that `outputs` name stand for them.
    """
    return [
        *(folder / name for name in (MANIFEST, ANSWER, ROWS, LOCK, SIGN)),
        *part_paths(folder, parts_in(folder)),
        *(folder / ROWS / path.name for path in outputs if _PART.fullmatch(path.name)),
    ]
