import json

import pytest

import ftsim
from ftsim.errors import InputError
from ftsim.model.rules.stacking import load_rules

BOAT = '[designs.boat]\nmass = 4\nthrust = 8\nsystems = ["a-battery"]\n'
WREN = {"name": "Wren", "mass": 10, "hull": {"points": 4}, "weapons": [{"name": "pds"}]}
ODD = WREN | {"name": "Odd", "weapons": [{"name": "spinalNova"}]}


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("duel", "scenario"),
        ("blockade-tournament", "study"),
        ("ft3-alt", "rule set"),
        ("railgun-4d6", "rule set"),
        ("ft2+railgun-4d6", "rule set"),
        ("Heavy Cruiser", "stock design"),
    ],
)
def test_a_shipped_name_is_recognised(name, kind):
    assert ftsim.check(name).files[0].kind == kind


def test_an_illegal_design_is_priced_and_says_why(write):
    boat = ftsim.check(write("boat.toml", BOAT)).to_json()["designs"]["boat"]
    assert (boat["points"], boat["legal"]) == (8 + 4 + 8 + 13, False)
    assert boat["faults"] == ["overweight: it carries 3 mass and has room for 2"]


def test_rules_and_settings_change_the_price(write):
    path = write("boat.toml", BOAT)
    assert ftsim.check(path, rules="ft3-alt").designs["boat"].price.fitted_mass == 6
    assert ftsim.check(path, set={"weapons.a-battery.mass": 2}).designs["boat"].price.legal
    with pytest.raises(InputError, match="changes a scenario"):
        ftsim.check(path, set={"turns": 2})


def test_rules_and_settings_are_checked_with_a_study():
    with pytest.raises(InputError, match="no rule set"):
        ftsim.check("blockade-tournament", rules="ft4")
    with pytest.raises(InputError, match='Did you mean "turns"'):
        ftsim.check("blockade-tournament", set={"trns": 2})


def test_the_rules_choose_between_stock_ships_of_one_name():
    assert ftsim.check("Ka'Tak").designs["katak"].price.points == 58
    assert ftsim.check("katak", rules="fleet-book").designs["katak"].price.points == 79
    assert ftsim.check("furious").designs["furious"].price.points == 219


def test_designs_of_one_name_in_two_files_are_both_kept(write):
    first, second = write("a.toml", BOAT), write("b.toml", BOAT.replace("4", "6"))
    designs = ftsim.check(first, second).designs
    assert [built.design.mass for built in designs.values()] == [4, 6]


def test_builder_ships_are_priced_under_the_fleet_book(write):
    result = ftsim.check(write("fleet.json", {"ships": [WREN, ODD]})).to_json()
    assert {name: ship["points"] for name, ship in result["designs"].items()} == {"Wren": 21}
    assert "spinalNova" in result["refused"]["Odd"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.toml", "", "is empty"),
        ("a.toml", BOAT.replace("designs", "design"), 'Did you mean "designs"'),
        ("a.toml", f"turns = 5\n[side.blue]\n{BOAT}", 'Did you mean "sides"'),
        ("a.toml", 'extend = "ft2"\n[weapons.pdaf]\nmass = 2', '"extend"'),
        ("a.toml", 'extends = "ft2"\nweapons.railgun.damage.dice = 5000', "railgun"),
        ("a.toml", f'rules = "fleet-book"\n{BOAT}', "hull: is missing"),
        ("a.json", ODD, "Odd: fleet-book lacks spinalNova"),
        ("a.json", "{", "not valid JSON"),
    ],
)
def test_a_bad_file_is_named_in_its_own_terms(write, name, content, message):
    with pytest.raises(InputError, match=f"(?s){name}: .*{message}"):
        ftsim.check(write(name, content))


def test_a_design_of_another_edition_is_an_error(write):
    with pytest.raises(InputError, match="made for fleet-book"):
        ftsim.check(write("wren.json", WREN), rules="ft2")
    with pytest.raises(InputError, match="is a ft2 design"):
        ftsim.check("courier", rules="fleet-book")


def test_a_scenarios_doctrines_are_checked():
    with pytest.raises(InputError, match='Did you mean "charge"'):
        ftsim.check("duel", set={"sides.red.doctrine": "chrage"})


def test_a_wrong_name_gets_the_nearest():
    with pytest.raises(InputError, match='Did you mean "courier"'):
        ftsim.check("curier")


def test_a_study_file_without_its_command_is_told_so(write):
    with pytest.raises(InputError, match="command"):
        ftsim.check(write("q.toml", 'rules = "ft2"\nitems = ["a-battery"]\nclass = 2'))


def test_a_file_of_a_shipped_name_is_found_whatever_the_case_of_its_ending(here):
    (here / "ft3-alt.TOML").write_text('extends = "ft2"\nweapons.a-battery.points = 99')
    assert load_rules("ft3-alt").weapons["a-battery"].points.as_written() == 99
