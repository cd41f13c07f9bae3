"""The parts of a design that only an intricate battle has: formulas as tables, and gauges."""

from ftsim.engine.native.memory.layout import Region, Secret, Wide, struct
from ftsim.engine.state.odds import Odds, OddsTable


@struct(Region.FIXED)
class Axis:
    reading: int
    members: tuple[int, ...]
    """The gauges, the systems or the types of system that it counts."""
    offsets: tuple[int, ...]
    """By what is read. Anything more reads as the last."""


@struct(Region.FIXED)
class Figure:
    """A number that depends on the state of a ship. The axes' offsets add up to its place."""

    axes: tuple[Axis, ...]
    values: tuple[int, ...]


@struct(Region.FIXED)
class Cost:
    payer: int
    """A gauge's number, BY_THRUST or BY_SHOTS."""
    amounts: tuple[int, ...]
    """By the amount ordered."""


@struct(Region.BATTLE)
class Gauge:
    """A gauge or an order, of a ship or of one of its systems."""

    name: Wide
    number: int
    """Its place in its ship's gauges."""
    owner: int
    system: int
    """NOBODY if it is the ship's."""
    value: int
    least: int
    most: int
    is_order: bool
    is_for_firing: bool
    lasts: bool
    is_investment: bool
    """Whether an order adds to some gauge."""
    allowed: Figure
    costs: tuple[Cost, ...]
    soaks: tuple[int, ...]
    """By type of weapon, whether it takes that damage. The first is for any other harm."""
    arcs: int = -1
    """Those in which it soaks."""
    worth: float = 0
    """The most damage that one point of it can buy or stop."""
    regain: float = 0
    """What it gains in a turn, on average."""
    ordered: Secret[int] = 0
    """Its value once the orders are revealed."""


@struct(Region.FIXED)
class Area:
    """Of a blast or a strip."""

    radius: float = 0
    """A strip's is half its width. 0 is for a weapon that has neither."""
    is_strip: bool = False
    strength: int = 1
    fades: float = 0
    spares_friends: bool = False
    at_flights: OddsTable = ()


@struct(Region.FIXED)
class Mounting:
    """How a weapon or a bay depends on the state of its ship."""

    system: int
    ready: Figure
    table: Figure
    """A place in the next two."""
    tables: tuple[OddsTable, ...]
    launched: tuple[OddsTable, ...]
    barred: OddsTable
    arcs: tuple[Figure, ...]
    """Of a weapon in a turret: upright, and rolled over."""
    order: int
    """The gauge that says how much it fires."""
    runs_dry: bool
    """Whether nothing refills what it fires."""
    stalls: bool
    """Whether firing it can cost the ship thrust later."""
    area: Area


@struct(Region.FIXED)
class Reaction:
    number: int
    """Among the ship's and then each mount's, as the rule file lists them."""
    moments: int
    system: int
    even_if_lost: bool
    deed: int
    gauge: int
    radius: float
    table: Figure
    """A place in `odds`, or NOBODY while its test fails."""
    odds: tuple[Odds, ...]
    key: Secret[Wide]


@struct(Region.BATTLE)
class Plate:
    """The armour of one layer in some arcs."""

    arcs: int
    boxes: int
    regenerating: int
    """Those of its boxes that would grow back."""
    scars: int = 0
    """Lost boxes that may yet."""


@struct(Region.BATTLE)
class Watch:
    """A system as it was when its ship last reacted."""

    hits: int
    lasting_hits: int = 0
    shots: int


@struct(Region.BATTLE)
class Record:
    """What a ship keeps in an intricate battle, besides its gauges."""

    turn: int = 1
    turned: int = 0
    facing: int = 0
    """Before its last move."""
    taken: int = 0
    overflow: int = 0
    """Of the last attack: all its damage, and what no gauge soaked."""
    arc: int = 0
    """The one that it came through."""
    plates: list[Plate]
    struck: list[Plate]
    """Those in the way of that attack, outermost first."""
    watches: list[Watch]
    checks: Secret[int] = 0
    is_mourned: Secret[bool] = False
    draws: Secret[int] = 0
    unchecked: Secret[Wide] = 0
    """Hull damage whose threshold checks wait for the end of the phase."""
    system_hits: Secret[Wide] = 0
    cause: Secret[int] = 0
    has_news: Secret[bool] = False
    has_doomed: Secret[bool] = False
    is_reviewed: Secret[bool] = False
