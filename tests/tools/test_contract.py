import pytest

import ftsim
from ftsim.model.reading.files import shipped_folder
from ftsim.tools.contract import check_doctrine
from tests.doctrine.own import write


@pytest.mark.parametrize("name", sorted(p.stem for p in shipped_folder("ai").glob("[!_]*.py")))
def test_every_built_in_keeps_the_contract(name):
    assert "the same battles compiled and as plain Python" in check_doctrine(name)[-1]


def test_a_plain_doctrine_passes_and_is_told_that_it_is_plain(tmp_path):
    assert "Runs as plain Python" in check_doctrine(write(tmp_path / "mine.py"))[-1]


@pytest.mark.parametrize(
    ("helm", "top", "complaint"),
    [
        ("return Order(0, 1)", "", r"fort \(red\).*more thrust than it has"),
        ("assert view.goal.exit != BY_FTL\nreturn STEADY", "", "raised AssertionError"),
        ("assert len(view.rules.arc_sines) == 2\nreturn STEADY", "", "--rules fleet-book"),
        (
            "return steer_for(ship, nearest_enemy(view, ship), LUCK.randrange(9))",
            "import random; LUCK = random.Random(1)",
            "differently each time",
        ),
    ],
)
def test_a_doctrine_that_breaks_it_is_told_how(tmp_path, helm, top, complaint):
    with pytest.raises(ftsim.DoctrineError, match=complaint):
        check_doctrine(write(tmp_path / "mine.py", helm, top))


def test_a_doctrine_whose_numbers_overflow_only_when_compiled_fails(tmp_path):
    helm = "return Order(min(1, ship.turn_limit) * ((view.turn + 1) * 2**62 * 4 > 0), 0)"
    with pytest.raises(ftsim.DoctrineError, match="differently compiled and as plain Python"):
        check_doctrine(write(tmp_path / "mine.py", helm, plain=False))
