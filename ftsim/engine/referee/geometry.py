"""Ranges, arcs and moves. These work on anything that has x, y and, where it matters, a course."""

import math
from typing import NamedTuple, Protocol

import numpy as np

from ftsim.engine.native.compiler import either, entry, kernel
from ftsim.engine.state import Rules, Table
from ftsim.engine.terms import EAST, NORTH, SOUTH, WEST
from ftsim.model.scenario.setup import EPSILON

_HALF_ROOT_3 = math.sqrt(3) / 2
_QUARTER = [0, 0.5, _HALF_ROOT_3, 1, _HALF_ROOT_3, 0.5]
# Written out so that a fleet and its mirror image move exactly alike.
SIN = np.array(_QUARTER + [-value for value in _QUARTER])
COS = np.roll(SIN, -3)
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


class Sight(NamedTuple):
    """How a target lies from a firer."""

    distance: float
    step: int
    arcs: int


@kernel
def dial(course: int) -> int:
    """From 0 to 11. An unsigned remainder needs no correction for a course below 0."""
    return np.uint64(course + (12 << 32)) % np.uint64(12)  # type: ignore[return-value]


@entry
def distance_squared(one: Located, other: Located) -> float:
    """Quicker than `distance`, for comparing ranges."""
    east, north = other.x - one.x, other.y - one.y
    return east * east + north * north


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
def offset(origin: Facing, other: Located) -> tuple[float, float]:
    """How far the other lies ahead and to starboard."""
    east, north = other.x - origin.x, other.y - origin.y
    sin, cos = SIN[dial(origin.course)], COS[dial(origin.course)]
    return east * sin + north * cos, east * cos - north * sin


@entry
def bearing(origin: Facing, other: Located) -> int:
    """The turn that points at the other, in whole points to starboard, from -5 to 6."""
    ahead, right = offset(origin, other)
    points = 0
    for half_point in range(6):
        points += ahead < abs(right) * _HALF_POINTS[half_point]
    if is_within(origin, other, 0.0):
        return 0
    return either(right < -EPSILON, -points, points)


@entry
def step_of(rules: Rules, apart: float) -> int:
    """A range as a place in an odds table: even on each edge that a band can have, odd between."""
    near = int((apart + EPSILON) * rules.steps_per_unit)
    return 2 * near + ((apart - EPSILON) * rules.steps_per_unit > near)


@entry
def sight(rules: Rules, origin: Facing, other: Located) -> Sight:
    """The range to the other, and the arcs of the origin that it lies in."""
    ahead, right = offset(origin, other)
    half = len(rules.arc_sines)
    past, short = 0, 0
    for line in range(half):
        # Line k is the anticlockwise edge of arc k, and runs on through the ship to edge k + half.
        side = right * rules.arc_cosines[line] - ahead * rules.arc_sines[line]
        past |= (side >= -EPSILON) << line
        short |= (side <= EPSILON) << line
    arcs = (past | short << half) & (short | past << half | (short & 1) << 2 * half) >> 1
    apart = distance(origin, other)
    return Sight(apart, step_of(rules, apart), arcs)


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
