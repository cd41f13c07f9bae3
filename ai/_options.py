"""The moves that a ship is choosing between, in columns, so that LANES are weighed at once."""

import numpy as np
from ftsim.ai._danger import Numbers

from ftsim.doctrine import (
    Lanes,
    Move,
    bow_of,
    inner_loop,
    lanes_at,
)

OPTION_COLUMNS = 12
X, Y, FACING, SPEED, BOW_X, BOW_Y, COURSE_X, COURSE_Y, HIDDEN = range(9)
"""From HIDDEN on, by enemy: how far terrain hides the two from each other."""
_ARC_TANGENT = 0.158514, -0.04651, 0.013204
"""Odd powers' weights for an arctangent from -1 to 1, in whole turns. It is good to 0.1 degree."""


@inner_loop
def column(batch: Numbers, number: int) -> Lanes:
    return lanes_at(batch[number], 0)


@inner_loop
def put_option(batch: Numbers, lane: int, move: Move) -> None:
    batch[X, lane], batch[Y, lane] = move.x, move.y
    batch[FACING, lane], batch[SPEED, lane] = move.facing, move.speed
    batch[BOW_X, lane], batch[BOW_Y, lane] = bow_of(move)
    batch[COURSE_X, lane], batch[COURSE_Y, lane] = move.course_x, move.course_y


@inner_loop
def bearing_of(east: Lanes, north: Lanes) -> Lanes:
    """In whole turns clockwise from north, from -0.5 to 0.5."""
    slope = (abs(north) - abs(east)) / (abs(north) + abs(east) + 1e-9)
    first, third, fifth = _ARC_TANGENT
    square = slope * slope
    from_abeam = 0.125 + slope * (first + square * (third + square * fifth))
    return np.copysign(0.25 - np.copysign(from_abeam, north), east)


@inner_loop
def arc_at(off_the_bow: Lanes, arcs: int) -> Lanes:
    """The arc that lies this many whole turns to starboard, which must be over -2."""
    turns = off_the_bow + (2 + 0.5 / arcs)
    return np.floor((turns - np.floor(turns)) * arcs)
