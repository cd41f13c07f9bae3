"""The columns of a battle's row."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ftsim.engine.terms import NOBODY, Reason, Term

type Integers = NDArray[np.int64]


class Column(Term):
    BATTLE = 0
    WINNER = 1
    REASON = 2
    TURNS = 3
    UNIT_TURNS = 4
    FIRST_SHOT = 5


class SideColumn(Term):
    """These follow, for the first side and then the second."""

    SHIPS_LOST = 0
    POINTS_LOST = 1
    HULL_LOST = 2
    ESCAPED = 3


COLUMNS = tuple(column.name.lower() for column in Column)
SIDE_COLUMNS = tuple(column.name.lower() for column in SideColumn)
NAMES = (*COLUMNS, *(f"{name}_{side}" for side in "ab" for name in SIDE_COLUMNS))
LABELS = ("scenario", "rules", "side_a", "doctrine_a", "side_b", "doctrine_b")
STORED = ("matchup", *LABELS, "seed", *NAMES)
"""A stored row also says which match it is from."""
REASONS = [reason.word for reason in Reason]


def place_of(column: SideColumn, side: int) -> int:
    return len(Column) + side * len(SideColumn) + column


def in_words(row: Integers, sides: list[str]) -> dict[str, Any]:
    """By column, with the winner and the reason named."""
    winner = None if row[Column.WINNER] == NOBODY else sides[row[Column.WINNER]]
    words = {"winner": winner, "reason": REASONS[row[Column.REASON]]}
    return dict(zip(NAMES, row.tolist(), strict=True)) | words
