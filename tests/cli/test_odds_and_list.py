"""The odds and list commands."""

import json
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from pytest import approx

import ftsim
from ftsim.cli import execute
from ftsim.model.reading.files import PACKAGE
from tests.dice.by_hand import EXAMPLES


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        assert execute(shlex.split(line)) == status
        printed = capsys.readouterr()
        if status:
            return printed.err
        return json.loads(printed.out) if "--json" in line else printed.out

    return run


def test_odds_at_one_range(command):
    answer = command("odds a-battery --rules ft3-alt --range 7.1 --mass 2 --thrust 8 --json")
    assert (answer["hit"], answer["mean"]) == (0.2, 0.58)
    assert answer["distribution"] == {"0": 0.8, "2": 0.06, "3": 0.1, "4": 0.04}
    assert command("odds a-battery --rules ft3-alt --range 6 --station --json")["hit"] == 0.6
    beyond = command("odds railgun --class 3 --range 31 --json")
    assert (beyond["hit"], beyond["mean"], beyond["distribution"]) == (0, 0, {"0": 1})


def test_odds_in_words(command):
    words = command("odds k-gun-3 --rules fleet-book --range 12 --armour 4")
    assert "Hits 66.7% (2/3). Mean damage 3.000." in words
    assert "2.333 reaches the hull" in words
    assert "burns out 13.2%" in command("odds aa-battery --range 1")
    assert "No shot" in command("odds c-battery --range 13")


def test_the_table_by_range_and_defence(command):
    rows = [line.split() for line in command("odds a-battery --arcs 1").splitlines()]
    assert ["to", "12", "87.5%", "2.000", "1.500", "1.000", "0.500", "0.667", "28.571"] in rows


def test_rule_sets_side_by_side(command):
    words = command("odds c-battery --rules ft2 --rules ft3-alt --rules fleet-book")
    assert ["to", "18", "-", "0.720"] in [line.split() for line in words.splitlines()]
    assert "fleet-book has no c-battery" in words


def test_the_table_as_a_frame():
    frame = ftsim.odds(["beam-1", "pulse-torpedo"], "fleet-book").frame
    (row,) = frame.filter(weapon="pulse-torpedo", range=13, screens=2).to_dicts()
    assert (row["mean"], row["mean_per_mass"], row["mean_per_point"]) == approx(
        (1.75, 1.75 / 4, 1.75 / 12)
    )


@pytest.mark.parametrize("more", ["", "b-battery", "--range 5", "--range 99"])
def test_a_chart(command, more):
    command(f"odds a-battery {more} --chart odds.svg")
    assert "a-battery" in Path("odds.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("odds", "name a weapon"),
        ("odds a-batery", 'Did you mean "a-battery"'),
        ("odds k-gun", "Try --rules fleet-book"),
        ("odds nova-cannon", "does not play"),
        ("odds railgun --class 4", "classes 1 to 3"),
        ("odds a-battery --class 2", "does not come in classes"),
        ("odds a-battery --range nan", "--range: must be a number from 0"),
        ("odds a-battery --range=-1", "--range: must be a number from 0"),
        ("odds a-battery --firer-mass 0", "--firer-mass: must be a whole number"),
        ("odds a-battery --arcs 5", "--arcs: must be at most 4"),
        ("odds a-battery --chart odds.doc", "must end in"),
        ("list wepons", 'Did you mean "weapons"'),
        ("list rules ft2 ft2 ft2", "Name one or two"),
        ("list designs curier", 'Did you mean "courier"'),
    ],
)
def test_bad_input(command, line, message):
    assert message in command(line, status=2)


def test_huge_dice_are_worked_out_one_range_at_a_time(command, monkeypatch):
    monkeypatch.setattr("ftsim.tools.mounted._MOST_WORK", 100_000)
    line = "odds pulse-torpedo --set weapons.pulse-torpedo.damage.dice=2*range"
    assert "Add --range" in command(line, status=2)
    assert command(f"{line} --range 24 --json")["mean"] == approx(48 * 3.5 / 6)


def test_odds_needs_no_compiler():
    script = (
        "import sys; from ftsim.cli import execute; execute(['odds', 'a-battery']);"
        "sys.exit('numba' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=PACKAGE.parent, check=True)


def test_the_overview(command):
    listed = command("list --json")
    names = {topic: {row["name"] for row in rows} for topic, rows in listed.items()}
    overlays = {"railgun-4d6", "vector", "optional-rules"}
    assert names["rules"] == {"ft2", "ft3-alt", "fleet-book", "continuum", *overlays}
    assert "duel" in names["scenarios"] and {"drift", "charge"} <= names["doctrines"]
    words = command("list")
    assert all(name in words for group in names.values() for name in group)


def test_designs_weapons_and_systems(command):
    (courier,) = command("list designs Courier --rules ft3-alt --json")["designs"]
    assert (courier["points"], courier["legal"]) == (15, False)
    assert "courier *" in command("list designs --rules ft3-alt")
    weapons = {
        row["name"]: row for row in command("list weapons --rules fleet-book --json")["weapons"]
    }
    assert [weapons["k-gun-5"][key] for key in ("mass", "points", "range")] == [11, 44, 30]
    assert "k-gun-5" in command("list weapons --rules fleet-book")
    assert "hangar" in command("list systems --rules fleet-book")


def test_a_users_doctrines_are_listed_with_their_parameters(command):
    Path("ai").mkdir()
    Path("ai/broken.py").write_text("def helm(:")
    Path("ai/mine.py").write_text(
        '"""Sit [still]."""\nfrom ftsim.doctrine import STEADY, parameter, value\n'
        'NEAR = parameter("near", 12, 1, 30, "How close")\n'
        "def helm(view, ship):\n    value(view, NEAR)\n    return STEADY\n"
    )
    words = command("list doctrines")
    assert "Sit [still]." in words and "near = 12 (1 to 30): How close" in words
    assert "Cannot be loaded" in words


def test_a_resolved_rule_set_and_a_difference(command):
    rules = tomllib.loads(command("list rules ft3-alt --set weapons.pdaf.points=4"))
    assert (rules["weapons"]["pdaf"]["points"], rules["fire"]["order"]) == (4, "alternate")
    assert rules["weapons"]["c-battery"]["hit"]["percent"] == [70, 60, 60, 50, 40, 20]
    assert command("list rules ft2 ft2 --set fire.order=simultaneous --json")["differences"] == [
        {"key": "fire.order", "first": "alternate", "second": "simultaneous"}
    ]
    assert "floor(range) + 1" in command("list rules ft2 railgun-4d6")
    assert "are the same" in command("list rules ft2 ft2")


def test_a_listed_design_can_be_saved_as_a_design_file(command):
    Path("mine.toml").write_text(command("list designs heavy-cruiser"))
    assert ftsim.check("mine.toml").designs["heavy-cruiser"].price.points == 238


def test_a_given_gauge_cannot_pass_its_limit(command):
    ask = f"odds capacitor-beam --class 2 --range 3 --rules '{EXAMPLES / 'capacitor-beam.toml'}'"
    assert "14.0" in command(f"{ask} --given spend=4")  # four dice of 3.5
    assert "spend goes up to 4" in command(f"{ask} --given spend=5", 2)


def test_odds_are_for_the_usual_class(command):
    assert "beam-3" in command("odds beam --rules fleet-book --set weapons.beam.usual_class=3")


def test_the_list_of_rules_has_sections_that_no_file_sets(command):
    assert tomllib.loads(command("list rules ft2"))["victory"]["by_losses"] is True
