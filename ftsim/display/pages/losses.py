"""The tables of how ships were lost, case by case."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ftsim.display.page import Json, Table
from ftsim.engine.terms import LOST_FATES
from ftsim.output.figures import percent

_MOST_ROWS_IN_TERMINAL = 40
_EXPLAINED = (
    "Shots lost are guns that had a target when their ship was lost before its go. Unable to fire "
    "is a share of the turns that ships were in play."
)
_COUNTS = ("ships", "lost_unfired", "shots_lost", "turns", "silent_turns")

type _Row = tuple[str, str, Counter[str]]


def loss_tables(cases: Sequence[Json]) -> list[Table]:
    rows = [row for case in cases if case.get("losses") for row in _rows(case)]
    if not rows:
        return []
    battles = min(each["battles"] for case in cases for each in case["losses"])
    totals = [row for row in rows if not row[1]]
    caption = f"Means a battle, from a closer look at {battles:,} battles of each case."
    return [
        _table("How ships were lost", totals, caption, True),
        _table(
            "By design",
            [row for row in rows if row[1]],
            _EXPLAINED,
            len(rows) <= _MOST_ROWS_IN_TERMINAL,
        ),
    ]


def _rows(case: Json) -> Iterator[_Row]:
    """All the ships of a case, and then each design's, whichever side it is on."""
    by_design: dict[str, Counter[str]] = {"": Counter()}
    for each in case["losses"]:
        for design in ("", each["design"]):
            counts = by_design.setdefault(design, Counter())
            counts.update(each["ends"] | {key: each[key] for key in _COUNTS})
    return ((case["case"], design, counts) for design, counts in by_design.items())


def _table(title: str, rows: list[_Row], caption: str, in_terminal: bool) -> Table:
    ends = [end for end in (*LOST_FATES, "disarmed", "fled") if any(row[2][end] for row in rows)]
    has_designs = bool(rows[0][1])
    cells = [
        (
            case,
            *[design] * has_designs,
            f"{counts['ships']:.3g}",
            *(f"{counts[key]:.2f}" for key in (*ends, "lost_unfired", "shots_lost")),
            percent(counts["silent_turns"] / (counts["turns"] or 1)),
        )
        for case, design, counts in rows
    ]
    columns = (
        *("", *["Design"] * has_designs, "Ships"),
        *(end.replace("-", " ").capitalize() for end in ends),
        *("Lost unfired", "Shots lost", "Unable to fire"),
    )
    return Table(title, columns, cells, 1 + has_designs, caption, in_terminal)
