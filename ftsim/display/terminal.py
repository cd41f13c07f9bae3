"""Printing. Nothing that a user wrote is ever read as markup or as a control code."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

import rich.table
import rich.text
from rich import box
from rich.console import Console

from ftsim.display.page import Page, Table, Text

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_PIPED_WIDTH = 160


def printable(text: str) -> str:
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def _console() -> Console:
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = _PIPED_WIDTH
    return console


def print_text(text: str = "", style: str = "") -> None:
    """Left for the terminal to wrap, so that a command can be copied whole."""
    _console().print(rich.text.Text(printable(text), style), soft_wrap=True)


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def print_table(
    title: str, columns: Sequence[str], rows: Iterable[Sequence[object]], labels: int = 1
) -> None:
    """The first `labels` columns are words, and the rest figures."""
    table = rich.table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1))
    table.collapse_padding = True
    for at, column in enumerate(columns):
        justify: Any = "left" if at < labels else "right"
        table.add_column(printable(column), justify=justify, overflow="fold")
    for row in rows:
        table.add_row(*(printable(str(cell)) for cell in row))
    if title:
        print_text(f"\n{title}", "bold")
    _console().print(table)


def print_page(page: Page) -> None:
    print_text(page.title, "dim")
    print_text(page.verdict, "bold")
    for block in page.blocks:
        if isinstance(block, Text):
            print_text(f"\n{'Note: ' * block.is_note}{block.text}", "yellow" * block.is_note)
        elif isinstance(block, Table) and block.in_terminal:
            for part in block.in_parts(_console().width + 2):
                print_table(part.title, part.columns, part.rows, part.labels)
            if block.caption:
                print_text(block.caption, "dim")
