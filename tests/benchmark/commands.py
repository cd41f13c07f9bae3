"""Seconds by the wall clock: the command line, then the Python function in a running program.

The fleets are random, with guns, fighters and missiles, and nothing was tuned to them. A matchup is
200 battles, or 20 at 200 a side. Everything is compiled beforehand.
"""

from copy import deepcopy
from itertools import islice
from pathlib import Path
from random import Random

import tomli_w

import ftsim
from tests.benchmark.processes import command, empty_folder, seconds_to
from tests.engine import fleets

RULES = ("ft2", "ft3-alt", "fleet-book", "continuum")
HEADINGS = ("Command", "Input", *RULES)
_DISTANCES = "sides.blue.ships[0].at[1]=-40:-10:10"


def write_files(rules, size):
    """A scenario, and a study of it."""
    random = Random(f"commands {fleets.edition_of(rules)} {size}")
    scenario = deepcopy(fleets.battle(random, rules, size, fleets.EVERYTHING, gap=36, turns=10))
    for system in (each for design in scenario["designs"].values() for each in design["systems"]):
        if rules == "continuum" and system["type"].endswith("-missile"):  # it has no such warheads
            system["type"] = "er-missile"
    study = {"command": "compare", "scenario": "fleets.toml", "set": {"turns": 5}}
    Path("fleets.toml").write_text(tomli_w.dumps(scenario), encoding="utf-8")
    designs = dict(islice(scenario["designs"].items(), max(2, min(size, 10))))
    Path("ships.toml").write_text(tomli_w.dumps({"rules": rules, "designs": designs}), "utf-8")
    Path("study.toml").write_text(tomli_w.dumps(study), encoding="utf-8")


def questions(rules, size):
    """Each command with its input's size, its argument and its options."""
    n, fleet = {"n": 200 if size < 200 else 20}, f"{size} a side"
    yield "run", fleet, "fleets.toml", n
    yield "check", fleet, "fleets.toml", {}
    if size == 200:
        return
    entrants = {"doctrines": ["charge", "range-keeper"], "out": "rows", "overwrite": True}
    yield "tournament", fleet, "fleets.toml", n | entrants
    yield "report", fleet, "rows", {}
    yield "compare", fleet, "fleets.toml", n | {"set": "turns=5"}
    yield "sweep", fleet, "fleets.toml", n | {"vary": _DISTANCES, "why": True}
    yield "balance", fleet, "fleets.toml", n | {"vary": _DISTANCES}
    yield "rerun", fleet, "study.toml", n
    search = {"doctrines": "blue=range-keeper", "generations": 2, "n": 10, "fresh": 100}
    yield "tune", fleet, "fleets.toml", search | {"overwrite": True}
    weapon = "a-battery" if rules.startswith("ft") else "beam-3"
    token = {"doctrines": "charge", "n": 12 * min(size, 10)}
    yield "league", f"{max(2, min(size, 10))} designs", "ships.toml", token | {"n": 24}
    yield "price", f"-n {token['n']}", weapon, token | {"rules": rules}
    yield "odds", f"{size} firing", weapon, {"rules": rules, "count": size}
    topic = "weapons" if size == 1 else "designs"
    yield "list", topic, topic, {"rules": rules}
    if size == 1:
        yield "new", "a scenario", "scenario", {"rules": rules}


def flags(options):
    for key, values in options.items():
        flag = {"n": "-n", "doctrines": "--doctrine"}.get(key, f"--{key}")
        for value in values if isinstance(values, list) else [values]:
            yield from [flag] if value is True else [flag, value]


def call(name, argument, options):
    answer = getattr(ftsim, name)(argument, **options)
    if name == "new":
        Path(answer.path).unlink()


def measure():
    with empty_folder():
        for rules in RULES:
            write_files(rules, 2)
            for name, _, argument, options in questions(rules, 1):
                call(name, argument, options)
    rows = {}
    for size in (1, 30, 200):
        for rules in RULES:
            with empty_folder():
                write_files(rules, size)
                for name, about, argument, options in questions(rules, size):
                    inside = seconds_to(call, name, argument, options)
                    outside = seconds_to(command, name, argument, *flags(options))
                    rows.setdefault(name, {}).setdefault(about, [])
                    rows[name][about].append(f"{outside:.1f} / {inside:.2f}")
    for name, inputs in rows.items():
        for about, cells in inputs.items():
            yield f"`{name}`", about, *cells
