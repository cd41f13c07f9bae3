"""The library still flies well under vector movement and among rocks."""

import re
from pathlib import Path

import pytest

from tests.ai.seamanship import fleets, lost_unhurt
from tests.ai.strength import duel

FLEETS = range(12)


def test_admiral_beats_charge_under_vector_movement(tmp_path):
    assert duel([*fleets(tmp_path, "vector", FLEETS)], "admiral", "charge", 6)[0] > 0.75


@pytest.mark.parametrize("ground", ["vector, Fleet Book 1", "rocks", "vector and rocks"])
def test_hardly_a_ship_is_thrown_away(tmp_path, ground):
    scenarios = [*fleets(tmp_path, ground, FLEETS)]
    assert lost_unhurt(scenarios, "admiral", 2) < 0.02
    assert lost_unhurt(scenarios, "range-keeper", 4) < 0.02
    assert lost_unhurt(scenarios, "drift", 4) > 0.2


def test_the_manuals_first_doctrine_flies_vector_movement_unchanged(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "doctrines.md").read_text(encoding="utf-8")
    (path := tmp_path / "duellist.py").write_text(
        re.search(r'"ai/duellist.py"\n(.*?)```', manual, re.DOTALL)[1], encoding="utf-8"
    )
    assert duel([*fleets(tmp_path, "vector", range(4))], path, "random", 4)[0] > 0.7
