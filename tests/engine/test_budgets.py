"""A side that is filled to its budget, exactly on average."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ftsim.errors import InputError
from tests.engine.battles import fight, hulk, match_of, replays, scenario, ship

BOAT, BARGE = {"mass": 10, "thrust": 4}, {"mass": 30, "thrust": 4}
"""A point of mass costs 2 for the hull, 1 for FTL and 1 or 2 for the drive: 40 and 150."""


def doomed(budget, *lines, **side):
    """Every ship that takes part is destroyed on the first turn, so the rows count them."""
    red = {"ships": list(lines), "budget": budget, **side}
    return scenario(hulk(at=(0, 90)), red, events=[{"turn": 1, "side": "red", "damage": 99}])


def test_a_mixed_fleet_scales_in_proportion():
    written = doomed(402.5, ship(count=2, **BOAT), ship(**BARGE))
    red = match_of(written).setup.forces[1]
    assert [each.share for each in red.ships] == [1, 1, 1, 0.5, 1, 0.75]
    fought = fight(written, n=2000)
    assert fought.mean("red.points_lost") == pytest.approx(402.5, abs=0.5)


def test_a_line_that_fills_takes_what_the_others_leave():
    written = doomed(250, ship(**BARGE), ship(fill=True, **BOAT))
    assert fight(written, n=2000).mean("red.ships_lost") == pytest.approx(1 + 100 / 40, abs=0.005)


@settings(max_examples=15)
@given(st.lists(st.integers(1, 3), min_size=1, max_size=4), st.floats(1, 3))
def test_a_side_is_never_a_whole_ship_over_or_under(counts, scale):
    lines = [ship(count=count, at=(30 * at, 0), **BOAT) for at, count in enumerate(counts)]
    fought = fight(doomed(40 * sum(counts) * scale, *lines), n=300)
    assert np.all(np.abs(fought.column("red.ships_lost") - sum(counts) * scale) < 1 + 1e-5)


def test_a_ship_that_is_left_out_is_neither_lost_nor_waited_for():
    played = replays(doomed(60, ship(**BOAT)), n=4)
    fates = {tuple(state["fate"] for state in each.frames[-1]["ships"][1:]) for each in played}
    assert fates == {("destroyed", "destroyed"), ("destroyed", "left-out")}
    assert {each.winner for each in played} == {"blue"}


@pytest.mark.parametrize(
    ("written", "says"),
    [
        (doomed(30, ship(**BOAT)), "buys no whole ship"),
        (doomed(100, ship(**BARGE), ship(fill=True, **BOAT)), "keep their size cost 150"),
        (scenario(ship(), ship(fill=True)), "needs a budget to fill"),
        (doomed(60, ship(name="Flag", **BOAT), goal={"protect": "Flag"}), "only some battles"),
    ],
)
def test_a_budget_that_cannot_be_met_is_refused(written, says):
    with pytest.raises(InputError, match=says):
        match_of(written)
