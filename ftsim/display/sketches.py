"""Where the parts of a chart go in the report, in per cent, so that its text keeps its size."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ftsim.display.plots import Dots, Grid, HeatMaps, Lines, Plot, Ring, Series
from ftsim.output.figures import in_points, out_of_100, percent

type Sketch = dict[str, Any]

_MOST_DOTTED = 40
_HEADINGS_THAT_FIT = (14, 20, 36)
_FIGURES_THAT_FIT = (7, 11, 18)
"""Across a narrow, a middling and a wide heat map. report/page.css has their widths."""
_RED, _WHITE, _BLUE = (178, 24, 43), (247, 247, 247), (33, 102, 172)


class Scale(NamedTuple):
    least: float
    most: float
    ticks: list[tuple[float, str]]

    def __call__(self, value: float) -> float:
        return round(100 * (value - self.least) / (self.most - self.least), 2)


def _scale(values: Iterable[float], is_share: bool = False, is_tight: bool = False) -> Scale:
    """Up to six ticks at round numbers. Unless it `is_tight`, it ends on two of them."""
    known = [0, 1] if is_share else list(values) or [0]
    least, most = min(known), max(known)
    most += least == most
    power = 10 ** math.floor(math.log10((most - least) / 4))
    step = (
        0.25
        if is_share
        else next(n * power for n in (1, 2, 5, 10) if n * power * 4 >= most - least)
    )
    step = max(1, step) if not is_share and all(type(value) is int for value in known) else step
    steps = range(math.floor(least / step), math.ceil(most / step) + 1)
    scale = Scale(*((least, most) if is_tight else (steps[0] * step, steps[-1] * step)), [])
    for value in (round(n * step, 9) for n in steps):
        if scale.least - 1e-9 <= value <= scale.most + 1e-9:
            scale.ticks.append((scale(value), f"{value:.0%}" if is_share else f"{value:,.10g}"))
    return scale


def _extent(series: Sequence[Series]) -> list[float]:
    spreads = (end for line in series for spread in line.spread for end in spread or ())
    return [*(v for line in series for v in (*line.y, *line.low, *line.high)), *spreads]


def _dots(plot: Dots) -> Sketch:
    scale = _scale([plot.mark, *_extent(plot.series)], plot.percent)
    rows: dict[str, list[Sketch]] = {name: [] for name in plot.names}
    for number, line in enumerate(plot.series):
        for at, (name, value) in enumerate(zip(line.x, line.y, strict=True)):
            rows[name].append(
                {
                    "series": number,
                    "at": scale(value),
                    "interval": (scale(line.low[at]), scale(line.high[at])),
                    "spread": [scale(end) for end in line.spread[at] or ()] if line.spread else [],
                    "text": percent(value) if plot.percent else in_points(value),
                }
            )
    return {"scale": scale, "rows": rows}


def _lines(plot: Lines) -> Sketch:
    across = _scale((x for line in plot.series for x in line.x), is_tight=True)
    up = _scale([0, *_extent(plot.series)], plot.percent)

    def points(xs: Sequence[float], ys: Sequence[float]) -> list[str]:
        return [f"{across(x)} {100 - up(y):.2f}" for x, y in zip(xs, ys, strict=False)]

    paths = []
    for line in plot.series:
        own = points(line.x, line.y)
        corners = points(line.x, line.y[1:])
        course = (
            [p for pair in zip(own, corners, strict=False) for p in pair] + own[-1:]
            if plot.steps
            else own
        )
        spreads = [(x, s) for x, s in zip(line.x, line.spread, strict=False) if s]
        paths.append(
            {
                "course": course,
                "dots": own * (not plot.steps and len(own) <= _MOST_DOTTED),
                "band": points(line.x, line.low) + points(line.x, line.high)[::-1],
                "spreads": [points((x, x), spread) for x, spread in spreads],
            }
        )
    return {"across": across, "up": up, "paths": paths}


def _colour(share: float) -> str:
    end, depth = _BLUE if share > 0.5 else _RED, abs(2 * share - 1)
    return "#" + bytes(round(w + (e - w) * depth) for w, e in zip(_WHITE, end, strict=True)).hex()


def _in_parts(grid: Grid) -> Iterator[Grid]:
    """Numbers can do with a heading for every few, but each name needs its own."""
    count = len(grid.columns)
    is_scale = all(re.fullmatch(r"[-+.e0-9]+", name) for name in grid.columns)
    width = count if is_scale else math.ceil(count / math.ceil(count / _HEADINGS_THAT_FIT[0]))
    for at in range(0, count, width):
        shares = [row[at : at + width] for row in grid.shares]
        yield Grid(grid.name * (at == 0), grid.rows, grid.columns[at : at + width], shares)


def _heat_maps(plot: HeatMaps) -> Sketch:
    """A tier is the narrowest map that has room for a heading, or for the figures."""
    grids = []
    for grid in (part for whole in plot.grids for part in _in_parts(whole)):
        count = len(grid.columns)
        everies = [2 ** max(0, math.ceil(math.log2(count / most))) for most in _HEADINGS_THAT_FIT]
        grids.append(
            {
                "name": grid.name,
                "columns": [
                    (name, sum(at % every > 0 for every in everies))
                    for at, name in enumerate(grid.columns)
                ],
                "is_upright": (1 + max(map(len, grid.columns))) * count > 26,
                "tier": sum(count > most for most in _FIGURES_THAT_FIT),
                "rows": [
                    (name, [(out_of_100(s, 0), _colour(s), abs(s - 0.5) > 0.36) for s in shares])
                    for name, shares in zip(grid.rows, grid.shares, strict=True)
                ],
            }
        )
    return {"grids": grids, "scale": _scale((), True), "colours": [*map(_colour, (0, 0.5, 1))]}


def _ring(plot: Ring) -> Sketch:
    turns = [math.tau * at / len(plot.names) for at in range(len(plot.names))]
    places = dict(
        zip(plot.names, ((100 * math.sin(a), -100 * math.cos(a)) for a in turns), strict=True)
    )
    arrows = []
    for start, end in (map(places.__getitem__, arrow) for arrow in plot.arrows):
        angle = math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))
        arrows.append((*start, angle, math.dist(start, end)))
    return {"places": places, "arrows": arrows}


def sketch_of(plot: Plot) -> Sketch:
    draw: Any = {Dots: _dots, Lines: _lines, HeatMaps: _heat_maps, Ring: _ring}[type(plot)]
    return {"kind": type(plot).__name__, **draw(plot)}
