"""What a package from ftGameViewer puts on the table: its first state, then its commands."""

from typing import Annotated, Any, Literal, cast

from attrs import Factory, define, frozen

from ftsim.model.reading.files import Raw
from ftsim.model.reading.limits import Coordinate, Length, Turn
from ftsim.model.reading.names import counted, some_of
from ftsim.model.reading.place import Place
from ftsim.model.reading.schema import Between, checked_table, keys_of, structure
from ftsim.model.ships.builder.saved import text_of

MOST_NAMED = 6


# The fields of these classes are spelt as the viewer spells them.
@frozen(kw_only=True)
class Map:
    mode: Literal["fixed", "fluid"] = "fixed"
    width: Length = 72
    height: Length = 48


@frozen(kw_only=True)
class Position:
    """From the top left corner, so that y runs south."""

    x: Coordinate
    y: Coordinate


@frozen(kw_only=True)
class Start:
    position: Any = None
    facing: Annotated[int, Between(1, 12)]
    speed: Annotated[int, Between(0, 1000)] = 0
    course: float | None = None
    movementMode: Literal["cinematic", "vector"] | None = None
    dmgHull: Annotated[int, Between(0, 10_000)] = 0

    @property
    def is_vector(self) -> bool:
        return self.movementMode == "vector" if self.movementMode else self.course is not None


@frozen(kw_only=True)
class _State:
    map: Any = None
    objects: tuple[Any, ...] = ()
    mapFeatures: tuple[Any, ...] = ()


@frozen(kw_only=True)
class _Package:
    map: Any = None
    initialState: Any = Factory(dict)
    commands: tuple[Any, ...]


@frozen(kw_only=True)
class _Advance:
    turn: Turn | None = None


def known_part[T](raw: Any, kind: type[T], place: Place) -> T:
    """The keys that `kind` has. The viewer writes many more, for its own book-keeping."""
    keys = keys_of(cast(type, kind))
    table = checked_table(raw, place)
    return structure({key: table[key] for key in keys if table.get(key) is not None}, kind, place)


@frozen
class Placing:
    """A ship put on the table, by a placeShip command or in the first state."""

    raw: Raw
    place: Place
    owner: str
    turn: int


@define
class Game:
    map: Map
    placings: list[Placing] = Factory(list)
    left_out: list[str] = Factory(list)
    """Things on the table that are not ships."""
    commands: list[str] = Factory(list)
    """The names of those that neither place a ship nor move the clock."""

    def place(self, raw: Raw, place: Place, turn: int) -> None:
        if not (owner := text_of(raw, "owner", place)):
            raise (place / "owner").error("is missing. Give the name of the ship's player.")
        self.placings.append(Placing(raw, place, owner, turn))

    @property
    def notes(self) -> list[str]:
        notes = []
        if self.left_out:
            notes.append(f"These are on the game's table, and left out: {_some(self.left_out)}.")
        if self.commands:
            notes.append(
                "The battle starts with the ships as they were placed, and leaves out the game's "
                f"{counted(len(self.commands), 'other command')}: {_some(self.commands)}."
            )
        return notes


def _some(names: list[str]) -> str:
    return some_of([name[:60] for name in dict.fromkeys(names)], MOST_NAMED)


def game_in(raw: Any, place: Place) -> Game:
    package, first = known_part(raw, _Package, place), place / "initialState"
    state = known_part(package.initialState, _State, first)
    game = Game(
        known_part(package.map, Map, place / "map")
        if package.map
        else known_part(state.map or {}, Map, first / "map")
    )
    for at, feature in enumerate(state.mapFeatures):
        game.left_out.append(f"map feature {text_of(feature, 'id', first / 'mapFeatures' / at)}")
    for at, thing in enumerate(state.objects):
        here = first / "objects" / at
        kind = text_of(checked_table(thing, here), "objType", here)
        is_aboard = isinstance(thing.get("position"), dict) and "ship" in thing["position"]
        if kind == "ship":
            game.place(thing, here, 1)
        elif not is_aboard:
            game.left_out.append(f"{kind} {text_of(thing, 'id', here)}")
    turn = 1
    for at, command in enumerate(package.commands):
        here = place / "commands" / at
        match text_of(checked_table(command, here), "name", here):
            case "":
                raise (here / "name").error('is missing. Add one, such as "placeShip".')
            case "placeShip":
                game.place(command, here, turn)
            case "advancePhase":
                turn = known_part(command, _Advance, here).turn or turn
            case name:
                game.commands.append(name)
    return game
