import json

import pytest

from ftsim.cli import execute

LOUD = '[designs."[/x]\\u001b[2J"]\nmass = 4\nsystems = ["a-battery"]\n'


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_an_illegal_design_exits_with_0_and_its_name_stays_text(tmp_path, capsys):
    (tmp_path / "ship.toml").write_text(LOUD)
    assert execute(["check", "ship.toml"]) == 0
    assert "[/x]\\x1b[2J is illegal: overweight" in capsys.readouterr().out


def test_json_gives_points_and_legality(capsys):
    assert execute(["check", "courier", "courier-refit", "--rules", "ft3-alt", "--json"]) == 0
    designs = json.loads(capsys.readouterr().out)["designs"]
    found = {name: (design["points"], design["legal"]) for name, design in designs.items()}
    assert found == {"courier": (15, False), "courier-refit": (14, True)}


def test_a_malformed_file_exits_with_2(tmp_path, capsys):
    (tmp_path / "ship.toml").write_text(LOUD.replace("4", "-4"))
    assert execute(["check", "ship.toml", "--json"]) == 2
    out, err = capsys.readouterr()
    assert not out
    assert "ship.toml" in err and "mass: must be" in err


@pytest.mark.parametrize("kind", ["scenario", "designs", "rules"])
def test_the_command_that_new_suggests_works(kind, capsys):
    assert execute(["new", kind, "--json"]) == 0
    _, *arguments = json.loads(capsys.readouterr().out)["next_step"].split()
    assert execute(arguments + ["--jobs", "1"] * (arguments[0] == "run")) == 0
