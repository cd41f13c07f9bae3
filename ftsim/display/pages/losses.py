"""The tables of how ships were lost: case by case, and then by design."""

from collections import Counter
from collections.abc import Sequence

from ftsim.display.page import Json, Table
from ftsim.engine.terms import LOST_FATES
from ftsim.output.figures import percent

_MOST_ROWS_IN_TERMINAL = 40
_EXPLAINED = (
    "Shots lost are guns that had a target when their ship was lost before its go. Unable to fire "
    "is a share of the turns that ships were in play."
)
_COUNTS = ("ships", "lost_unfired", "shots_lost", "turns", "silent_turns")

type _Rows = list[tuple[str, Counter[str]]]
"""Not by name, since two cases may share one."""


def loss_tables(cases: Sequence[Json]) -> list[Table]:
    designs = [(case["case"], _by_design(case)) for case in cases if case.get("losses")]
    if not designs:
        return []
    battles = min(each["battles"] for case in cases for each in case["losses"])
    totals = [(case, sum((row for _, row in rows), Counter[str]())) for case, rows in designs]
    caption = (
        f"Means a battle, from a closer look at {battles:,} battles of each case. {_EXPLAINED}"
    )
    is_short = sum(len(rows) for _, rows in designs) <= _MOST_ROWS_IN_TERMINAL
    return [
        _table("How ships were lost", totals, caption, True),
        *(_table(f"By design: {case}", rows, "", is_short) for case, rows in designs),
    ]


def _by_design(case: Json) -> _Rows:
    """Whichever side it is on."""
    rows: dict[str, Counter[str]] = {}
    for each in case["losses"]:
        counts = each["ends"] | {key: each[key] for key in _COUNTS}
        rows.setdefault(each["design"], Counter()).update(counts)
    return list(rows.items())


def _table(title: str, rows: _Rows, caption: str, in_terminal: bool) -> Table:
    ends = [e for e in (*LOST_FATES, "disarmed", "fled") if any(row[e] for _, row in rows)]
    cells = [
        (
            label,
            f"{round(counts['ships'], 2):g}",
            *(f"{counts[key]:.2f}" for key in (*ends, "lost_unfired", "shots_lost")),
            percent(counts["silent_turns"] / (counts["turns"] or 1)),
        )
        for label, counts in rows
    ]
    headings = (end.replace("-", " ").capitalize() for end in ends)
    columns = ("", "Ships", *headings, "Lost unfired", "Shots lost", "Unable to fire")
    return Table(title, columns, cells, 1, caption, in_terminal)
