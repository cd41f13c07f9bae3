"""What a chart shows, apart from how it is drawn: in a file by matplotlib, or in the report."""

from collections.abc import Sequence
from typing import Any

from attrs import frozen


@frozen
class Series:
    name: str
    x: Sequence[Any]
    y: Sequence[float]
    low: Sequence[float] = ()
    high: Sequence[float] = ()
    spread: Sequence[Any] = ()
    """For each x, the least and most over other ways of flying, or None."""


def _about_spread(series: Sequence[Series]) -> str:
    return ". A pale bar spans other ways of flying" * any(any(line.spread) for line in series)


@frozen
class Lines:
    x_label: str
    y_label: str
    series: Sequence[Series]
    percent: bool = False
    """Whether y is a share from 0 to 1."""
    steps: bool = False
    """Whether each y holds up to its x."""

    @property
    def caption(self) -> str:
        return self.y_label + _about_spread(self.series)


@frozen
class Dots:
    """A row for each name in x, with a dot at y and a bar for its interval."""

    label: str
    series: Sequence[Series]
    mark: float
    """It gets a line."""
    percent: bool = True

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for line in self.series for name in line.x))

    @property
    def caption(self) -> str:
        return self.label + _about_spread(self.series)


@frozen
class Grid:
    name: str
    rows: Sequence[str]
    columns: Sequence[str]
    shares: Sequence[Sequence[float]]


@frozen
class HeatMaps:
    """Shares from 0 to 1: blue above a half, red below."""

    scale_label: str
    row_label: str
    column_label: str
    grids: Sequence[Grid]


@frozen
class Ring:
    """The names round a circle, with an arrow from each winner to its loser."""

    names: Sequence[str]
    arrows: Sequence[tuple[str, str]]


type Plot = Lines | Dots | HeatMaps | Ring
