"""A command imports no slow library that it has no use for."""

import os
import subprocess
import sys

import pytest

FOR_STUDIES = {"choix", "cma", "distributed", "matplotlib", "networkx", "polars", "scipy.stats"}
PROGRAM = """
import sys
from ftsim.cli import execute
assert execute(sys.argv[1:]) == 0
print(*sys.modules)
"""


@pytest.mark.parametrize(
    ("command", "unused"),
    [
        ("--help", {"numba", "numpy", "icepool"}),
        ("list designs", {"numba"}),
        ("odds a-battery", {"numba"}),
        ("new scenario mine", {"numba"}),
        ("run blockade -n 2 --doctrine runner=drift", set()),
        ("replay blockade --doctrine runner=drift", set()),
    ],
)
def test_a_command_imports_only_what_it_uses(command, unused, tmp_path):
    words = [sys.executable, "-c", PROGRAM, *command.split()]
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, encoding="utf-8", check=True)
    imported = set(done.stdout.splitlines()[-1].split())
    assert "ftsim.cli" in imported
    assert imported & (FOR_STUDIES | unused) == set()


def test_a_second_start_compiles_no_methods_and_gives_the_same_answer(tmp_path):
    words, found = [sys.executable, "-m", "ftsim", "list", "designs"], []
    for _ in range(2):
        done = subprocess.run(
            words, env=os.environ | {"FTSIM_CACHE": str(tmp_path)}, capture_output=True, check=True
        )
        [kept] = tmp_path.glob("methods-*")
        found.append((done.stdout, kept.stat().st_mtime_ns))
    assert found[0] == found[1] and b"courier" in found[0][0]
