"""Ranges, arcs and moves. These work on anything that has x, y and, where it matters, a course.

Arcs and bearings follow its `facing`, if it has one, and otherwise its course.
"""

import math
from typing import NamedTuple, Protocol

import numpy as np

from ftsim.engine.native.compiler import either, entry, kernel
from ftsim.engine.native.deferred import deferred
from ftsim.engine.native.tuples import field_or, has_field
from ftsim.engine.state import Rules, Table
from ftsim.engine.terms import EAST, NORTH, SOUTH, WEST, Need, Order, Terrain
from ftsim.model.scenario.starts import EPSILON

_HALF_ROOT_3 = math.sqrt(3) / 2
_QUARTER = [0, 0.5, _HALF_ROOT_3, 1, _HALF_ROOT_3, 0.5]
# Written out so that a fleet and its mirror image move exactly alike.
_SINES = 2 * (_QUARTER + [-value for value in _QUARTER])
SIN, COS = np.array(_SINES[:13]), np.array(_SINES[3:16])
_HALF_POINTS = 1 / np.tan((np.arange(6) + 0.5 + EPSILON) * math.pi / 6)
"""How far ahead a place lies for each unit to the side, halfway between two points."""


class Located(Protocol):
    @property
    def x(self) -> float: ...
    @property
    def y(self) -> float: ...


class Facing(Located, Protocol):
    @property
    def course(self) -> int: ...


class Point(NamedTuple):
    x: float
    y: float


class Position(NamedTuple):
    x: float
    y: float
    course: int


class Pose(NamedTuple):
    x: float
    y: float
    course: int
    """The way that it faces, or 0."""
    is_inverted: bool


class Move(NamedTuple):
    """An order, and where it leaves the ship. The fields are as a ship's."""

    order: Order
    x: float
    y: float
    course: int
    speed: int
    facing: int = 0
    course_x: float = 0.0
    course_y: float = 0.0


class Sight(NamedTuple):
    """How a target lies from a firer."""

    distance: float
    step: int
    arcs: int
    """None, if a rock is in the way."""
    is_veiled: bool
    """By dust."""
    slant: int
    """What dust and the shot's angles add to the target's profile."""


_own_facing, _is_a_ship = field_or("facing", 0), has_field("design")
_own_course, _is_inverted = field_or("course", 0), field_or("is_inverted", False)
POINTS_OFF = 7
"""A place lies from 0 to 6 points off the bow."""


@kernel
def facing_of(thing: Facing) -> int:
    facing = _own_facing(thing)
    return either(facing == 0, thing.course, facing)


@kernel
def dial(course: int) -> int:
    """From 0 to 11. An unsigned remainder needs no correction for a course below 0."""
    return np.uint64(course + (12 << 32)) % np.uint64(12)  # type: ignore[return-value]


@kernel
def clock_point(course: int) -> int:
    """From 1 to 12."""
    point = dial(course)
    return either(point == 0, 12, point)


@entry
def turn_between(course: int, other: int) -> int:
    """The shorter way round, from -5 to 6."""
    return int(np.int64(dial(other - course + 5))) - 5


@entry
def distance_squared(one: Located, other: Located) -> float:
    """Quicker than `distance`, for comparing ranges."""
    west, south = one.x - other.x, one.y - other.y
    return west * west + south * south


@entry
def distance(one: Located, other: Located) -> float:
    """From centre to centre."""
    return math.sqrt(distance_squared(one, other))


@entry
def is_within(one: Located, other: Located, length: float) -> bool:
    """The limit itself counts as within."""
    return distance_squared(one, other) <= (length + EPSILON) * (length + EPSILON)


@kernel
def is_nearer(squared: float, than_squared: float) -> bool:
    """By more than EPSILON, worked out without a square root."""
    gap = than_squared - squared
    return gap * abs(gap) > 4 * EPSILON * EPSILON * than_squared


@entry
def bow_of(thing: Facing) -> tuple[float, float]:
    """A step of 1 the way that it faces, east and north."""
    # A ship's facing is always from 1 to 12, which saves a division.
    facing = np.uint64(_own_facing(thing)) if _is_a_ship(thing) else dial(facing_of(thing))
    return SIN[facing], COS[facing]


@entry
def offset(origin: Facing, other: Located) -> tuple[float, float]:
    """How far the other lies ahead and to starboard."""
    east, north = other.x - origin.x, other.y - origin.y
    sin, cos = bow_of(origin)
    return east * sin + north * cos, east * cos - north * sin


@kernel
def _points_past(ahead: float, across: float, first: int) -> int:
    """Of three half-points from the bow. They are written out, since no loop is unrolled."""
    return int(
        (ahead < across * _HALF_POINTS[first])
        + (ahead < across * _HALF_POINTS[first + 1])
        + (ahead < across * _HALF_POINTS[first + 2])
    )


@entry
def bearing(origin: Facing, other: Located) -> int:
    """The turn that points at the other, in whole points to starboard, from -5 to 6."""
    ahead, right = offset(origin, other)
    abeam = 3 * (ahead < 0)
    points = abeam + _points_past(ahead, abs(right), abeam)
    if is_within(origin, other, 0.0):
        return 0
    return either(right < -EPSILON, -points, points)


@kernel
def point_towards(east: float, north: float) -> int:
    """The nearest clock point."""
    points = _points_past(abs(north), abs(east), 0)
    points = either(north < 0, 6 - points, points)
    return either(east < 0, 12 - points, either(points == 0, 12, points))


@kernel
def gap_squared(start: Located, end: Located, place: Located) -> float:
    """Between a place and the nearest point of a straight line."""
    east, north = end.x - start.x, end.y - start.y
    along = (place.x - start.x) * east + (place.y - start.y) * north
    share = max(0.0, min(1.0, along / max(EPSILON * EPSILON, east * east + north * north)))
    return distance_squared(Point(start.x + share * east, start.y + share * north), place)


@kernel
def is_inside(squared: float, radius: float) -> bool:
    return squared <= (radius + EPSILON) * (radius + EPSILON)


@deferred(Need.COVER)
def _cover_between(rules: Rules, one: Point, other: Point) -> tuple[bool, bool]:
    is_blocked = is_veiled = False
    for feature in rules.terrain:
        radius = feature.radius
        if is_inside(gap_squared(one, other, feature), radius):
            is_over = is_within(one, feature, radius) or is_within(other, feature, radius)
            is_blocked |= feature.kind == Terrain.ASTEROID and not is_over
            is_veiled |= feature.kind == Terrain.DUST
    return is_blocked, is_veiled


@entry
def cover_between(rules: Rules, one: Located, other: Located) -> tuple[bool, bool]:
    """Whether a rock is in the way, and whether dust is. A rock hides nothing that is over it."""
    if rules.has_cover:
        return _cover_between(rules, Point(one.x, one.y), Point(other.x, other.y))
    return False, False


@entry
def step_of(rules: Rules, apart: float) -> int:
    """A range as a place in an odds table: even on each edge that a band can have, odd between."""
    near = int((apart + EPSILON) * rules.steps_per_unit)
    return 2 * near + ((apart - EPSILON) * rules.steps_per_unit > near)


@kernel
def _arcs_holding(rules: Rules, ahead: float, right: float) -> int:
    half = len(rules.arc_sines)
    past, short = 0, 0
    for line in range(half - 1, -1, -1):
        # Line k is the anticlockwise edge of arc k, and runs on through the ship to edge k + half.
        side = right * rules.arc_cosines[line] - ahead * rules.arc_sines[line]
        past, short = 2 * past + (side >= -EPSILON), 2 * short + (side <= EPSILON)
    return (past | short << half) & (short | past << half | (short & 1) << 2 * half) >> 1


@kernel
def pose_of(thing: Located) -> Pose:
    facing = _own_facing(thing) or _own_course(thing)
    return Pose(float(thing.x), float(thing.y), facing, _is_inverted(thing))


@deferred(Need.ANGLES, Need.INTRICACY)
def angle_of(rules: Rules, origin: Pose, other: Pose) -> int:
    """The arc that the other lies in, times POINTS_OFF, plus its points off the bow.

    Of two arcs it is the one nearer the bow. From a thing that faces no way, all is dead ahead.
    """
    ahead, right = offset(origin, other)
    count, arc = 2 * len(rules.arc_sines), 0
    arcs = _arcs_holding(rules, ahead, -right if origin.is_inverted else right)
    for step in range(count // 2, -1, -1):
        for each in (step, (count - step) % count):
            arc = each if arcs >> each & 1 else arc
    return (arc * POINTS_OFF + abs(bearing(origin, other))) * (origin.course != 0)


@deferred(Need.ANGLES, Need.COVER)
def _slant(rules: Rules, origin: Pose, other: Pose) -> tuple[bool, bool, int]:
    options = rules.options
    is_blocked, is_veiled = cover_between(rules, origin, other)
    slant = options.veiled * is_veiled
    if len(options.leaving):
        slant += options.leaving[angle_of(rules, origin, other)]
    if len(options.striking):
        slant += options.striking[angle_of(rules, other, origin)]
    return is_blocked, is_veiled, slant


@entry
def sight(rules: Rules, origin: Facing, other: Located) -> Sight:
    """The range to the other, and the arcs of the origin that it lies in."""
    ahead, right = offset(origin, other)
    arcs, apart = _arcs_holding(rules, ahead, right), distance(origin, other)
    if not rules.is_oblique:
        return Sight(apart, step_of(rules, apart), arcs, False, 0)
    is_blocked, is_veiled, slant = _slant(rules, pose_of(origin), pose_of(other))
    return Sight(apart, step_of(rules, apart), 0 if is_blocked else arcs, is_veiled, slant)


@entry
def towards(start: Located, goal: Located, length: float) -> Point:
    """Where a straight flight of at most `length` ends."""
    apart = distance(start, goal)
    if apart <= length:
        return Point(float(goal.x), float(goal.y))
    share = max(0.0, length) / max(apart, EPSILON)
    return Point(start.x + (goal.x - start.x) * share, start.y + (goal.y - start.y) * share)


@entry
def edges_crossed(table: Table, place: Located) -> int:
    """The edges that a place lies beyond, as NORTH, EAST, SOUTH and WEST added up."""
    if not table.bounded:
        return 0
    return (
        NORTH * (place.y > table.height + EPSILON)
        + EAST * (place.x > table.width + EPSILON)
        + SOUTH * (place.y < -EPSILON)
        + WEST * (place.x < -EPSILON)
    )
