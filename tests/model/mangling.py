"""Hypothesis strategies that spoil a good file's contents at random."""

from copy import deepcopy

from hypothesis import strategies as st


def _slots(value):
    """Every table or list inside `value`, with each of its keys."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _slots(value[key])


@st.composite
def mangled(draw, good, oddities=()):
    """`good` with up to three values deleted, or swapped for junk or for another of its own."""
    spoilt = deepcopy(good)
    own = [holder[key] for holder, key in _slots(good)]
    odd = [0, -1, 1, 2, 13, 999, 10**9, 0.5, float("nan"), float("inf"), True, "", "\0", [], {}]
    junk = st.sampled_from([*odd, *oddities]) | st.sampled_from(own) | st.text(max_size=5)
    for _ in range(draw(st.integers(1, 3))):
        if not (slots := list(_slots(spoilt))):
            break
        holder, key = slots[draw(st.integers(0, len(slots) - 1))]
        if draw(st.integers(0, 3)):
            holder[key] = deepcopy(draw(junk))
        else:
            del holder[key]
    return spoilt
