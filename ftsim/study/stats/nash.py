"""The safest mix of choices in a game of two sides."""

import numpy as np
from numpy.typing import NDArray
lazy from scipy.optimize import linprog


def nash_mix(scores: NDArray[np.float64]) -> tuple[list[float], float]:
    """The mix of rows that does best against its best answer, and the score that it is sure of."""
    rows, columns = scores.shape
    sure = scores.min(axis=1)
    # Most games need no mix, and scipy is slow to load.
    if sure.max() == scores.max(axis=0).min():
        return [float(row == sure.argmax()) for row in range(rows)], round(float(sure.max()), 6)
    solved = linprog(
        [0] * rows + [-1],
        A_ub=np.hstack([-scores.T, np.ones((columns, 1))]),
        b_ub=np.zeros(columns),
        A_eq=[[1] * rows + [0]],
        b_eq=[1],
    )
    assert solved.x is not None
    *mix, value = (round(float(x), 6) + 0.0 for x in solved.x)
    return mix, value
