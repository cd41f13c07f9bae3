"""Writing a user's doctrine into a folder, for tests."""

import textwrap
from pathlib import Path

from ftsim.model.reading.files import DATA
from ftsim.play.jobs import Job, play
from ftsim.play.match import prepare

TRIAL = DATA / "trials" / "ft2.toml"
COURIER_PASS = Path(__file__).parent.parent / "reference" / "courier-pass.toml"
LINE = COURIER_PASS.with_name("line-6v6.toml")


def write(path, helm="return STEADY", top="", plain=True):
    """`helm` is the body of helm(view, ship), which starts on line 5 if `top` is one line."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    body = textwrap.indent(textwrap.dedent(helm).strip(), "    ")
    head = f"from ftsim.doctrine import *\nPLAIN_PYTHON = {plain}\n{textwrap.dedent(top)}\n"
    path.write_text(f"{head}def helm(view, ship):\n{body}\n", encoding="utf-8")
    return path


def rows(doctrine, scenario=LINE, battles=3, plain=False):
    """Played in this process, with the doctrine on side blue."""
    match = prepare(scenario, doctrines={"blue": doctrine, "red": "charge"}, plain=plain)
    return play(Job(match, 1, 0, battles)).rows.tolist()
