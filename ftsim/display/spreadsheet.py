"""CSV files that are safe to open in a spreadsheet."""

import io
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ftsim.errors import FtsimError

if TYPE_CHECKING:
    import polars as pl

_FORMULA = r"^(\s*[=+\-@]|[\t\r])"


def write_frames(frames: Iterable["pl.DataFrame"], path: Path) -> None:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""
    import polars as pl

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            for at, frame in enumerate(frames):
                names = pl.Series(frame.columns).str.replace(_FORMULA, "'$1").to_list()
                safe = frame.with_columns(
                    pl.col(pl.String).str.replace(_FORMULA, "'$1"), pl.col(pl.Float64).round(6)
                )
                safe.columns, text = names, io.BytesIO()
                # The byte-order mark is how Excel knows that the file is UTF-8.
                safe.write_csv(text, include_header=at == 0, include_bom=at == 0)
                file.write(text.getbuffer())
    except OSError as error:
        raise FtsimError(f"{path}: cannot be written: {error.strerror}.") from None


def write_table(rows: list[dict[str, Any]], path: Path) -> None:
    import polars as pl

    write_frames([pl.DataFrame(rows, infer_schema_length=None)], path)
