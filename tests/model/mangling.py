"""Hypothesis strategies that spoil a good file's contents at random, and a count of what passes."""

from contextlib import contextmanager
from copy import deepcopy
from functools import wraps

from hypothesis import strategies as st

from ftsim.errors import InputError

_accepted = []


def count(is_accepted):
    """Note how one example of a `some_accepted` test went."""
    _accepted.append(is_accepted)


@contextmanager
def or_refused(naming=""):
    """The block may end in an InputError, which must hold `naming`."""
    try:
        yield
    except InputError as error:
        assert naming in str(error)
        count(False)
    else:
        count(True)


def some_accepted(test):
    """Goes above a fuzz test, which would otherwise pass if everything were refused, or nothing."""

    @wraps(test)
    def counted(*arguments, **fixtures):
        _accepted.clear()
        test(*arguments, **fixtures)
        assert min(_accepted.count(True), _accepted.count(False)) > len(_accepted) / 50

    return counted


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
        # A value of the right type gets past the first checks, to the code behind them.
        alike = st.sampled_from([v for v in (*own, holder[key]) if type(v) is type(holder[key])])
        if draw(st.integers(0, 3)):
            holder[key] = deepcopy(draw(alike if draw(st.booleans()) else junk))
        else:
            del holder[key]
    return spoilt
