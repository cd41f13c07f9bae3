"""The moves that a ship is choosing between, in columns, so that LANES are weighed at once."""

from ftsim.ai._danger import Numbers

from ftsim.doctrine import (
    bow_of,
    Lanes,
    Move,
    Order,
    inner_loop,
    lanes_at,
)

OPTION_COLUMNS = 14
X, Y, FACING, SPEED, BOW_X, BOW_Y, COURSE_X, COURSE_Y, TURN, ACCELERATE, HIDDEN = range(11)
"""From HIDDEN on, by enemy: how far terrain hides the two from each other."""


@inner_loop
def column(batch: Numbers, number: int) -> Lanes:
    return lanes_at(batch[number], 0)


@inner_loop
def put_option(batch: Numbers, lane: int, move: Move) -> None:
    batch[X, lane], batch[Y, lane] = move.x, move.y
    batch[FACING, lane], batch[SPEED, lane] = move.facing, move.speed
    batch[BOW_X, lane], batch[BOW_Y, lane] = bow_of(move)
    batch[COURSE_X, lane], batch[COURSE_Y, lane] = move.course_x, move.course_y
    batch[TURN, lane], batch[ACCELERATE, lane] = move.order


@inner_loop
def order_in(batch: Numbers, lane: int) -> Order:
    return Order(int(batch[TURN, lane]), int(batch[ACCELERATE, lane]))
