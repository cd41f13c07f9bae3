"""Scenarios whose answers are known, and ways to run ftsim as its own process."""

import os
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]
COURIER = ROOT / "tests" / "reference" / "courier-pass.toml"
LINE = ROOT / "tests" / "reference" / "line-6v6.toml"
SPEED = "sides.runner.ships[0].speed"
ESCAPES = {"ft2": 0.0625, "ft3-alt": 0.64}
"""Worked out in courier-pass.toml."""

MIRROR = """
turns = 20
[designs.boat]
mass = 10
thrust = 4
systems = [{ type = "b-battery" }]
[designs.twin]
mass = 10
thrust = 4
systems = [{ type = "twin-battery" }]
[sides.blue]
doctrine = "charge"
ships = [{ design = "boat", count = 6, at = [0, 0], speed = 4 }]
[sides.red]
doctrine = "charge"
ships = [{ design = "twin", count = 6, at = [0, 40], course = 6, speed = 4 }]
"""
TWIN_RULES = 'extends = "ft2"\n[weapons.twin-battery]\nlike = "b-battery"\npoints = 9\n'


def write_mirror(folder):
    """Fleets that are alike when the twin battery costs what a three-arc B battery does: 9."""
    (folder / "twin.toml").write_text(TWIN_RULES)
    (folder / "mirror.toml").write_text('rules = "twin.toml"' + MIRROR)
    return folder / "mirror.toml"


def start(*words, module="ftsim", variables=None, **options):
    return subprocess.Popen(
        [sys.executable, "-m", module, *map(str, words)],
        env=os.environ | {"PYTHONPATH": str(ROOT)} | (variables or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        **options,
    )


def wait_for(condition, process=None):
    deadline = time.monotonic() + 300
    while not (found := condition()):
        assert time.monotonic() < deadline
        assert process is None or process.poll() is None, process.stderr.read()
        time.sleep(0.02)
    return found
