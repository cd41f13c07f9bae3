"""Print a Markdown table for each section of the benchmark."""

import os
import platform
from importlib import import_module
from typing import Literal

import cyclopts
import numba

SECTIONS = ("guns", "scenarios", "table", "intricate", "best", "cores", "startup", "setting_up")
SECTIONS += ("commands", "growth", "replays", "designing", "storage", "pairing", "grid")
"""Each is a module here, with a docstring, HEADINGS, and a measure() that yields rows."""


def print_row(cells):
    print("|", " | ".join(cells), "|", flush=True)


def main(*sections: Literal[SECTIONS]):
    """Time these sections, or all of them."""
    print(
        f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}, "
        f"Numba {numba.__version__}"
    )
    for name in sections or SECTIONS:
        section = import_module(f"tests.benchmark.{name}")
        print(f"\n## {name}\n\n{section.__doc__.strip()}\n")
        print_row(section.HEADINGS)
        print_row(["---"] * len(section.HEADINGS))
        for row in section.measure():
            print_row(row)


if __name__ == "__main__":
    cyclopts.run(main)
