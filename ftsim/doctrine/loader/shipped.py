"""Telling ftsim's own doctrines from a user's, since in a checkout they share the folder ai/."""

import json
from functools import cache
from pathlib import Path

from ftsim.engine.native.meaning import meaning_of
from ftsim.model.reading.files import DATA, shipped_folder

RECORD = DATA / "shipped-doctrines.json"


@cache
def _recorded() -> dict[str, str]:
    """The meaning of each shipped file, by its name."""
    recorded: dict[str, str] = json.loads(RECORD.read_bytes())
    return recorded


def shipped_files() -> list[Path]:
    folder = shipped_folder("ai")
    return [folder / name for name in _recorded() if (folder / name).is_file()]


def is_as_shipped(name: str, text: str) -> bool:
    return name in _recorded() and _recorded()[name] == meaning_of(text)


def is_library_as_shipped() -> bool:
    texts = {path.name: path.read_text("utf-8-sig", "replace") for path in shipped_files()}
    return all(is_as_shipped(name, texts.get(name, "")) for name in _recorded())


def library_version() -> str:
    """It changes with any of the shipped files, as they now stand."""
    return meaning_of(*(path.read_text("utf-8-sig", "replace") for path in shipped_files()))
