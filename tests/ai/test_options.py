"""Moves weighed eight at a time: the rough geometry against the engine's exact one."""

import math

import numpy as np
import pytest
from ftsim.ai._options import arc_at, bearing_of
from hypothesis import given
from hypothesis import strategies as st

from ftsim.doctrine import LANES, lanes_at
from tests.doctrine.own import TRIAL, rows


@given(st.floats(-179, 179), st.floats(0.1, 500), st.integers(1, 12), st.sampled_from([4, 6, 12]))
def test_a_bearing_and_its_arc(degrees, apart, facing, arcs):
    east, north = (
        lanes_at(np.full(LANES, apart * way(math.radians(degrees))), 0)
        for way in (math.sin, math.cos)
    )
    bearing = bearing_of(east, north)
    assert bearing[0] * 360 == pytest.approx(degrees, abs=0.1)
    near = {round((degrees + slip - 30 * facing) * arcs / 360) % arcs for slip in (-0.11, 0.11)}
    assert arc_at(bearing - facing / 12, arcs)[0] in near


def test_admiral_flies_alike_compiled_and_plain():
    assert rows("admiral", TRIAL, 2) == rows("admiral", TRIAL, 2, plain=True)
