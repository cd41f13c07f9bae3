"""Charts as files, in one style. matplotlib is slow to import, so it is loaded only to draw."""

import io
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

lazy import matplotlib
lazy from matplotlib.figure import Figure

from ftsim.display.plots import Dots, HeatMaps, Lines, Plot
from ftsim.display.terminal import printable
from ftsim.errors import InputError
from ftsim.output.figures import out_of_100
from ftsim.output.files import Kind, Output

# Okabe and Ito's colours, which readers with colour blindness can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#555555", "#B8A000")
_INK, _GRID = "#222a33", "#e3e6ea"
_WIDTH = 8
_STYLE: Any = {
    "font.size": 10,
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "text.parse_math": False,
    "text.color": _INK,
    "svg.fonttype": "none",
    "svg.hashsalt": "ftsim",
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "axes.titlesize": 11,
    "axes.edgecolor": "#9aa3ad",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": _GRID,
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
}
_FORMATS = (".svg", ".png", ".pdf")
_CHART = Kind("a chart", rb"(<dc:title>|Software\0|/Creator \()ftsim chart")
"""As an SVG, a PNG and a PDF name their maker."""


@contextmanager
def _styled() -> Iterator[None]:

    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # The browser draws the text, in a font of its own.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def _figure(title: str, height: float) -> Figure:
    figure = Figure((_WIDTH, min(60, height)))
    if title:
        figure.suptitle(_wrapped(title, 9 * _WIDTH), x=0.01, ha="left", weight="bold", size=12)
    return figure


def _wrapped(text: object, width: int) -> str:
    return textwrap.fill(printable(str(text)), width)


def _as_percent(axis: Any) -> None:
    axis.set_major_formatter(lambda value, _: f"{value * 100:g}%")


def _legend(figure: Figure, handles: list[Any], names: Sequence[str]) -> None:
    if len(names) > 1:
        columns = max(1, min(len(names), 80 // (max(map(len, names)) + 6)))
        labels = [_wrapped(name, 80) for name in names]
        figure.legend(handles, labels, loc="outside lower center", ncols=columns)


def _lines(title: str, plot: Lines) -> Figure:
    series = plot.series
    figure = _figure(title, 4.4 + 0.1 * len(series))
    axes, handles = figure.subplots(), []
    for at, line in enumerate(series):
        colour, dashes = COLOURS[at % len(COLOURS)], ("-", "--", ":")[at // len(COLOURS) % 3]
        handles += axes.plot(
            line.x,
            line.y,
            color=colour,
            linestyle=dashes,
            linewidth=2,
            marker="" if plot.steps or len(line.x) > 40 else "o",
            markersize=4,
            drawstyle="steps-pre" if plot.steps else "default",
        )
        if line.low:
            axes.fill_between(line.x, line.low, line.high, color=colour, alpha=0.18, linewidth=0)
        for x, spread in zip(line.x, line.spread, strict=False):
            if spread:
                axes.vlines(x, spread[0], spread[1], color=colour, linewidth=5, alpha=0.15)
    axes.set(xlabel=_wrapped(plot.x_label, 90), ylabel=_wrapped(plot.caption, 45))
    axes.grid(axis="y")
    if all(type(v) is int for line in series for v in line.x):
        axes.locator_params(axis="x", integer=True)
    if plot.percent:
        axes.set_ylim(-0.02, 1.02)
        axes.axhline(0.5, color="#9aa3ad", linewidth=1, linestyle=":")
        _as_percent(axes.yaxis)
    else:
        axes.set_ylim(bottom=0)
    _legend(figure, handles, [line.name for line in series])
    return figure


def _dots(title: str, plot: Dots) -> Figure:
    names, series = plot.names, plot.series
    labels = [_wrapped(name, 44) for name in names]
    row = max(0.26 + 0.1 * len(series), *(0.2 + 0.17 * label.count("\n") for label in labels))
    figure = _figure(title, 1.4 + len(names) * row + 0.15 * len(series))
    axes, handles = figure.subplots(), []
    for at, line in enumerate(series):
        colour, shift = COLOURS[at % len(COLOURS)], (at + 0.5) / len(series) - 0.5
        rows = [names.index(name) + 0.7 * shift for name in line.x]
        for height, spread in zip(rows, line.spread, strict=False):
            if spread:
                axes.hlines(height, spread[0], spread[1], color=colour, linewidth=8, alpha=0.2)
        axes.hlines(rows, line.low, line.high, color=colour, linewidth=2)
        marker = "osD^v"[at % 5]
        handles += axes.plot(line.y, rows, marker, color=colour, markersize=6, clip_on=False)
    axes.set_yticks(range(len(names)), labels)
    axes.set(xlabel=_wrapped(plot.caption, 55), ylim=(len(names) - 0.5, -0.5))
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
    for shaded in range(0, len(names), 2):
        axes.axhspan(shaded - 0.5, shaded + 0.5, color="#f5f6f8", zorder=0, linewidth=0)
    axes.axvline(plot.mark, color="#66707a", linewidth=1, linestyle=":")
    if plot.percent:
        _as_percent(axes.xaxis)
        if plot.mark:
            axes.set_xlim(0, 1)
    _legend(figure, handles, [line.name for line in series])
    return figure


def _heat_maps(title: str, plot: HeatMaps) -> Figure:
    grids = plot.grids
    rows, columns = (max(len(getattr(g, key)) for g in grids) for key in ("rows", "columns"))
    across = 2 if len(grids) > 1 and columns <= 6 else 1
    down = -(-len(grids) // across)
    figure = _figure(title, 1.2 + down * (1.5 + 0.33 * min(rows, 30)))
    panels = figure.subplots(down, across, squeeze=False).flatten()
    for spare in panels[len(grids) :]:
        spare.remove()
    for axes, grid in zip(panels, grids, strict=False):
        mesh = axes.pcolormesh(grid.shares, cmap="RdBu", vmin=-0.1, vmax=1.1, edgecolors="white")
        slanted = sum(map(len, grid.columns)) * across > 50
        style: Any = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
        for axis, names, more in ((axes.xaxis, grid.columns, style), (axes.yaxis, grid.rows, {})):
            every = 1 + len(names) // 30
            ticks = [at + 0.5 for at in range(0, len(names), every)]
            axis.set_ticks(ticks, [_wrapped(name, 30) for name in names[::every]], **more)
        axes.set(title=_wrapped(grid.name, 80 // across), ylim=(len(grid.rows), 0))
        axes.set(
            xlabel=_wrapped(plot.column_label, 80 // across), ylabel=_wrapped(plot.row_label, 34)
        )
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
        for row, shares in enumerate(grid.shares if max(rows, columns) <= 20 else ()):
            for column, share in enumerate(shares):
                ink = "white" if abs(share - 0.5) > 0.33 else _INK
                text = out_of_100(share, 0)
                axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", color=ink)
    scale = figure.colorbar(mesh, ax=panels[: len(grids)], location="bottom", aspect=50, pad=0.02)
    scale.set_label(_wrapped(plot.scale_label, 80))
    scale.ax.set_xlim(0, 1)
    _as_percent(scale.ax.xaxis)
    return figure


def chart_file(option: str, path: Path, overwrite: bool) -> Output:
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"{option}: {path} must end in {', '.join(_FORMATS[:-1])} or .pdf.")
    return Output(option, path, _CHART, overwrite)


def save_chart(title: str, plot: Plot, output: Output) -> None:
    draw: Any = {Lines: _lines, Dots: _dots, HeatMaps: _heat_maps}[type(plot)]
    image, kind = io.BytesIO(), output.path.suffix.lower()[1:]
    # With no date, the same answer gives the same file.
    marks: dict[str, Any] = {"svg": dict.fromkeys(("Date", "Format", "Type"))}.get(kind, {})
    marks["Software" if kind == "png" else "Creator"] = "ftsim chart"
    with _styled():
        draw(title, plot).savefig(image, format=kind, dpi=150, metadata=marks)
    output.write(image.getvalue())
