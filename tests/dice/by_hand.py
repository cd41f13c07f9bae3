"""Dice worked out the slow, obvious way, to check the tables against."""

from collections import Counter
from fractions import Fraction
from itertools import product
from pathlib import Path

from ftsim.tools.odds import odds

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
D6 = range(1, 7)
BEAM_DIE = [(0, 0, 0, 1, 1, 2), (0, 0, 0, 0, 1, 2), (0, 0, 0, 0, 1, 1), (0, 0, 0, 0, 0, 1)]


def throws(score, *sides):
    """The chance of each value of `score`, over every throw of dice with these sides."""
    results = Counter(score(*faces) for faces in product(*(range(1, n + 1) for n in sides)))
    return {result: Fraction(ways, results.total()) for result, ways in results.items()}


def added(*spreads):
    total = {0: Fraction(1)}
    for spread in spreads:
        sums = Counter()
        for (left, p), (right, q) in product(total.items(), spread.items()):
            sums[left + right] += p * q
        total = dict(sums)
    return total


def then(spread, follow):
    """Each result of `spread` leads to the spread that `follow` gives for it."""
    total = Counter()
    for result, chance in spread.items():
        for outcome, inner in follow(result).items():
            total[outcome] += chance * inner
    return {outcome: chance for outcome, chance in total.items() if chance}


def mean(spread):
    return sum(result * chance for result, chance in spread.items())


def shot(weapon, rules, distance, **options):
    return odds(weapon, rules, range=distance, **options).exact
