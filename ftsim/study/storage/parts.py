"""The engine's rows as a Parquet file that explains itself, and back."""

import io
from pathlib import Path

import polars as pl

from ftsim.engine.results.columns import LABELS, NAMES, REASONS, STORED, Integers
from ftsim.errors import InputError
from ftsim.play.match import Match
from ftsim.study.storage.manifest import read_stored
from ftsim.study.storage.seals import BLANK

SCHEMA = pl.Schema(
    (name, pl.String if name in (*LABELS, "winner", "reason") else pl.Int64) for name in STORED
)


class DamagedPartError(InputError):
    """The file is not Parquet."""


def encode(rows: Integers, match: Match, matchup: int, seed: int) -> bytes:
    """With a blank for its seal."""
    frame = pl.from_numpy(rows, schema=NAMES, orient="row")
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
    frame.write_parquet(
        file, compression_level=1, statistics=False, metadata={"ftsim": BLANK.decode()}
    )
    return file.getvalue()


def read_part(path: Path) -> pl.DataFrame:
    try:
        return pl.read_parquet(read_stored(path))
    except OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException:
        raise DamagedPartError(f"{path}: is damaged. Repeat the command that stored it.") from None


def decode(path: Path, match: Match) -> Integers:
    first, second = match.sides
    frame = read_part(path).select(NAMES)
    frame = frame.with_columns(
        pl.col("winner").replace_strict({first: 0, second: 1, None: -1}),
        pl.col("reason").replace_strict(REASONS, range(len(REASONS))),
    )
    rows: Integers = frame.cast(pl.Int64).to_numpy(order="c")
    return rows
