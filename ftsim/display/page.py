"""An answer laid out once, for the terminal and the HTML report to show each in its own way."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from attrs import frozen
lazy from matplotlib.figure import Figure

from ftsim.output.figures import out_of_100

type Json = dict[str, Any]
type Drawing = Callable[[], Figure]
"""Named apart, since attrs would import matplotlib to read a field's type."""
_MOST_COLUMNS_WITH_INTERVALS, _MOST_LETTERS_IN_HEADINGS = 4, 45


@frozen
class Text:
    text: str
    is_note: bool = False
    in_report: bool = True


@frozen
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1
    """How many of the first columns are words. The rest are figures."""
    caption: str = ""
    in_terminal: bool = True


@frozen
class Chart:
    title: str
    draw: Drawing


Block = Text | Table | Chart


@frozen
class Page:
    title: str
    verdict: str
    blocks: Sequence[Block]


def chart_of(page: Page) -> Figure:
    """The page's first chart, which is the one that shows its answer."""
    return next(block for block in page.blocks if isinstance(block, Chart)).draw()


def span(low: float, high: float) -> str:
    return f"{out_of_100(low)}-{out_of_100(high)}%"


def with_span(value: float, low: float, high: float) -> str:
    return f"{out_of_100(value)}%" + f" ({out_of_100(low)}-{out_of_100(high)})" * (low < high)


def estimates(
    title: str,
    rows: Sequence[str],
    columns: Sequence[str],
    cells: Sequence[Sequence[tuple[float, float, float]]],
    caption: str = "",
    in_terminal: bool = True,
) -> Table:
    """Shares with their intervals. A wide table states the widest interval in place of each."""
    if len(columns) <= _MOST_COLUMNS_WITH_INTERVALS:
        texts = [[with_span(*cell) for cell in row] for row in cells]
    else:
        texts = [[out_of_100(cell[0], 0) for cell in row] for row in cells]
        margin = max(max(high - v, v - low) for row in cells for v, low, high in row)
        key = f"Per cent, each good to {math.ceil(margin * 1000) / 10} points or better."
        if sum(map(len, columns)) > _MOST_LETTERS_IN_HEADINGS:
            key += f" Columns: {', '.join(f'{at + 1} {c}' for at, c in enumerate(columns))}."
            columns = [str(at + 1) for at in range(len(columns))]
        caption = f"{key} {caption}".strip()
    named = [[name, *row] for name, row in zip(rows, texts, strict=True)]
    return Table(title, ["", *columns], named, 1, caption, in_terminal)
