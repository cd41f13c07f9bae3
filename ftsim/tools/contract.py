"""The contract that every doctrine keeps, built in or not."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from attrs import evolve

from ftsim.doctrine.loader.running import PLAIN_SWITCH, load
from ftsim.errors import DoctrineError
from ftsim.model.reading.files import DATA
from ftsim.play.gathering import rows_of
from ftsim.play.jobs import Job
from ftsim.play.match import Match, prepare
from ftsim.play.workers import Workers

_SEED = 1
_TRIALS = {"ft2": "ft2.toml", "ft3-alt": "ft2.toml", "fleet-book": "fleet-book.toml"}
_TABLE = {"table": {"width": 60, "height": 48}}
_GOALS: list[dict[str, Any]] = [
    {},
    _TABLE | {"sides.blue.goal": {"exit": "north"}, "sides.red.goal": {"hold_out": True}},
    _TABLE | {"sides.blue.goal": {"protect": ["freighter"]}, "sides.red.goal": {"points": True}},
    {"sides.blue.goal": {"destroy": ["fort"]}, "sides.red.goal": {"exit": "ftl"}},
]
_BATTLES, _PLAIN_BATTLES = 40, 4
_TURNS_IN_BOTH_WAYS = 5
"""A doctrine that looks ahead is a thousand times slower as plain Python."""


def check_doctrine(doctrine: str | Path) -> list[str]:
    """What a doctrine, by name or path, was shown to do. Raises DoctrineError if it fails."""
    matches = list(_trials(str(doctrine)))
    [found] = matches[0].doctrines[str(doctrine)].pilots
    loaded = load(found.source)
    count = _PLAIN_BATTLES if loaded.is_plain else _BATTLES
    jobs = [Job(match, _SEED, 0, count, explain=False) for match in matches]
    with Workers(1) as workers:
        rows = rows_of(workers, jobs)
        # Later battles only, one at a time, so that nothing can be carried from one to the next.
        alone = [evolve(job, first=count // 2, count=count // 2, batch_size=1) for job in jobs]
        again = rows_of(workers, alone[:: len(_GOALS)])
        for before, after in zip(rows[:: len(_GOALS)], again, strict=True):
            if not np.array_equal(before[count // 2 :], after):
                raise DoctrineError(
                    f'Doctrine "{found.name}" plays the same battle differently each time, so no '
                    "result could be repeated. Use chance(view) for luck and view.notes for "
                    "memory, in place of the random module, the clock or global variables."
                )
        if not loaded.is_plain:
            _check_plain_is_the_same(str(doctrine), found.name, workers)
    return [
        f"Decides {', '.join(hook.name.lower() for hook in loaded.hooks)}.",
        f"Gave only legal orders in {count * len(jobs)} battles, on both sides, with every kind of "
        f"goal, under {', '.join(_TRIALS)}.",
        "Plays the same battle from the same seed, alone or in a batch.",
        f"Runs as plain Python. Without {PLAIN_SWITCH} it would be compiled, and much faster."
        if loaded.is_plain
        else "Compiles, and plays the same battles compiled and as plain Python.",
    ]


def _trial(rules: str, blue: str, red: str, changes: dict[str, Any]) -> Match:
    return prepare(DATA / "trials" / _TRIALS[rules], rules, {"blue": blue, "red": red}, changes)


def _trials(doctrine: str) -> Iterator[Match]:
    """It first meets `random`, which leads it into odd places, and then itself."""
    for rules in _TRIALS:
        for goals in _GOALS:
            yield _trial(rules, doctrine, doctrine if goals else "random", goals)


def _check_plain_is_the_same(doctrine: str, name: str, workers: Workers) -> None:
    for rules in ("ft2", "fleet-book"):
        match = _trial(rules, doctrine, doctrine, {"turns": _TURNS_IN_BOTH_WAYS})
        ways = [Job(way, _SEED, 0, 1, 1) for way in (match, evolve(match, plain=True))]
        compiled, plain = (played for _, played in workers.play(ways))
        if not np.array_equal(compiled.rows, plain.rows) or compiled.tallies != plain.tallies:
            raise DoctrineError(
                f'Doctrine "{name}" plays differently compiled and as plain Python. Look for a '
                "whole number that outgrows 64 bits, or a global array that it changes."
            )
