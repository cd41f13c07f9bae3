"""Eight numbers at once, compiled and in plain Python, against NumPy's own arithmetic."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ftsim.doctrine import LANES, carve, lanes_at, look_up, new_pad, put_lanes
from ftsim.engine.native.compiler import compiled

eight = st.lists(st.floats(-1000, 1000, width=32), min_size=LANES, max_size=LANES).map(np.array)


def mixed(first, second, number, found):
    x, y, total = lanes_at(first, 0), lanes_at(second, 0), 0.0
    for _ in range(2):
        total += np.maximum(x, number) * np.minimum(3, y) - np.floor(-x) / (1 + abs(y))
    put_lanes(found, 0, total + np.copysign(np.sqrt(abs(x)), y) * (x < y) + (y > number))
    return total[3]


def fetch(table, places, found):
    put_lanes(found, 0, look_up(table, lanes_at(places, 0)))


def two_arrays(length):
    pad = new_pad(1)
    pad[1:] = -1
    first, second = carve(pad, (3, 5), np.float32), carve(pad, (length,), np.int64)
    first[:] = 7
    return first.sum(), second.sum(), second.shape


WAYS = {function: (function, compiled(function, None)) for function in (mixed, fetch, two_arrays)}


@given(eight, eight, st.floats(-9, 9))
def test_both_ways_give_the_same_bits_and_the_right_sums(x, y, number):
    plain, fast = np.zeros(LANES), np.zeros(LANES)
    assert mixed(x, y, number, plain) == WAYS[mixed][1](x, y, number, fast)
    assert plain.tolist() == fast.tolist()
    total = 2 * (np.maximum(x, number) * np.minimum(3, y) - np.floor(-x) / (1 + abs(y)))
    total += np.copysign(np.sqrt(abs(x)), y) * (x < y) + (y > np.float32(number))
    assert fast == pytest.approx(total, rel=1e-5, abs=0.01)


@pytest.mark.parametrize("way", WAYS[fetch])
@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_a_place_outside_the_table_counts_as_the_last(way, kind):
    table, found = np.arange(10, 16, dtype=kind).reshape(2, 3), np.zeros(LANES)
    way(table, np.array([0, 0.9, 1, 3.5, 5, 6, 1e6, -2]), found)
    assert found.tolist() == [10, 10, 11, 13, 15, 15, 15, 15]


@pytest.mark.parametrize("way", WAYS[two_arrays])
def test_arrays_from_a_pad_start_at_0_and_keep_apart_until_it_is_full(way):
    assert way(100) == (105, 0, (100,))
    with pytest.raises(IndexError, match="the pad is full"):
        way(120)
