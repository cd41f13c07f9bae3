"""Keeping a study's rows, so that repeating the command goes on from where it stopped."""

import hashlib
import json
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from attrs import asdict, evolve
from filelock import FileLock, Timeout

from ftsim.engine.deployment import Integers
from ftsim.errors import FtsimError, InputError
from ftsim.model.schema import unstructure
from ftsim.study import manifest as layout
from ftsim.study.answer import Answer
from ftsim.study.manifest import Manifest, Matchup, part_path, parts_in, read_manifest
from ftsim.study.match import Match
from ftsim.study.outputs import write_whole
from ftsim.study.parts import decode, encode
from ftsim.study.saving import command_for
from ftsim.study.spec import Study
from ftsim.version import __version__

RESULTS = Path("results")
_PART_ROWS, _PART_SECONDS = 250_000, 3.0
"""A part is written when it reaches either, so that a kill loses little."""


class Store:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self._manifest = folder, manifest
        self._numbers = {matchup.key: at + 1 for at, matchup in enumerate(manifest.matchups)}
        self._parts = parts_in(folder)
        self._match: Match | None = None
        self._waiting: list[Integers] = []
        self._since = time.monotonic()

    def number(self, match: Match) -> int:
        return self._numbers[match.key]

    def enter(self, matches: Sequence[Match]) -> None:
        """List the matches in the manifest, before any row of theirs is written."""
        matchups, inputs = list(self._manifest.matchups), dict(self._manifest.inputs)
        for match in matches:
            if match.key not in self._numbers:
                scenario, rules = match.inputs["scenario"], match.inputs["rules"]
                matchup = Matchup(
                    key=match.key,
                    arguments=match.request.arguments(),
                    scenario=_hash(scenario),
                    rules=_hash(rules),
                    doctrines=match.inputs["doctrines"],
                    engine=match.inputs["engine"],
                )
                inputs |= {matchup.scenario: scenario, matchup.rules: rules}
                matchups.append(matchup)
                self._numbers[match.key] = len(matchups)
        self._manifest = evolve(self._manifest, matchups=tuple(matchups), inputs=inputs)
        _write_json(self.folder / layout.MANIFEST, asdict(self._manifest))

    def load(self, match: Match, wanted: range, take: Callable[[Integers], None]) -> list[range]:
        """Hand over the wanted rows that are stored, and give the stretches that are not."""
        number, missing, start = self.number(match), [], wanted.start
        for part in sorted(self._parts.get(number, ()), key=lambda part: part.start):
            held = range(max(start, part.start), min(wanted.stop, part.stop))
            if held:
                rows = decode(part_path(self.folder, number, part), match, part)
                take(rows[held.start - part.start : held.stop - part.start])
                missing.append(range(start, held.start))
                start = held.stop
        return [*missing, range(start, wanted.stop)]

    def add(self, match: Match, rows: Integers) -> None:
        if self._waiting and (
            match is not self._match or rows[0, 0] != self._waiting[-1][-1, 0] + 1
        ):
            self.flush()
        self._match = match
        self._waiting.append(rows)
        is_due = time.monotonic() - self._since > _PART_SECONDS
        if is_due or sum(map(len, self._waiting)) >= _PART_ROWS:
            self.flush()

    def flush(self) -> None:
        if self._match and self._waiting:
            rows, self._waiting = np.concatenate(self._waiting), []
            number, battles = self.number(self._match), range(rows[0, 0], rows[-1, 0] + 1)
            content = encode(rows, self._match, number, self._manifest.seed)
            write_whole(part_path(self.folder, number, battles), content)
            self._parts.setdefault(number, []).append(battles)
        self._since = time.monotonic()

    def conclude(self, answer: Answer) -> None:
        manifest = self._manifest
        stored = {"command": manifest.command, "command_line": manifest.command_line}
        stored |= {"study": manifest.study, "answer": answer.to_json()}
        _write_json(self.folder / layout.ANSWER, stored)


def _hash(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


def _write_json(path: Path, value: Any) -> None:
    write_whole(path, json.dumps(value).encode())


@contextmanager
def opened(
    study: Study, matches: Sequence[Match], out: str | Path | None, overwrite: bool
) -> Iterator[Store]:
    """With no `out`, the folder is named after the inputs, so that other inputs get another."""
    founders = tuple(sorted({match.key for match in matches}))
    name = study.file.stem if study.file else matches[0].request.name
    folder = Path(out or RESULTS / f"{name}-{_hash([founders, study.seed])[:8]}")
    fresh = Manifest(
        format=layout.FORMAT,
        ftsim=__version__,
        command=study.command,
        command_line=command_for(study),
        seed=study.seed,
        study=unstructure(study),
        founders=founders,
    )
    with _locked(folder):
        store = Store(folder, _carried_on(folder, fresh, matches, overwrite))
        try:
            yield store
        except KeyboardInterrupt:
            with suppress(FtsimError):
                store.flush()
            raise


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The system frees the lock when its holder dies, however that happens."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / ".lock").acquire(timeout=0)
    except Timeout:
        raise FtsimError(
            f"{folder}: another run is writing here. Wait for it, or choose another --out."
        ) from None
    except OSError as error:
        raise InputError(
            f"{folder}: cannot hold results: {error.strerror}. Choose another folder with --out."
        ) from None
    with lock:
        yield


def _carried_on(folder: Path, fresh: Manifest, matches: Sequence[Match], clear: bool) -> Manifest:
    """The manifest to go on with. A study may grow, but nothing that it has stored may change."""
    if not (folder / layout.MANIFEST).exists():
        if parts_in(folder) or (folder / layout.ANSWER).exists():
            raise InputError(f"{folder}: has results but no manifest. Choose another --out.")
        return fresh
    old = read_manifest(folder)
    for pattern in (".*.draft", f"{layout.ROWS}/.*.draft"):
        for draft in folder.glob(pattern):
            draft.unlink()
    if clear:
        # The manifest goes last, so that a kill part-way leaves no row without one.
        parts = (
            part_path(folder, n, part) for n, held in parts_in(folder).items() for part in held
        )
        for path in (folder / layout.ANSWER, folder / layout.REPORT, *parts):
            path.unlink(missing_ok=True)
        return fresh
    if change := _change(old, fresh, matches):
        raise InputError(
            f"{folder}: holds results from other inputs: {change}. Choose another folder with "
            "--out, or add --overwrite to replace them."
        )
    return evolve(fresh, matchups=old.matchups, inputs=old.inputs)


def _change(old: Manifest, fresh: Manifest, matches: Sequence[Match]) -> str:
    if old.command != fresh.command:
        return f"they are from ftsim {old.command}"
    if old.seed != fresh.seed:
        return f"their seed is {old.seed}"
    dropped = set(old.founders) - set(fresh.founders)
    stored = next((matchup for matchup in old.matchups if matchup.key in dropped), None)
    if stored is None:
        return ""
    now = next((m.inputs for m in matches if m.request.arguments() == stored.arguments), None)
    if now is None:
        return f"they include {' '.join(stored.arguments)}"
    for what, was, is_now in (
        ("ftsim's engine has", stored.engine, now["engine"]),
        ("the scenario has", stored.scenario, _hash(now["scenario"])),
        ("the rules have", stored.rules, _hash(now["rules"])),
    ):
        if was != is_now:
            return f"{what} changed"
    return "a doctrine has changed"
