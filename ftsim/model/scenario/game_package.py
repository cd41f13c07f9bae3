"""A game saved by ftGameViewer, as a scenario."""

from collections.abc import Iterator
from pathlib import Path

from ftsim.model.reading.files import Raw, read_json
from ftsim.model.reading.limits import MOST_TURNS
from ftsim.model.reading.names import counted, plain, some_of
from ftsim.model.reading.place import Place
from ftsim.model.reading.schema import keys_of, unstructure
from ftsim.model.scenario.written import Scenario
from ftsim.model.ships.builder.fleets import CONTINUUM, RULES
from ftsim.model.ships.builder.game_fleets import by_owner, fleets_of
from ftsim.model.ships.builder.game_log import (
    MOST_NAMED,
    Game,
    Map,
    Placing,
    Position,
    Start,
    game_in,
    known_part,
)
from ftsim.model.ships.builder.saved import text_of
from ftsim.model.ships.design import Design, DesignFile

_UNREAD_STATE = (
    *("systems", "coreState", "dmgArmour", "ammo", "boarders"),
    *("hangars", "deployedSquadrons"),
)
_OTHER_RULES = (
    "The game viewer plays Continuum. Its ships fight here under the Fleet Book rules, unless you "
    "add --rules continuum."
)


def scenario_of(path: Path, dialect: str | None = None) -> Raw:
    """The table that a scenario file would hold for the same ships in the same places.

    With no dialect, they are Fleet Book ships unless one of them needs Continuum.
    """
    raw, place = read_json(path), Place(str(path))
    game = game_in(raw, place)
    owners = by_owner(game)
    _check_two_sides(owners, path)
    file = fleets_of(owners, path, dialect or RULES)
    if file.refused and not dialect and not (later := fleets_of(owners, path, CONTINUUM)).refused:
        file = later
    sides = {
        owner: {
            "ships": [_squadron(*ship, file, game.map) for ship in zip(ships, names, strict=True)]
        }
        for (owner, ships), names in zip(owners.items(), file.fleets.values(), strict=True)
    }
    last_arrival = max(placing.turn for placing in game.placings)
    usual_turns = keys_of(Scenario)["turns"].default
    assert isinstance(usual_turns, int)
    table = {"table": {"width": game.map.width, "height": game.map.height}}
    return {
        "name": text_of(raw, "name", place),
        "rules": str(file.rules) + "+vector" * _is_vector(game),
        "turns": min(MOST_TURNS, last_arrival - 1 + usual_turns),
        "notes": [*[_OTHER_RULES] * (file.rules == RULES), *game.notes, *_unread_state(game)],
        **(table if game.map.mode == "fixed" else {}),
        "designs": unstructure(file.designs),
        "sides": sides,
    }


def _check_two_sides(owners: dict[str, list[Placing]], path: Path) -> None:
    if len(owners) != 2:
        named = f" ({some_of(list(owners), MOST_NAMED)})" * bool(owners)
        raise Place(str(path), ("commands",)).error(
            f"place the ships of {counted(len(owners), 'player')}{named}, and a battle has two "
            "sides. Place ships for exactly two, or write a scenario that takes a player's ships "
            f'with fleet = "{path.name}" and fleet_name.'
        )
    taken = {"draw"}
    for owner, (first, *_) in owners.items():
        if plain(owner) in taken or not plain(owner):
            raise (first.place / "owner").error(
                f'"{owner}" cannot be told from the other side or from a draw. Rename the player.'
            )
        taken.add(plain(owner))


def _is_vector(game: Game) -> bool:
    modes = [known_part(each.raw, Start, each.place).is_vector for each in game.placings]
    if len(set(modes)) > 1:
        raise (game.placings[modes.index(not modes[0])].place / "movementMode").error(
            'mixes "vector" with "cinematic" ships. Give every ship the same one.'
        )
    return modes[0]


def _heading(start: Start) -> Raw:
    """The viewer's course is in degrees, anticlockwise from east."""
    if not start.is_vector or start.course is None:
        return {"course": start.facing}
    return {"course": (3 - start.course / 30) % 12, "facing": start.facing}


def _squadron(placing: Placing, name: str, file: DesignFile, map: Map) -> Raw:
    place = placing.place
    if name in file.refused:
        reason = file.refused[name].removeprefix(f"{place.file}: ")
        raise (place / "object").error(f'"{name}" cannot be played: {reason}')
    start = known_part(placing.raw, Start, place)
    _check_start(start, file.designs[name], place)
    at = known_part(start.position, Position, place / "position")
    if map.mode == "fixed" and min(at.x, at.y, map.width - at.x, map.height - at.y) < 0:
        raise (place / "position").error(
            f"is off the map. Keep x from 0 to {map.width:g} and y from 0 to {map.height:g}."
        )
    return {
        "design": name,
        "name": text_of(placing.raw, "id", place),
        # Both have 12 o'clock at the top of the map, but the viewer's y runs down it.
        "at": [at.x, map.height - at.y],
        **_heading(start),
        "speed": start.speed,
        "arrives": placing.turn,
        "damage": start.dmgHull,
    }


def _check_start(start: Start, design: Design, place: Place) -> None:
    if start.position is None:
        raise (place / "position").error(
            "is missing, and ftsim does not play hidden ships. Give the ship an x and a y."
        )
    if start.dmgHull >= (design.hull or 0):
        raise (place / "dmgHull").error(f"must be under the ship's {design.hull} hull boxes.")


def _unread_state(game: Game) -> Iterator[str]:
    for placing in game.placings:
        if keys := [key for key in _UNREAD_STATE if placing.raw.get(key)]:
            ship = text_of(placing.raw, "id", placing.place)[:60]
            yield f"{ship} starts without what the game records under {', '.join(keys)}."
