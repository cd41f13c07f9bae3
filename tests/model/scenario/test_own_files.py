"""The user's file wins over a shipped name, and the result says so."""

import shutil
from pathlib import Path

import pytest

import ftsim
from tests.doctrine.own import write

pytestmark = pytest.mark.usefixtures("faults")
HOUSE = 'extends = "ft3-alt"\nweapons.a-battery.mass = 1'


@pytest.mark.parametrize("file", ["duel.toml", "Duel.toml"])
def test_a_scenario(cli, file):
    shutil.copy("weak.toml", file)
    assert ftsim.run("duel", n=20).sides == ftsim.run("weak.toml", n=20).sides
    for words in (["run", "duel", "-n", 5], ["replay", "duel"], ["check", "duel"], ["list"]):
        assert f"Your own {file} stands in for the shipped scenario duel" in cli(*words)


def test_a_rule_set_which_may_extend_the_one_that_it_hides(cli):
    Path("ft3-alt.toml").write_text(HOUSE)
    assert ftsim.odds("a-battery", "ft3-alt").curves[0].mass == 1
    for words in (["run", "duel", "-n", 5], ["odds", "a-battery"], ["list"], ["check", "courier"]):
        said = cli(*words, "--rules", "ft3-alt")
        assert "Your own ft3-alt.toml stands in for the shipped rule set" in said


def test_names_in_a_file_are_looked_for_beside_it():
    Path("club").mkdir()
    Path("club/ft3-alt.toml").write_text(HOUSE)
    shutil.copy("weak.toml", "club/duel.toml")
    Path("club/q.toml").write_text('command = "run"\nscenario = "duel"\nrules = "ft3-alt"\nn = 5')
    notes = " ".join(ftsim.rerun("club/q.toml").notes).replace("\\", "/")
    assert "club/duel.toml stands in" in notes and "club/ft3-alt.toml stands in" in notes
    shutil.copy("weak.toml", "duel.toml")
    Path("club/duel.toml").unlink()
    assert ftsim.rerun("club/q.toml").title == "Duel"


def test_a_file_of_another_kind_hides_nothing():
    shutil.copy("weak.toml", "ft2.toml")
    ftsim.run("duel", n=5, save="duel.toml")
    assert ftsim.run("duel", rules="ft2", n=7).notes == ()
    assert ftsim.rerun("duel.toml").battles == 5


def test_a_doctrine():
    write("ai/charge.py")
    notes = ftsim.run("weak.toml", doctrines="charge", n=2, jobs=0).notes
    assert f"Your own {Path('ai/charge.py')} stands in for the shipped doctrine." in notes


def test_a_design():
    Path("yard.toml").write_text("[designs.Frigate]\nmass = 99")
    [note] = ftsim.check("weak.toml", set={"design_files": "yard.toml"}).files[0].notes
    assert note == "Your own Frigate in yard.toml stands in for the shipped design frigate."


@pytest.mark.parametrize("name", ["weak.toml", "q.toml", "wary.toml"])
def test_checking_a_data_file_runs_no_code(cli, name):
    write("ai/charge.py", top='open("ran", "w")\nP = parameter("push", 0, 0, 8)')
    Path("q.toml").write_text('command = "tournament"\nscenario = "weak.toml"\ndoctrine = "all"')
    Path("wary.toml").write_text('doctrine = "charge"\nparameters.push = 3')
    assert "valid" in cli("check", name)
    said = cli("check", "weak.toml", "--set", "sides.red.parameters.push=9", status=2)
    assert "from 0 to 8" in said
    assert not Path("ran").exists()


@pytest.mark.parametrize("path", ["a+b/x.toml", "c++.toml", "v~2.toml", "a=b/x~1+2.toml"])
def test_marks_in_a_path_are_part_of_it(path):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(HOUSE)
    assert ftsim.odds("a-battery", f"{path}+railgun-4d6").curves[0].mass == 1
    first = ftsim.run("weak.toml", rules=path, n=20, save="studies/q.toml")
    assert ftsim.rerun("studies/q.toml").sides == first.sides
