"""The engine's rows as a Parquet file that explains itself, and back."""

import io
from pathlib import Path

import numpy as np
import polars as pl

from ftsim.engine.deployment import COLUMNS, SIDE_COLUMNS, Integers
from ftsim.errors import InputError
from ftsim.study.match import Match
from ftsim.study.record import REASONS

_NUMBERS = [*COLUMNS, *(f"{column}_{side}" for side in "ab" for column in SIDE_COLUMNS)]


def encode(rows: Integers, match: Match, matchup: int, seed: int) -> bytes:
    frame = pl.from_numpy(rows, schema=_NUMBERS, orient="row")
    labels = {"scenario": match.request.name, "rules": match.setup.rules.name}
    for letter, (side, doctrine) in zip("ab", match.doctrine_names.items(), strict=True):
        labels |= {f"side_{letter}": side, f"doctrine_{letter}": doctrine}
    frame = frame.with_columns(
        pl.Series("winner", [*match.sides, None]).gather(frame["winner"]),
        pl.Series("reason", REASONS).gather(frame["reason"]),
    ).select(
        pl.lit(matchup, pl.Int64).alias("matchup"),
        *(pl.lit(text).alias(name) for name, text in labels.items()),
        pl.lit(seed, pl.Int64).alias("seed"),
        pl.all(),
    )
    file = io.BytesIO()
    frame.write_parquet(file, compression_level=1, statistics=False)
    return file.getvalue()


def read_part(path: Path) -> pl.DataFrame:
    try:
        return pl.read_parquet(path.read_bytes())
    except (OSError, pl.exceptions.PolarsError) as error:
        raise _damaged(path, error) from None


def decode(path: Path, match: Match, battles: range) -> Integers:
    first, second = match.sides
    try:
        frame = read_part(path).select(_NUMBERS)
        frame = frame.with_columns(
            pl.col("winner").replace_strict({first: 0, second: 1, None: -1}),
            pl.col("reason").replace_strict(REASONS, range(len(REASONS))),
        )
        rows: Integers = frame.cast(pl.Int64).to_numpy(order="c")
    except pl.exceptions.PolarsError as error:
        raise _damaged(path, error) from None
    if not np.array_equal(rows[:, 0], np.arange(battles.start, battles.stop)):
        raise _damaged(path, "it does not hold the battles that its name says")
    return rows


def _damaged(path: Path, why: object) -> InputError:
    return InputError(
        f"{path}: is damaged: {str(why).splitlines()[0]}. Delete it and repeat the command that "
        "stored it, which plays those battles again."
    )
