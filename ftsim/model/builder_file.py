"""JSON saved by ftShipBuilder: one ship, a fleet or a list of fleets."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from ftsim.model.builder_ship import UnsupportedError, design_of, text_of
from ftsim.model.design import Design, DesignFile
from ftsim.model.files import read_json
from ftsim.model.names import plain
from ftsim.model.place import Place
from ftsim.model.scenario import MOST_SHIPS
from ftsim.model.schema import checked_table
from ftsim.model.settings import get

RULES = "fleet-book"
_Ships = list[tuple[Any, Place]]


def read_builder_file(path: Path) -> DesignFile:
    top = Place(str(path))
    listed = list(_fleets_in(read_json(path), top))
    if not 0 < (total := sum(len(ships) for _, ships in listed)) <= MOST_SHIPS:
        raise top.error(f"holds {total:,} ships. A file must hold from 1 to {MOST_SHIPS:,}.")
    entries: dict[str, tuple[str, Design | str]] = {}
    fleets: dict[str, tuple[str, ...]] = {}
    for title, ships in listed:
        names = tuple(_enter(entries, ship, place, path.stem) for ship, place in ships)
        fleets[next(n for n in _numbered(title or path.stem) if n not in fleets)] = names
    return DesignFile(
        {name: entry for name, entry in entries.values() if isinstance(entry, Design)},
        {name: entry for name, entry in entries.values() if isinstance(entry, str)},
        fleets,
        RULES,
    )


def _fleets_in(raw: Any, place: Place) -> Iterator[tuple[str, _Ships]]:
    """Each fleet's name and ships. Ships that are in no fleet make one together."""
    items = [(item, place / at) for at, item in enumerate(raw)] if isinstance(raw, list) else None
    loose = []
    for item, here in [(raw, place)] if items is None else items:
        table = checked_table(item, here)
        if (ships := get(table, "ships")) is not None:
            if not isinstance(ships, list):
                raise (here / "ships").error("must be a list of ships in [brackets].")
            placed = [(ship, here / "ships" / at) for at, ship in enumerate(ships)]
            yield text_of(table, "name", here), placed
        elif any(get(table, key) is not None for key in ("hull", "mass", "systems")):
            loose.append((table, here))
        else:
            raise here.error(
                'is neither a ship, which has "hull", nor a fleet, which has "ships". '
                "Save the ship or the fleet from the ship builder."
            )
    if loose:
        yield "", loose


def _enter(entries: dict[str, tuple[str, Design | str]], raw: Any, place: Place, stem: str) -> str:
    """The name that the ship goes by. Ships of one name share it only if they are alike."""
    ship = checked_table(raw, place)
    entry: Design | str
    try:
        entry = design_of(ship, place)
    except UnsupportedError as error:
        entry = str(error)
    title = text_of(ship, "name", place) or text_of(ship, "class", place) or stem
    held = (entries.setdefault(plain(name), (name, entry)) for name in _numbered(title))
    return next(name for name, other in held if other == entry)


def _numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name} ({number})" for number in count(2))
