"""Every row of a few short jobs, in memory."""

import numpy as np

from ftsim.engine.results.columns import Integers
from ftsim.play.jobs import Job
from ftsim.play.workers import Workers


def rows_of(workers: Workers, jobs: list[Job]) -> list[Integers]:
    pieces: list[list[Integers]] = [[] for _ in jobs]
    for at, played in workers.play(jobs):
        pieces[at].append(played.rows)
    return [np.concatenate(parts) for parts in pieces]
