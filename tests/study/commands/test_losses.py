"""What `compare` says of how ships were lost."""

import re

import pytest
import tomli_w


@pytest.fixture
def sudden_death(here):
    """Two boats, of which the first to fire destroys the other."""
    rules = {"extends": "ft2", "weapons": {"doom": {"range": 12, "damage": {"score": 9}}}}
    (here / "doom.toml").write_text(tomli_w.dumps(rules))
    sides = {
        side: {"doctrine": "drift", "ships": [{"design": "boat", "at": [0, y], "course": course}]}
        for side, y, course in (("blue", 0, 12), ("red", 6, 6))
    }
    boat = {"mass": 4, "thrust": 2, "systems": ["doom"]}
    scenario = {"rules": "doom.toml", "designs": {"boat": boat}, "sides": sides}
    (here / "boats.toml").write_text(tomli_w.dumps(scenario))
    return "boats.toml"


def test_fire_in_turn_costs_one_ship_its_shot_and_fire_together_costs_none(cli, sudden_death):
    out = cli("compare", sudden_death, "--set", "fire.order=simultaneous", "-n", 50)
    table = out[out.index("How ships were lost") :]
    assert re.search(r"Ships +Destroyed +Lost unfired +Shots lost", table)
    assert re.search(r"as written +2 +1.00 +1.00 +1.00 +0.0%", table)
    assert re.search(r"simultaneous +2 +2.00 +0.00 +0.00 +0.0%", table)
    assert re.search(r"boat +2 +2.00", table)


def test_a_change_that_is_not_about_losses_has_no_such_table(cli, sudden_death):
    assert "were lost" not in cli("compare", sudden_death, "--set", "turns=2", "-n", 50)


def test_cases_with_one_name_each_keep_their_row(cli, sudden_death):
    twice = ("--variant", "fire.order=random") * 2
    out = cli("compare", sudden_death, *twice, "-n", 50)
    assert len(re.findall(r"random +2 +1.00", out[out.index("How ships were lost") :])) == 2
