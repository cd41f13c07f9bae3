"""How a battle is set out, where that is left to chance."""

from ftsim.engine.native.memory.layout import Region, Wide, struct


@struct(Region.FIXED)
class Roll:
    """`base`, plus `times` the total of the dice, plus anything from 0 to `span`."""

    base: float
    dice: int
    sides: int
    times: int
    span: float


@struct(Region.FIXED)
class Spot:
    x: Roll
    y: Roll
    course: Roll
    course_x: float
    course_y: float
    """A step of 1 along a course that is not rolled, which may lie between clock points."""


@struct(Region.FIXED)
class Start:
    ship: int
    key: Wide
    spots: tuple[Spot, ...]
    on: tuple[int, ...]
    """The pieces of terrain from one of which the spot is measured, if any."""
    ahead: float
    right: float
    facings: tuple[Roll, ...]
    """None if it points where it is going."""
    speed: Roll
    most_speed: int
    arrives: Roll


@struct(Region.FIXED)
class Piece:
    """A piece of terrain, a mine or a group of fighters."""

    subject: int
    """Its place among the battle's own."""
    key: Wide
    spot: Spot
    radius: Roll
    speed: Roll
    apart: float
    place_in_line: int
    avoids_ships: bool


@struct(Region.FIXED)
class Layout:
    starts: tuple[Start, ...]
    terrain: tuple[Piece, ...]
    mines: tuple[Piece, ...]
    groups: tuple[Piece, ...]
