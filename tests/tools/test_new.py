from pathlib import Path

import pytest

import ftsim
from ftsim.errors import InputError


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("rules", [None, "fleet-book"])
@pytest.mark.parametrize(
    ("kind", "checked_as"),
    [("scenario", "scenario"), ("designs", "design file"), ("rules", "rule set")],
)
def test_a_starter_is_valid_and_legal(kind, checked_as, rules):
    result = ftsim.check(ftsim.new(kind, rules=rules).path)
    assert result.files[0].kind == checked_as
    assert all(built.price.legal for built in result.designs.values())


@pytest.mark.parametrize("rules", ["ft2", "fleet-book"])
def test_a_starter_scenario_is_a_contest_under_the_starter_rules(rules):
    scenario, house = (ftsim.new(kind, rules=rules).path for kind in ("scenario", "rules"))
    sides = ftsim.run(scenario, rules=house, n=200, jobs=1).to_json()["sides"]
    assert all(side["wins"] > 20 for side in sides.values())


def test_a_starter_names_the_rules_asked_for():
    assert ftsim.check(ftsim.new("scenario", rules="ft3-alt").path).files[0].rules == "ft3-alt"


def test_a_doctrine_goes_where_its_name_finds_it():
    assert ftsim.new("doctrine", "sneak.py").path == Path("ai/sneak.py")


def test_nothing_is_overwritten():
    Path("mine.toml").write_text("precious")
    with pytest.raises(InputError, match="already exists"):
        ftsim.new("scenario", "mine")
    assert Path("mine.toml").read_text() == "precious"


@pytest.mark.parametrize(
    ("kind", "name", "rules", "message"),
    [
        ("senario", None, None, 'Did you mean "scenario"'),
        ("rules", "a+b", None, "will not do as a name"),
        ("rules", "duel", "ft9", "no shipped rule set"),
        ("doctrine", None, "ft2", "same for all rules"),
    ],
)
def test_a_bad_request_writes_nothing(kind, name, rules, message):
    with pytest.raises(InputError, match=message):
        ftsim.new(kind, name, rules=rules)
    assert not list(Path().iterdir())
