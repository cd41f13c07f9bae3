"""Thousands of ship-turns a second on one core, for random fleets that nothing was tuned to.

Each battle lasts up to 10 turns. Plain Python is `charge`, not compiled, for up to 4.
"""

from itertools import product
from random import Random

from attrs import evolve

from tests.benchmark.timing import engine, speed
from tests.engine import fleets
from tests.engine.battles import match_of

DOCTRINES = ("charge", "range-keeper", "admiral")
HEADINGS = ("Rules", "Arms", "A side", *DOCTRINES, "plain Python")
ARMS = {"guns": ("odd guns",), "fighters": ("fighters",), "missiles": ("missiles",)}


def cell(rules, arms, size, doctrine, plain=False):
    random = Random(f"{fleets.edition_of(rules)} {arms} {size}")
    turns = 4 if plain else 10
    match = match_of(fleets.battle(random, rules, size, ARMS[arms], doctrine, gap=36, turns=turns))
    thousands = speed(engine(evolve(match, plain=plain), 0.02), 1 if plain else 3).ship_turns / 1000
    return f"{thousands:,.{int(thousands < 10)}f}"


def measure():
    for rules, arms, size in product(("ft2", "ft3-alt", "fleet-book"), ARMS, (1, 6, 30, 200)):
        compiled = [cell(rules, arms, size, doctrine) for doctrine in DOCTRINES]
        plain = cell(rules, arms, size, "charge", True)
        yield rules, arms, str(size), *compiled, plain
