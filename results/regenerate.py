"""Make every published table and chart again, by running the commands that each page gives."""

import os
import re
import shlex
import sys
from pathlib import Path

from ftsim.cli import execute

RESULTS = Path(__file__).resolve().parent


def commands_in(page: Path) -> list[list[str]]:
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)
    return [shlex.split(line) for line in "".join(blocks).splitlines()]


if __name__ == "__main__":
    os.chdir(RESULTS.parent)
    for page in sorted(RESULTS.glob("*/README.md")):
        for _, *words in commands_in(page):
            if status := execute(words):
                sys.exit(status)
