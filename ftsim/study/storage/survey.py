"""Finding what is missing from a folder of stored results, and what has been altered."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from attrs import frozen

from ftsim.study.question.spec import OF_SHIPS
from ftsim.study.storage import manifest as layout
from ftsim.study.storage.manifest import (
    Manifest,
    part_path,
    parts_in,
    read_stored,
    read_stored_json,
)
from ftsim.study.storage.seals import sealed_part, unsealed
from ftsim.study.storage.stretches import without
lazy from ftsim.study.storage import format_1

type Battles = dict[int, list[range]]
"""By matchup."""


@frozen
class Survey:
    sound: Battles
    """A stretch for each part that is as it was stored."""
    lost: Battles
    """Once stored, and in no sound part."""
    altered: list[Path]
    """Whatever else has the name of a part."""
    answer: dict[str, Any] | None
    is_answer_altered: bool


def survey_of(folder: Path, manifest: Manifest) -> Survey:
    raw = read_stored_json(folder / layout.ANSWER)
    if manifest.format == 1:
        claims = format_1.claims_in(raw, manifest)
        answer = None if claims is None else raw
        due = {number: [range(claim.battles)] for number, claim in (claims or {}).items()}
        passing = partial(format_1.passing, folder, manifest, claims or {})
    else:
        answer = _own_answer(raw, manifest)
        due = {
            number: [range(first, last + 1) for first, last in matchup.battles]
            for number, matchup in enumerate(manifest.matchups, 1)
        }
        passing = partial(_sealed, folder, manifest)
    sound, altered = _sound(folder, manifest, passing)
    lost = {}
    for number in range(1, len(manifest.matchups) + 1):
        recorded, parts = due.get(number, []), sound.get(number, [])
        # Battles are stored in order, so a part that was never recorded vouches for those before.
        later = range(recorded[-1].stop if recorded else 0, parts[-1].stop if parts else 0)
        # In the standard engagements each bout has dice of its own, with gaps between.
        if gaps := without([*recorded, *[later] * (manifest.command not in OF_SHIPS)], parts):
            lost[number] = gaps
    is_altered = answer is None and os.path.lexists(folder / layout.ANSWER)
    return Survey(sound, lost, altered, answer, is_altered)


def _sound(
    folder: Path, manifest: Manifest, passing: Callable[[int, list[range]], list[range]]
) -> tuple[Battles, list[Path]]:
    """The parts that pass and repeat no battle, and the paths of the rest."""
    sound: Battles = {}
    altered = []
    for number, parts in parts_in(folder).items():
        kept: list[range] = []
        for part in passing(number, parts) if 1 <= number <= len(manifest.matchups) else ():
            if kept and part.start == kept[-1].start:
                kept.pop()  # the longer of the two comes later
            if not kept or part.start >= kept[-1].stop:
                kept.append(part)
        if kept:
            sound[number] = kept
        good = set(kept)
        altered += [part_path(folder, number, part) for part in parts if part not in good]
    return sound, altered


def _sealed(folder: Path, manifest: Manifest, number: int, parts: list[range]) -> list[range]:
    def is_sealed(part: range) -> bool:
        path, key = part_path(folder, number, part), manifest.matchups[number - 1].key
        content = read_stored(path)
        return content == sealed_part(content, path.name, key, manifest.seed)

    return list(filter(is_sealed, parts))


def _own_answer(raw: Any, manifest: Manifest) -> dict[str, Any] | None:
    """A manifest only grows, so the matchups that an answer knew of come first in it."""
    answer = unsealed(raw)
    if answer is None or "matchups" not in answer:
        return None
    keys = [matchup.key for matchup in manifest.matchups[: len(answer["matchups"])]]
    own = {"command": manifest.command, "seed": manifest.seed, "matchups": keys}
    return answer if all(answer.get(key) == value for key, value in own.items()) else None
