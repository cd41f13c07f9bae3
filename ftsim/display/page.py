"""An answer laid out once, for the terminal and the HTML report to show each in its own way."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from attrs import evolve, frozen

from ftsim.display.plots import Plot
from ftsim.output.figures import out_of_100

type Json = dict[str, Any]
_MOST_COLUMNS_WITH_INTERVALS = 4
_WORD = 14
"""The letters after which a word can be broken."""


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

    @property
    def widths(self) -> list[int]:
        """The least that each column needs, in letters: its longest word, and a gap."""
        columns = zip(self.columns, *self.rows, strict=True)
        words = (max(map(len, " ".join(column).split()), default=0) for column in columns)
        return [2 + min(_WORD, letters) for letters in words]

    def in_parts(self, width: int) -> Iterator[Table]:
        """So that each fits in so many letters. All have the columns of words."""
        widths, labels = self.widths, range(self.labels)
        room, parts = width - sum(widths[: self.labels]), [list[int]()]
        for at in range(self.labels, len(widths)):
            if parts[-1] and sum(widths[each] for each in (*parts[-1], at)) > room >= _WORD:
                parts.append([])
            parts[-1].append(at)
        for part in parts:
            yield evolve(
                self,
                title=self.title + " (continued)" * (part is not parts[0]),
                columns=[self.columns[at] for at in (*labels, *part)],
                rows=[[row[at] for at in (*labels, *part)] for row in self.rows],
                caption=self.caption * (part is parts[-1]),
            )


@frozen
class Chart:
    title: str
    plot: Plot


Block = Text | Table | Chart


@frozen
class Page:
    title: str
    verdict: str
    blocks: Sequence[Block]
    flying: str = ""
    """How far the answer depends on it, if the verdict does not say."""

    @property
    def chart(self) -> Chart:
        """The first, which is the one that shows the answer."""
        return next(block for block in self.blocks if isinstance(block, Chart))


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
        caption = f"{key} {caption}".strip()
    named = [[name, *row] for name, row in zip(rows, texts, strict=True)]
    return Table(title, ["", *columns], named, 1, caption, in_terminal)
