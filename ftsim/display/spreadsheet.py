"""CSV files that are safe to open in a spreadsheet."""

import io
from collections.abc import Iterable, Iterator
from typing import Any

from attrs import fields_dict
lazy import polars as pl

from ftsim.engine.results.columns import STORED
from ftsim.output.files import Kind, Output
from ftsim.study.answers.happenings import Happenings

_FORMULA = r"^(\s*[=+\-@]|[\t\r])"


def _headed(what: str, *headers: str) -> Kind:
    """By the whole header, so that a sheet to which the user has added a column is theirs."""
    return Kind(what, ("\\A\ufeff(" + "|".join(headers) + ")\r?\n").encode())


def _for_each_side(*columns: str) -> str:
    return ",".join(f"{column}_{side}" for side in "ab" for column in columns)


_TOTALS = "draw_rate,mean_turns,battles"
_ONE_SIDE = f"side,win_rate,low,high,{_TOTALS}"
_SPREAD = "(,{0}spread_low,{0}spread_high)?"
"""The sheets of ftsim 0.1.0 lack it."""
_WHY = "((,(enemy_)?(" + "|".join(fields_dict(Happenings)) + "))+)?"
_ONE_SIDE += _SPREAD.format("") + _WHY
_BOTH_SIDES = f"{_for_each_side('side', 'doctrine', 'win_rate', 'low', 'high')},{_TOTALS}"
_VARIED = '([^,"\n]+|("[^"]*")+)'
ROWS = _headed("a spreadsheet of battles", ",".join(STORED))
TABLE = _headed(
    "a spreadsheet of an answer",
    f"(matchup,case,)?scenario,rules,{_BOTH_SIDES}",
    f"scenario,case,rules,{_ONE_SIDE},difference,difference_low,difference_high"
    + _SPREAD.format("difference_"),
    f"scenario,case,(({_VARIED},){{0,2}}rules|rules,{_VARIED}),{_ONE_SIDE}",
    "case,side,key,even_at,even_low,even_high,value,score,low,high,points_a,points_b,battles"
    + _SPREAD.format("even_"),
    "entrant,rules,rank,points,score,score_low,score_high,worth,low,high",
    "item,rules,mass,listed,fair,low,high,spread_low,spread_high,trouble",
    "design,rules,points,score,low,high,worth,about",
)


def write_frames(frames: Iterable[pl.DataFrame], output: Output) -> None:
    output.write(_as_csv(frames))


def _as_csv(frames: Iterable[pl.DataFrame]) -> Iterator[bytes]:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""

    for at, frame in enumerate(frames):
        names = pl.Series(frame.columns).str.replace(_FORMULA, "'$1").to_list()
        safe = frame.with_columns(
            pl.col(pl.String).str.replace(_FORMULA, "'$1"), pl.col(pl.Float64).round(6)
        )
        safe.columns, text = names, io.BytesIO()
        # The byte-order mark is how Excel knows that the file is UTF-8.
        safe.write_csv(text, include_header=at == 0, include_bom=at == 0)
        yield text.getvalue()


def write_table(rows: list[dict[str, Any]], output: Output) -> None:

    write_frames([pl.DataFrame(rows, infer_schema_length=None)], output)
