"""The size of the largest battle that a file may describe."""

from typing import Annotated

from ftsim.model.reading.schema import Between

MOST_SHIPS = 1000
MOST_TURNS = 1000
MOST_EVENTS = 1000
MOST_POINTS = 2_000_000_000
"""Of a side. The engine counts them in 32 bits."""

MOST_FEATURES = 200
MOST_MINES = 1000
"""Of a side, laid or aboard."""
SPEEDS, COORDINATES = Between(0, 1000), Between(-100_000, 100_000)
Turn = Annotated[int, Between(1, MOST_TURNS)]
Length = Annotated[float, Between(1, 100_000)]
Coordinate = Annotated[float, COORDINATES]
