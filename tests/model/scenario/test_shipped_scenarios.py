"""Every shipped scenario is a contest, under best play."""

import pytest

import ftsim
from ftsim.model.scenario.loading import shipped_battles


@pytest.mark.parametrize("name", shipped_battles())
def test_either_side_can_win(name):
    result = ftsim.run(name, n=300, jobs=1).to_json()
    assert all(side["win_rate"] > 0.25 for side in result["sides"].values())
    assert result["draws"] < 0.2 * result["battles"]
    assert not result["notes"]
