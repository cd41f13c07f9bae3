"""A scenario, as a file states it."""

from typing import Annotated, Any, ClassVar, Literal

from attrs import frozen

from ftsim.model.reading.limits import (
    MOST_FEATURES,
    MOST_MINES,
    MOST_SHIPS,
    SPEEDS,
    Coordinate,
    Length,
    Turn,
)
from ftsim.model.reading.names import plain
from ftsim.model.reading.place import Place, place_field
from ftsim.model.reading.schema import Between, Count, Distance, Name
from ftsim.model.ships.design import UNPLAYED_KEYS, Design

BEST = "best"
DEFAULT_DOCTRINE = BEST
DEFAULT_RULES = "ft2"

Parameters = frozendict[Name, bool | float]
Formation = Literal["abreast", "astern", "wedge", "ring", "block"]
Edge = Literal["north", "east", "south", "west"]
TerrainKind = Literal["asteroid", "dust", "meteors"]

# Each of these may be left to chance, which chance.py reads.
_Coordinate = str | tuple[Coordinate, Coordinate] | Coordinate
Spot = tuple[_Coordinate, _Coordinate]
Course = str | tuple[int, int] | float | Annotated[int, Between(0, 12)]
Speed = str | tuple[int, int] | Annotated[int, SPEEDS]
_Share = Annotated[float, Between(-100, 100)]


@frozen(kw_only=True)
class Table:
    UNPLAYED_KEYS: ClassVar = UNPLAYED_KEYS

    width: Length
    height: Length


@frozen(kw_only=True)
class Goal:
    """With nothing set, the goal is to destroy the enemy."""

    exit: Literal["north", "east", "south", "west", "ftl"] | None = None
    ships: Annotated[int, Between(1, MOST_SHIPS)] = 1
    speed_limit: Annotated[int, Between(1, 1000)] | None = None
    """The most at which a ship's exit counts."""
    among: tuple[str, ...] = ()
    """The ships whose exit counts, if not all."""
    destroy: tuple[str, ...] = ()
    protect: tuple[str, ...] = ()
    hold_out: bool | Turn = False
    points: bool = False
    breaks_at: Annotated[float, Between(0, 1)] = 0
    """The share of its points whose loss beats this side. 0 fights to the last."""
    breaks_at_mass: Annotated[float, Between(0, 1)] | None = None
    """The same by mass. It takes the place of the rule set's fleet morale."""
    place: Place = place_field()

    def holds_until(self, last_turn: int) -> int:
        """0 if it does not hold out."""
        return last_turn if self.hold_out is True else int(self.hold_out)

    @staticmethod
    def from_word(word: str, place: Place) -> dict[str, Any]:
        word = place.choose(word, ("destroy", "points", "hold-out"), "goal")
        return {} if word == "destroy" else {word: True}


@frozen(kw_only=True)
class Shares:
    """What a ship scores in each state, as a share of its victory points. See scores.py."""

    intact: _Share | None = None
    damaged: _Share | None = None
    crippled: _Share | None = None
    fled: _Share | None = None
    fled_damaged: _Share | None = None
    across: _Share | None = None
    across_crippled: _Share | None = None
    lost: _Share | None = None
    lost_to_fighters: _Share | None = None


@frozen(kw_only=True)
class Score:
    own: Shares = Shares()
    enemy: Shares = Shares()
    as_share: bool = False
    """Whether the total is divided by the victory points of the side's own ships."""
    place: Place = place_field()


@frozen(kw_only=True)
class Tech:
    hit: Annotated[int, Between(-100, 100)] = 0
    damage: Annotated[int, Between(-20, 20)] = 0
    rows: Annotated[int, Between(-10, 10)] = 0


@frozen(kw_only=True)
class Squadron:
    """One line of a side's ships: a ship, several alike, or a fleet from a file."""

    UNPLAYED_KEYS: ClassVar = UNPLAYED_KEYS

    design: str | None = None
    fleet: str | None = None
    fleet_name: str | None = None
    """Which fleet, where the file holds several."""
    name: str = ""
    count: Annotated[int, Between(0, MOST_SHIPS)] | None = None
    budget: Annotated[float, Between(0, 1e6)] | None = None
    """In place of a count: as many as these points buy."""
    fill: bool = False
    """Whether it takes up what the other lines leave of the side's budget."""
    at: Spot | None = None
    edge: tuple[Edge, ...] = ()
    """In place of `at`: anywhere along one of these edges, and `within` this of it."""
    within: Distance = 0
    on: TerrainKind | None = None
    """In place of `at`: on any one piece of this terrain."""
    course: Course | None = None
    facing: Course | None = None
    speed: Speed = 0
    rolls: Literal["line", "each-ship", "side"] = "line"
    """Which ships share the dice for what is left to chance."""
    place_in_line: tuple[Count, Count] | None = None
    """Its place, and the number of ships, in a line that is written out ship by ship."""
    formation: Formation = "abreast"
    spacing: Distance = 3
    scatter: Distance = 0
    arrives: str | tuple[int, int] | Turn = 1
    jumps_in: bool = False
    victory_points: Annotated[float, Between(0, 1e9)] | None = None
    damage: Annotated[int, Between(0, 10_000)] = 0
    lost: tuple[Name, ...] = ()
    settings: frozendict[Name, Name] = frozendict()
    doctrine: str | None = None
    parameters: Parameters = frozendict()
    place: Place = place_field()


@frozen(kw_only=True)
class Group:
    """Fighters that start in flight."""

    at: Spot
    size: Annotated[int, Between(1, 20)] | None = None
    type: Name = "standard"
    endurance_spent: Count = 0
    place: Place = place_field()


@frozen(kw_only=True)
class Minefield:
    """Mines that are laid before the battle."""

    at: Spot
    count: Annotated[int, Between(0, MOST_MINES)] = 1
    apart: Distance = 0
    place: Place = place_field()


@frozen(kw_only=True)
class Terrain:
    UNPLAYED_KEYS: ClassVar = UNPLAYED_KEYS

    kind: Name
    at: Spot | None = None
    """Anywhere on the table, if not given."""
    radius: str | tuple[float, float] | float
    count: Annotated[int, Between(0, MOST_FEATURES)] = 1
    apart: Distance = 0
    """The least between the centres of these pieces."""
    course: Course = 12
    speed: Speed = 0
    safe_speed: Count | None = None
    place: Place = place_field()


@frozen(kw_only=True)
class Side:
    UNPLAYED_KEYS: ClassVar = UNPLAYED_KEYS

    doctrine: str = DEFAULT_DOCTRINE
    parameters: Parameters = frozendict()
    goal: Goal = Goal()
    tech: Tech = Tech()
    settings: frozendict[Name, Name] = frozendict()
    """By weapon, for all of its mounts. A squadron's come after these."""
    budget: Annotated[float, Between(1, 1e9)] | None = None
    """The points to which its fleet is scaled, exactly on average."""
    ships: tuple[Squadron, ...] = ()
    fighters: tuple[Group, ...] = ()
    mines: tuple[Minefield, ...] = ()
    score: Score | None = None
    place: Place = place_field()

    def doctrine_of(self, holder: Squadron | Event | None) -> str:
        return holder.doctrine if holder and holder.doctrine else self.doctrine


@frozen(kw_only=True)
class Event:
    """Something that happens at the start of a turn, to a side's ships or the ones named."""

    turn: Turn
    side: str
    ships: tuple[str, ...] = ()
    damage: Annotated[int, Between(0, 10_000)] = 0
    withdraw: bool = False
    doctrine: str | None = None
    parameters: Parameters = frozendict()
    place: Place = place_field()


@frozen(kw_only=True)
class Scenario:
    UNPLAYED_KEYS: ClassVar = UNPLAYED_KEYS

    name: str = ""
    about: str = ""
    notes: tuple[str, ...] = ()
    """Cautions that go with every result."""
    rules: str = DEFAULT_RULES
    turns: Turn = 30
    table: Table | None = None
    terrain: tuple[Terrain, ...] = ()
    entry_speed_limit: Annotated[int, SPEEDS] | None = None
    """A ship that would start faster starts at this speed."""
    design_files: tuple[str, ...] = ()
    designs: frozendict[str, Design] = frozendict()
    refit: bool = False
    """Whether a stock design's name stands for its refit, where it has one."""
    sides: frozendict[str, Side]
    events: tuple[Event, ...] = ()
    doctrines: frozendict[str, Parameters] = frozendict()
    """Parameters for a doctrine, wherever it flies."""
    place: Place = place_field()

    def parameters_for(
        self, doctrine: str, side: Side, holder: Squadron | Event | None
    ) -> list[tuple[Parameters, Place]]:
        """What it gives the doctrine of a side, squadron or event, the most particular last."""
        layers = [
            (values, self.place / "doctrines" / key)
            for key, values in self.doctrines.items()
            if plain(key) == plain(doctrine)
        ]
        if not (holder and holder.doctrine):
            layers.append((side.parameters, side.place / "parameters"))
        return layers + ([(holder.parameters, holder.place / "parameters")] if holder else [])
