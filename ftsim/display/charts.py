"""Charts, in one style. matplotlib is slow to import, so it is loaded only to draw one."""

import io
import math
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from attrs import frozen
lazy import matplotlib
lazy from matplotlib.figure import Figure

from ftsim.display.terminal import printable
from ftsim.errors import InputError
from ftsim.output.figures import out_of_100
from ftsim.output.files import Kind, Output

# Okabe and Ito's colours, which readers with colour blindness can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#555555", "#B8A000")
_INK, _GRID = "#222a33", "#e3e6ea"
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


@frozen
class Series:
    name: str
    x: Sequence[Any]
    y: Sequence[float]
    low: Sequence[float] = ()
    high: Sequence[float] = ()


@frozen
class Grid:
    name: str
    rows: Sequence[str]
    columns: Sequence[str]
    shares: Sequence[Sequence[float]]


@contextmanager
def _styled() -> Iterator[None]:

    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # The browser draws the text, in a font of its own.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def _figure(title: str, width: float, height: float) -> Figure:

    return titled(Figure((width, height)), title)


def titled(figure: Figure, title: str) -> Figure:
    """An empty title leaves the one that it has."""
    if title:
        with _styled():
            text = _wrapped(title, int(figure.get_figwidth() * 9))
            figure.suptitle(text, x=0.01, ha="left", weight="bold", size=12)
    return figure


def _wrapped(text: object, width: int) -> str:
    return textwrap.fill(printable(str(text)), width, max_lines=3)


def _as_percent(axis: Any) -> None:
    axis.set_major_formatter(lambda value, _: f"{value * 100:g}%")


def _legend(figure: Figure, handles: list[Any], names: Sequence[str]) -> None:
    if len(names) > 1:
        columns = max(1, min(len(names), 80 // (max(map(len, names)) + 6)))
        labels = [_wrapped(name, 80) for name in names]
        figure.legend(handles, labels, loc="outside lower center", ncols=columns)


def line_chart(
    title: str,
    x_label: str,
    y_label: str,
    series: Sequence[Series],
    percent: bool = False,
    steps: bool = False,
) -> Figure:
    """With `percent`, y is a share from 0 to 1. With `steps`, each y holds up to its x."""
    with _styled():
        figure = _figure(title, 8, 4.4 + 0.1 * len(series))
        axes, handles = figure.subplots(), []
        for at, line in enumerate(series):
            colour, dashes = COLOURS[at % len(COLOURS)], ("-", "--", ":")[at // len(COLOURS) % 3]
            handles += axes.plot(
                line.x,
                line.y,
                color=colour,
                linestyle=dashes,
                linewidth=2,
                marker="" if steps or len(line.x) > 40 else "o",
                markersize=4,
                drawstyle="steps-pre" if steps else "default",
            )
            if line.low:
                axes.fill_between(
                    line.x, line.low, line.high, color=colour, alpha=0.18, linewidth=0
                )
        axes.set(xlabel=_wrapped(x_label, 90), ylabel=_wrapped(y_label, 45))
        axes.grid(axis="y")
        if all(type(v) is int for line in series for v in line.x):
            axes.locator_params(axis="x", integer=True)
        if percent:
            axes.set_ylim(-0.02, 1.02)
            axes.axhline(0.5, color="#9aa3ad", linewidth=1, linestyle=":")
            _as_percent(axes.yaxis)
        else:
            axes.set_ylim(bottom=0)
        _legend(figure, handles, [line.name for line in series])
        return figure


def dot_chart(
    title: str, label: str, series: Sequence[Series], mark: float | None, percent: bool = True
) -> Figure:
    """A row for each name in x, with a dot at y and a bar for its interval. `mark` gets a line."""
    with _styled():
        names = list(dict.fromkeys(name for line in series for name in line.x))
        height = 1.4 + len(names) * (0.26 + 0.1 * len(series)) + 0.15 * len(series)
        figure = _figure(title, 8, min(60, height))
        axes, handles = figure.subplots(), []
        for at, line in enumerate(series):
            colour, shift = COLOURS[at % len(COLOURS)], (at + 0.5) / len(series) - 0.5
            rows = [names.index(name) + 0.7 * shift for name in line.x]
            axes.hlines(rows, line.low, line.high, color=colour, linewidth=2)
            marker = "osD^v"[at % 5]
            handles += axes.plot(line.y, rows, marker, color=colour, markersize=6, clip_on=False)
        axes.set_yticks(range(len(names)), [_wrapped(name, 44) for name in names])
        axes.set(xlabel=_wrapped(label, 70), ylim=(len(names) - 0.5, -0.5))
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
        for row in range(0, len(names), 2):
            axes.axhspan(row - 0.5, row + 0.5, color="#f5f6f8", zorder=0, linewidth=0)
        if mark is not None:
            axes.axvline(mark, color="#66707a", linewidth=1, linestyle=":")
        if percent:
            _as_percent(axes.xaxis)
            if mark:
                axes.set_xlim(0, 1)
        _legend(figure, handles, [line.name for line in series])
        return figure


def heat_maps(title: str, row_label: str, column_label: str, grids: Sequence[Grid]) -> Figure:
    """Shares from 0 to 1: blue above a half, red below."""
    with _styled():
        rows, columns = (max(len(getattr(g, key)) for g in grids) for key in ("rows", "columns"))
        across = 2 if len(grids) > 1 and columns <= 6 else 1
        down = -(-len(grids) // across)
        figure = _figure(title, 8, min(60, 0.5 + down * (1.5 + 0.33 * min(rows, 30))))
        panels = figure.subplots(down, across, squeeze=False).flatten()
        for spare in panels[len(grids) :]:
            spare.remove()
        for axes, grid in zip(panels, grids, strict=False):
            axes.pcolormesh(grid.shares, cmap="RdBu", vmin=-0.1, vmax=1.1, edgecolors="white")
            slanted = sum(map(len, grid.columns)) * across > 50
            style: Any = (
                {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
            )
            for axis, names, more in (
                (axes.xaxis, grid.columns, style),
                (axes.yaxis, grid.rows, {}),
            ):
                every = 1 + len(names) // 30
                ticks = [at + 0.5 for at in range(0, len(names), every)]
                axis.set_ticks(ticks, [_wrapped(name, 30) for name in names[::every]], **more)
            axes.set(title=_wrapped(grid.name, 80 // across), ylim=(len(grid.rows), 0))
            axes.set(xlabel=_wrapped(column_label, 80 // across), ylabel=_wrapped(row_label, 34))
            axes.tick_params(length=0)
            axes.spines[:].set_visible(False)
            for row, shares in enumerate(grid.shares if max(rows, columns) <= 20 else ()):
                for column, share in enumerate(shares):
                    ink = "white" if abs(share - 0.5) > 0.33 else _INK
                    text = out_of_100(share, 0)
                    axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", color=ink)
        return figure


def ring_chart(names: Sequence[str], arrows: Sequence[tuple[str, str]]) -> Figure:
    """The names round a circle, with an arrow from each winner to its loser."""
    with _styled():
        figure = _figure("", 8, min(8.0, 2.6 + 0.4 * len(names)))
        axes, angles = figure.subplots(), [math.tau * at / len(names) for at in range(len(names))]
        box = {"boxstyle": "round,pad=0.4", "facecolor": "#f5f6f8", "edgecolor": "#9aa3ad"}
        places = {name: (math.sin(a), math.cos(a)) for name, a in zip(names, angles, strict=True)}
        labels = {
            name: axes.text(*at, _wrapped(name, 22), ha="center", va="center", bbox=box)
            for name, at in places.items()
        }
        for winner, loser in arrows:
            ends = {"patchA": labels[winner], "patchB": labels[loser], "shrinkA": 8, "shrinkB": 8}
            style = {"arrowstyle": "-|>", "color": COLOURS[0], "mutation_scale": 18, **ends}
            axes.annotate("", places[loser], places[winner], arrowprops=style, zorder=1)
        axes.set(xlim=(-1.5, 1.5), ylim=(-1.25, 1.25))
        axes.set_axis_off()
        return figure


def _rendered(figure: Figure, kind: str, maker: str | None = None) -> bytes:
    image = io.BytesIO()
    with _styled():
        # With no date, the same answer gives the same file.
        blank: dict[str, Any] = {"svg": dict.fromkeys(("Date", "Format", "Type"))}.get(kind, {})
        blank["Software" if kind == "png" else "Creator"] = maker
        figure.savefig(image, format=kind, dpi=150, metadata=blank)
    return image.getvalue()


def inline_svg(figure: Figure) -> str:
    text = _rendered(figure, "svg").decode()
    return text[text.index("<svg") :]


def chart_file(option: str, path: Path, overwrite: bool) -> Output:
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"{option}: {path} must end in {', '.join(_FORMATS[:-1])} or .pdf.")
    return Output(option, path, _CHART, overwrite)


def save_chart(figure: Figure, output: Output) -> None:
    output.write(_rendered(figure, output.path.suffix.lower()[1:], "ftsim chart"))
