"""An answer laid out once, for the terminal and the HTML report to show each in its own way."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from attrs import frozen

from ftsim.study.answer import percent

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Json = dict[str, Any]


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
    draw: Callable[[], "Figure"]


Block = Text | Table | Chart


@frozen
class Page:
    title: str
    verdict: str
    blocks: Sequence[Block]


def chart_of(page: Page) -> "Figure":
    """The page's first chart, which is the one that shows its answer."""
    return next(block for block in page.blocks if isinstance(block, Chart)).draw()


def span(low: float, high: float) -> str:
    return f"{percent(low).removesuffix('%')}-{percent(high)}"


def with_span(value: float, low: float, high: float) -> str:
    return f"{percent(value)} ({span(low, high).removesuffix('%')})"
