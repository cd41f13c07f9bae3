"""--save-flying: a variant for each side, which flies just as that side was flown."""

import re
from pathlib import Path
from typing import Any

import tomli_w
from attrs import asdict

from ftsim.doctrine.loader.finding import check_found_by_name, is_best
from ftsim.errors import InputError
from ftsim.model.scenario.setup import Force
from ftsim.output.files import Kind, Output, check_outputs
from ftsim.play.draft import Draft
from ftsim.play.match import Match
from ftsim.study.answers.flying import in_words, ways_flown

_OPTION = "--save-flying"
_VARIANT = Kind("a variant")
_NO_FILE_NAME = re.compile(r'[<>:"/\\|?*\x00-\x1f]|^\.|^(con|prn|aux|nul|com\d|lpt\d)$', re.I)


def flying_files(match: Draft, folder: Path) -> list[Output]:
    """Before the trial. Whether one may replace a file is known only after it."""
    for force in match.setup.forces:
        _check_savable(match, force)
    return [Output(_OPTION, folder / f"{side}.toml", _VARIANT, True) for side in match.sides]


def save_flying(match: Match, folder: Path, overwrite: bool) -> None:
    files = []
    for force, file in zip(match.setup.forces, flying_files(match, folder), strict=True):
        text = _as_variant(match, force)
        files.append((Output(_OPTION, file.path, _VARIANT, overwrite).for_content(text), text))
    check_outputs([output for output, _ in files])
    for output, text in files:
        output.write(text)


def _check_savable(match: Draft, force: Force) -> None:
    """A variant stands in for the side's own doctrine, and for nothing else."""
    side, name = force.side, force.name
    if _NO_FILE_NAME.search(name):
        raise InputError(f'{_OPTION}: "{name}" cannot be a file\'s name. Rename the side.')
    own = match.doctrines[side.doctrine]
    if not any(flying is own for flying in match.flown[name]):
        raise InputError(f"{_OPTION}: every squadron of {name} has its own doctrine. Remove one.")
    for holder in (holder for owner, holder in match.holders if owner is side and holder):
        is_own_best = holder.doctrine and is_best(match.doctrines[holder.doctrine])
        if is_own_best or (holder.parameters and not holder.doctrine):
            key = "doctrine" if is_own_best else "parameters"
            raise (holder.place / key).error(
                f"cannot be saved by {_OPTION} with its side's flying. Move it to the side."
            )
    for pilot in (pilot for pilot in own.pilots if not pilot.source.is_built_in):
        check_found_by_name(pilot)


def _as_variant(match: Match, force: Force) -> bytes:
    ways, setup = ways_flown(match, force), match.setup
    tables: list[dict[str, Any]] = [{k: v for k, v in asdict(way).items() if v} for way in ways]
    pilots = match.flying(force.side, None).pilots
    head = {
        "about": f"{force.name} in {setup.scenario.name[:200]}, flown {in_words(ways)}"[:2000],
        "built_in": all(pilot.source.is_built_in for pilot in pilots),
    }
    one = {key: item for key, item in tables[0].items() if key not in ("weight", "about")}
    return tomli_w.dumps(head | ({"mix": tables} if tables[1:] else one)).encode()
