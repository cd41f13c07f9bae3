"""JSON saved by ftShipBuilder: one ship, a fleet or a list of fleets."""

from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

from ftsim.errors import InputError
from ftsim.model.reading.files import DATA, Raw, read_json
from ftsim.model.reading.limits import MOST_SHIPS
from ftsim.model.reading.names import plain
from ftsim.model.reading.place import Place
from ftsim.model.reading.schema import checked_table
from ftsim.model.reading.settings import get
from ftsim.model.rules.stacking import load_rules
from ftsim.model.ships.builder.continuum import ContinuumTranslation
from ftsim.model.ships.builder.saved import text_of, whole_text
from ftsim.model.ships.builder.ship import Translation, UnplayedError, design_of
from ftsim.model.ships.design import Design, DesignFile

RULES, CONTINUUM = "fleet-book", "continuum"
_TRANSLATIONS = {RULES: Translation, CONTINUUM: ContinuumTranslation}
"""By the rule set that a file is read for."""
type Fleet = tuple[str, list[tuple[Any, Place]]]
"""A name, and ships as the builder saves them."""


def read_builder_file(path: Path, dialect: str) -> DesignFile:
    return designs_in(_fleets_in(read_json(path), Place(str(path))), path, dialect)


def designs_in(listed: Iterable[Fleet], path: Path, dialect: str) -> DesignFile:
    """A ship that is wrong, or that ftsim does not play, is refused alone."""
    listed = list(listed)
    if not 0 < (total := sum(len(ships) for _, ships in listed)) <= MOST_SHIPS:
        raise Place(str(path)).error(
            f"holds {total:,} ships. A file must hold from 1 to {MOST_SHIPS:,}."
        )
    entries: dict[str, tuple[str, Design | str]] = {}
    fleets: dict[str, tuple[str, ...]] = {}
    for title, ships in listed:
        names = tuple(_enter(entries, *_read(*ship, path.stem, dialect)) for ship in ships)
        taken = {*map(plain, fleets)}
        fleets[next(n for n in _numbered(title or path.stem) if plain(n) not in taken)] = names
    return DesignFile(
        frozendict((name, entry) for name, entry in entries.values() if isinstance(entry, Design)),
        frozendict((name, entry) for name, entry in entries.values() if isinstance(entry, str)),
        frozendict(fleets),
        dialect,
    )


def _fleets_in(raw: Any, place: Place) -> Iterator[Fleet]:
    """Ships that are in no fleet make one together."""
    if isinstance(raw, list):
        items = [(item, place / at) for at, item in enumerate(raw)]
    else:
        items, table = [(raw, place)], checked_table(raw, place)
        if all(get(table, key) is None for key in ("ships", "hull", "mass", "systems")):
            raise place.error(
                'is neither a ship, which has "hull", a fleet, which has "ships", nor a game, '
                'which has "commands". Save it again from the ship builder or the game viewer.'
            )
    loose = []
    for item, here in items:
        if (ships := get(item, "ships")) is None:
            loose.append((item, here))
        elif isinstance(ships, list):
            placed = [(ship, here / "ships" / at) for at, ship in enumerate(ships)]
            yield text_of(item, "name", here), placed
        else:
            raise (here / "ships").error("must be a list of ships in [brackets].")
    if loose:
        yield "", loose


def _read(raw: Any, place: Place, title: str, dialect: str) -> tuple[str, Design | str]:
    """The ship's name, or else `title`, and its design or why it is refused."""
    try:
        ship = checked_table(raw, place)
        title = text_of(ship, "name", place) or text_of(ship, "class", place) or title
        return title, _design_of(ship, place, dialect)
    except InputError as error:
        return title, whole_text(str(error))


def _design_of(ship: Raw, place: Place, dialect: str) -> Design:
    rules = load_rules(dialect, beside=DATA / "rules")
    try:
        return design_of(ship, place, rules, _TRANSLATIONS[dialect]())
    except UnplayedError as error:
        unplayed = str(error)
    if dialect == CONTINUUM:
        raise InputError(f"ftsim does not play {unplayed}.")
    try:
        _design_of(ship, place, CONTINUUM)
    except InputError as error:
        raise InputError(f"{dialect} lacks {unplayed}. Under {CONTINUUM}, {error}") from None
    raise InputError(
        f"it needs {CONTINUUM}, since {dialect} lacks {unplayed}. Add --rules {CONTINUUM}, or "
        f'rules = "{CONTINUUM}" in the scenario.'
    )


def _enter(entries: dict[str, tuple[str, Design | str]], title: str, entry: Design | str) -> str:
    """The name that the ship goes by. Ships of one name share it only if they are alike."""
    held = (entries.setdefault(plain(name), (name, entry)) for name in _numbered(title))
    return next(name for name, other in held if other == entry)


def _numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name} ({number})" for number in count(2))
