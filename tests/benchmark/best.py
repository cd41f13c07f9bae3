"""What best play costs, in seconds by the wall clock on all cores, with everything compiled.

Each command meets its match for the first time, and is then repeated with its picks cached.
"""

import uuid
from pathlib import Path
from random import Random

import tomli_w

from tests.benchmark.processes import command, empty_folder, seconds_to
from tests.engine import fleets

HEADINGS = ("Command", "`--doctrine admiral`", "`best`", "Again")
_SPEED = "sides.nac.ships[0].speed"
QUESTIONS = (
    ("run", "fleet-book-line"),
    ("run", "carrier-strike"),
    ("run", "fleet-book-line", "--thorough"),
    ("compare", "fleet-action", "--rules", "ft2", "--rules", "ft3-alt"),
    ("sweep", "fleet-book-line", "--vary", f"{_SPEED}=0:16:4"),
    ("balance", "fleet-book-line", "--vary", "sides.esu.ships[1].count=2:6"),
)


def row(title, *words):
    # A pick is cached by its match, of which the title is a part.
    unseen = ("--set", f'name="{uuid.uuid4()}"')
    plain = [word for word in words if word != "--thorough"]
    runs = ([*plain, "--doctrine", "admiral"], *[[*words, *unseen, "--doctrine", "best"]] * 2)
    return title, *(f"{seconds_to(command, *each):.1f}" for each in runs)


def measure():
    with empty_folder():
        command("run", "carrier-strike", "-n", 1)
        for words in QUESTIONS:
            yield row(f"`{' '.join(words)}`", *words)
        for size, battles in ((1, 2000), (30, 200), (200, 20)):
            written = fleets.battle(Random(size), "ft2", size, fleets.EVERYTHING, gap=36, turns=10)
            Path("fleets.toml").write_text(tomli_w.dumps(written), encoding="utf-8")
            title = f"`run -n {battles}`, random fleets of {size} a side"
            yield row(title, "run", "fleets.toml", "-n", battles)
