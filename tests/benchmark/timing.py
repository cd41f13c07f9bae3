"""Timing battles by CPU time, in short rounds that take turns, so that noise hits all alike."""

import time
import tomllib
from itertools import count
from pathlib import Path
from statistics import median

from attrs import frozen

from ftsim.engine.results.columns import COLUMNS
from ftsim.play.jobs import Job, play
from tests.reference import plain

HEADINGS = ("Figure", "Measured", "Target")
LINE_FILE = Path(plain.__file__).parent / "line-6v6.toml"
LINE = tomllib.loads(LINE_FILE.read_text(encoding="utf-8"))


@frozen
class Speed:
    """For each second of CPU time."""

    battles: float
    ship_turns: float


def _timer(play_some, seconds):
    """A function that times a round of about this long, with a new seed each time."""
    seeds, battles = count(), 1
    play_some(next(seeds), 1)

    def time_a_round():
        started = time.process_time()
        ship_turns = play_some(next(seeds), battles)
        taken = max(time.process_time() - started, 1e-6)
        return Speed(battles / taken, ship_turns / taken)

    for _ in range(2):
        battles = max(1, round(time_a_round().battles * seconds))
    return time_a_round


def engine(match, seconds=0.1):
    def play_some(seed, battles):
        return play(Job(match, seed, 0, battles)).rows[:, COLUMNS.index("unit_turns")].sum()

    return _timer(play_some, seconds)


def reference(written, seconds=0.1):
    return _timer(
        lambda seed, n: plain.run(written, written["rules"], n, seed)["unit_turns"], seconds
    )


def speed(timer, rounds=9):
    found = [timer() for _ in range(rounds)]
    return Speed(median(s.battles for s in found), median(s.ship_turns for s in found))


def ratio(timer, other, rounds=15):
    """Of ship-turns a second: the median over pairs of rounds."""
    return median(timer().ship_turns / other().ship_turns for _ in range(rounds))
