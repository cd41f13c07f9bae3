"""A typical win for each side of each stored matchup, for the report to point to."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

lazy import polars as pl

from ftsim.study.storage.opening import Stored

_ENOUGH = 1000
"""Wins of a side in one scan, from which to tell what is typical."""


class Watchable(NamedTuple):
    number: int
    scenario: str
    rules: str
    doctrines: dict[str, str]
    """By side."""
    settings: list[str]
    """Those that not every matchup has."""
    wins: dict[str, tuple[int, int]]
    """By side that won any, the numbers of a matchup and a battle."""


def watchables(stored: Stored, by_sides: bool) -> list[Watchable]:
    """A typical win is the nearest to the middle one in its length and in both sides' losses.

    With `by_sides`, as for a league, all the matchups of two fleets count as one.
    """
    if not stored.survey.sound:
        return []
    keys = ["side_a", "side_b"] if by_sides else ["matchup"]
    is_early = pl.int_range(pl.len()).over(*keys, "winner") < _ENOUGH
    rows = pl.concat(scan.filter(is_early).collect() for scan in stored.scans())
    oddness = pl.sum_horizontal(
        ((own - own.median()).abs() / (own.std(0) + 1e-9)).over(*keys, "winner")
        for own in map(pl.col, ("turns", "hull_lost_a", "hull_lost_b"))
    )
    typical = rows.sort(oddness, "matchup", "battle").unique([*keys, "winner"], keep="first")
    settings = [
        [value for option, value in pairwise(each.arguments) if option == "--set"]
        for each in stored.manifest.matchups
    ]
    uses = Counter(setting for own in settings for setting in own)
    found: dict[object, Watchable] = {}
    for row in typical.sort(keys).iter_rows(named=True):
        number = row["matchup"]
        sides = {row[f"side_{letter}"]: row[f"doctrine_{letter}"] for letter in "ab"}
        own = [setting for setting in settings[number - 1] if uses[setting] < len(settings)]
        entry = Watchable(number, row["scenario"], row["rules"], sides, own, {})
        entry = found.setdefault(tuple(map(row.get, keys)), entry)
        if row["winner"] is not None:
            entry.wins[row["winner"]] = (number, row["battle"])
    return list(found.values())
