"""The players' fleets in a game saved by ftGameViewer."""

from pathlib import Path

from ftsim.model.reading.files import read_json
from ftsim.model.reading.place import Place
from ftsim.model.ships.builder.fleets import designs_in
from ftsim.model.ships.builder.game_log import Game, Placing, game_in
from ftsim.model.ships.design import DesignFile


def read_package(path: Path, dialect: str) -> DesignFile:
    """The game's ships, with a fleet for each player."""
    return fleets_of(by_owner(game_in(read_json(path), Place(str(path)))), path, dialect)


def by_owner(game: Game) -> dict[str, list[Placing]]:
    owners: dict[str, list[Placing]] = {}
    for placing in game.placings:
        owners.setdefault(placing.owner, []).append(placing)
    return owners


def fleets_of(owners: dict[str, list[Placing]], path: Path, dialect: str) -> DesignFile:
    fleets = (
        (owner, [(ship.raw.get("object", {}), ship.place / "object") for ship in ships])
        for owner, ships in owners.items()
    )
    return designs_in(fleets, path, dialect)
