"""A doctrine that kills its process, and a process that is killed for no doctrine's fault."""

import shlex

import pytest

import ftsim
from ftsim.cli import execute
from tests.doctrine.own import COURIER_PASS, write

pytestmark = pytest.mark.usefixtures("here")
WILD_WRITE = """
import os
import numpy as np
@inner_loop
def mark(cells, at):
    cells[at] = 1
    return cells[0]
"""
SELDOM = "if view.turn == 2 and chance(view) < 0.05:\n    {}\nreturn STEADY"


@pytest.mark.parametrize(
    ("crash", "plain"),
    [
        ("os._exit(0)", True),
        ("os.abort()", True),
        ("return Order(0, int(mark(np.zeros(1), view.turn << 45)))", False),
    ],
)
def test_a_crash_names_the_doctrine_and_a_battle_that_replays_up_to_it(crash, plain, capfd):
    words = ["run", str(COURIER_PASS), "--doctrine", "runner=mine.py", "-n", "500", "--jobs", "2"]
    write("mine.py", SELDOM.format("raise ValueError"), plain=True)
    assert execute(words) == 2
    command = capfd.readouterr().err.splitlines()[-1]
    assert not command.endswith("--battle 0")

    write("mine.py", SELDOM.format(crash), WILD_WRITE, plain=plain)
    assert execute(words) == 2
    out, complaint = capfd.readouterr()
    assert out == ""
    assert 'Doctrine "mine", in helm for bare-courier (runner) on turn 2, crashed' in complaint
    assert "Fatal Python error" not in complaint
    assert complaint.splitlines()[-1] == command

    if "abort" not in crash:
        assert execute(shlex.split(command)[1:]) == 2
        account, complaint = capfd.readouterr()
        assert "Stopped on turn 2" in account
        assert "on turn 2, crashed" in complaint


def test_a_death_that_does_not_recur_is_not_laid_on_the_doctrine(here):
    helm = "if not os.path.exists(DIED):\n    os.mkdir(DIED)\n    os._exit(1)\nreturn STEADY"
    path = write("mine.py", helm, f"import os; DIED = {str(here / 'died')!r}")
    with pytest.raises(ftsim.FtsimError, match=r'was killed.*No crash .* "mine"') as caught:
        ftsim.run(COURIER_PASS, doctrines={"runner": path}, n=5, jobs=1)
    assert not isinstance(caught.value, ftsim.DoctrineError)
