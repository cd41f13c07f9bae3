"""For a doctrine whose arithmetic on arrays is what takes the time."""

from collections.abc import Callable
from typing import Any

from numba.extending import register_jitable


def inner_loop[F: Callable[..., Any]](function: F) -> F:
    """Marks a function that is handed arrays often, returns none, and makes any by `carve`.

    Compiled, it neither counts references to them nor checks their indexes, so try it as plain
    Python first.
    """
    register_jitable(_nrt=False, forceinline=True, error_model="numpy")(function)
    return function
