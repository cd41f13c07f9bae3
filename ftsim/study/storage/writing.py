"""Keeping a study's rows, so that repeating the command goes on from where it stopped."""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from attrs import asdict, evolve

from ftsim.engine.results.columns import Integers
from ftsim.errors import FtsimError, InputError
from ftsim.model.reading.files import is_file
from ftsim.model.reading.schema import unstructure
from ftsim.output.files import write_whole
from ftsim.play.keys import hash_of
from ftsim.play.match import Match
from ftsim.study.answers.answer import Answer
from ftsim.study.question.saving import command_for
from ftsim.study.question.spec import Study
from ftsim.study.storage import manifest as layout
from ftsim.study.storage.folder import clear, held, outdate_report, remove, sign, sweep_drafts
from ftsim.study.storage.manifest import Manifest, Matchup, part_path, read_manifest
from ftsim.study.storage.parts import decode, encode
from ftsim.study.storage.seals import sealed_json, sealed_part
from ftsim.study.storage.stretches import in_words, joined, listed, without
from ftsim.study.storage.survey import survey_of
from ftsim.version import __version__

_PART_ROWS, _PART_SECONDS = 250_000, 3.0
"""A part is written when it reaches either, so that a kill loses little."""


class Store:
    def __init__(self, folder: Path, manifest: Manifest, question: dict[str, Any]) -> None:
        self.folder, self._manifest, self._question = folder, manifest, question
        self._numbers = {matchup.key: at + 1 for at, matchup in enumerate(manifest.matchups)}
        self._found = survey_of(folder, manifest)
        self._parts = {number: list(parts) for number, parts in self._found.sound.items()}
        self._lost = dict(self._found.lost)
        """What the folder is still to get back, unless this run has played it."""
        self.notes: list[str] = []
        """What was wrong with the folder, and what came of it. `conclude` writes them."""
        self._match: Match | None = None
        self._waiting: list[Integers] = []
        self._since = time.monotonic()

    def discard_damage(self) -> None:
        """The manifest goes first, so that what is lost is still known after a kill."""
        self.record()
        for path in self._found.altered:
            remove(path)
        if self._found.is_answer_altered:
            remove(self.folder / layout.ANSWER)

    def number(self, match: Match) -> int:
        return self._numbers[match.key]

    @property
    def trials(self) -> dict[str, Any]:
        return self._manifest.trials

    def enter(self, matches: Sequence[Match], trials: dict[str, Any]) -> None:
        """List the matches in the manifest, before any row of theirs is written."""
        matchups, inputs = list(self._manifest.matchups), dict(self._manifest.inputs)
        for match in matches:
            if match.key not in self._numbers:
                scenario, rules = match.inputs["scenario"], match.inputs["rules"]
                matchup = Matchup(
                    key=match.key,
                    arguments=match.request.arguments(),
                    scenario=hash_of(scenario),
                    rules=hash_of(rules),
                    doctrines=match.inputs["doctrines"],
                    engine=match.inputs["engine"],
                    picks=match.pick_inputs,
                    asked=match.asked * bool(match.picks),
                )
                inputs |= {matchup.scenario: scenario, matchup.rules: rules}
                matchups.append(matchup)
                self._numbers[match.key] = len(matchups)
        self._manifest = evolve(
            self._manifest, matchups=tuple(matchups), inputs=inputs, trials=dict(trials)
        )
        self.record()

    def record(self) -> None:
        """Write the manifest, with the battles that the folder should hold."""
        matchups = []
        for number, matchup in enumerate(self._manifest.matchups, 1):
            due = joined([*self._parts.get(number, ()), *self._lost.get(number, ())])
            matchups.append(evolve(matchup, battles=[[s.start, s[-1]] for s in due]))
        self._manifest = evolve(self._manifest, matchups=tuple(matchups))
        write_whole(self.folder / layout.MANIFEST, sealed_json(asdict(self._manifest)))

    def gaps(self, match: Match) -> list[range]:
        """The battles that the folder once held of this match, and still lacks."""
        self.flush()
        return self._lacking(self.number(match))

    def _lacking(self, number: int) -> list[range]:
        return without(self._lost.get(number, ()), self._parts.get(number, ()))

    def load(self, match: Match, wanted: range) -> Iterator[Integers]:
        """Those of the wanted rows that are stored."""
        number = self.number(match)
        for part in sorted(self._parts.get(number, ()), key=lambda part: part.start):
            if both := range(max(wanted.start, part.start), min(wanted.stop, part.stop)):
                rows = decode(part_path(self.folder, number, part), match)
                yield rows[both.start - part.start : both.stop - part.start]

    def missing(self, match: Match, wanted: range) -> list[range]:
        return without([wanted], self._parts.get(self.number(match), ()))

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
            path, seed = part_path(self.folder, number, battles), self._manifest.seed
            content = encode(rows, self._match, number, seed)
            write_whole(path, sealed_part(content, path.name, self._match.key, seed))
            self._parts.setdefault(number, []).append(battles)
        self._since = time.monotonic()

    def conclude(self, answer: Answer) -> None:
        self.flush()
        self.notes = self._account_of_damage()
        # What this run did not play is no part of its answer, and must not bar its report.
        self._lost = {}
        self.record()
        manifest = self._manifest
        stored = {
            "command": manifest.command,
            "command_line": manifest.command_line,
            "shared": self._question,
            "study": manifest.study,
            "seed": manifest.seed,
            "matchups": [matchup.key for matchup in manifest.matchups],
            "answer": answer.to_json(),
        }
        path, content = self.folder / layout.ANSWER, sealed_json(stored)
        if not is_file(path) or path.read_bytes() != content:
            outdate_report(self.folder)
        write_whole(path, content)

    def _account_of_damage(self) -> list[str]:
        found = self._found
        dropped = {number: self._lacking(number) for number in found.lost}
        played = {number: without(lost, dropped[number]) for number, lost in found.lost.items()}
        notes = {
            "Parts that were damaged, altered or out of place were deleted": listed(
                [str(path) for path in found.altered]
            ),
            "Stored battles were missing or altered, and were played again": in_words(played),
            "Stored battles that this answer does not use were missing or altered, and are left "
            "out of the rows": in_words(dropped),
            "The stored answer was damaged or altered, and was worked out again": (
                str(self.folder / layout.ANSWER) * found.is_answer_altered
            ),
        }
        return [f"{what}: {which}." for what, which in notes.items() if which]


@contextmanager
def opened(
    study: Study,
    matches: Sequence[Match],
    out: str | Path | None,
    overwrite: bool,
    question: dict[str, Any],
) -> Iterator[Store]:
    """With no `out`, the folder is named after the inputs, so that other inputs get another."""
    founders = tuple(sorted({match.key for match in matches}))
    name = study.file.stem if study.file else matches[0].request.name
    folder = Path(out or layout.RESULTS / f"{name}-{hash_of([founders, study.seed])[:8]}")
    fresh = Manifest(
        format=layout.FORMAT,
        ftsim=__version__,
        command=study.command,
        command_line=command_for(study)
        if question["command_line"]
        else f"ftsim rerun {question['code']}",
        seed=study.seed,
        study=unstructure(study),
        founders=founders,
    )
    with held(folder, overwrite, layout.folder_option(study.command)):
        if overwrite:
            clear(folder)
        store = Store(folder, _carried_on(folder, fresh, matches), question)
        sign(folder)
        sweep_drafts(folder)
        store.discard_damage()
        try:
            yield store
        except KeyboardInterrupt, FtsimError:
            with suppress(FtsimError):
                store.flush()
            with suppress(FtsimError):
                store.record()
            raise


def _carried_on(folder: Path, fresh: Manifest, matches: Sequence[Match]) -> Manifest:
    """The manifest to go on with. A study may grow, but nothing that it has stored may change."""
    rows = folder / layout.ROWS
    if rows.is_symlink() or (rows.exists() and not rows.is_dir()):
        raise InputError(f"{rows}: is not an ordinary folder. Move it away, or add --overwrite.")
    is_begun = any(os.path.lexists(folder / name) for name in (layout.MANIFEST, layout.ANSWER))
    if not (is_begun or layout.parts_in(folder)):
        return fresh
    old = read_manifest(folder)
    option = layout.folder_option(fresh.command)
    remedy = f"Choose another folder with {option}, or add --overwrite to replace them."
    if not old.is_of_this_engine:
        raise InputError(
            f"{folder}: ftsim's engine has changed since these results were stored, so no battles "
            f"can be added to them, though report and replay still open them. {remedy}"
        )
    if change := _change(old, fresh, matches):
        raise InputError(f"{folder}: holds results from other inputs: {change}. {remedy}")
    return evolve(fresh, matchups=old.matchups, inputs=old.inputs, trials=old.trials)


def _change(old: Manifest, fresh: Manifest, matches: Sequence[Match]) -> str:
    if old.command != fresh.command:
        return f"they are from ftsim {old.command}"
    if old.seed != fresh.seed:
        return f"their seed is {old.seed}"
    dropped = set(old.founders) - set(fresh.founders)
    stored = next((each for each in old.matchups if (each.asked or each.key) in dropped), None)
    if stored is None:
        return ""
    now = next((m.inputs for m in matches if m.request.arguments() == stored.arguments), None)
    if now is None:
        return f"they include {' '.join(stored.arguments)}"
    for what, was, is_now in (
        ("the scenario has", stored.scenario, hash_of(now["scenario"])),
        ("the rules have", stored.rules, hash_of(now["rules"])),
    ):
        if was != is_now:
            return f"{what} changed"
    return "a doctrine has changed"
