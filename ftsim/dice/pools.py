"""Rolls, with every formula already worked out, as exact distributions."""

import math
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from icepool import Die

from ftsim.dice.outcome import Outcome

MOST_DICE = 100
_MOST_REROLLS = 40
_NEGLIGIBLE = 1e-10
_MOST_WORK = 1_500_000

# A die's result is several counts side by side in one integer, so that adding dice adds them all.
_WIDTH = 1 << 24
DAMAGE, PIERCING, KNOCK_OUT, BURN_OUT, BACKFIRE, _CHECKS = (_WIDTH**field for field in range(6))


class TooLargeError(Exception):
    """The roll has too many results to list."""


class Roll(NamedTuple):
    dice: int
    best: int
    first: tuple[int, ...]
    """What each face is worth."""
    again: tuple[int, ...]
    """What each face is worth on a re-roll."""
    reroll_on: tuple[int, ...]
    rerolls: int


def check_on(number: int) -> int:
    """A die's worth if it forces a threshold check that fails on `number` or more."""
    return _CHECKS * int(_WIDTH ** (number - 1)) if number else 0


def add(left: Die[int], right: Die[int]) -> Die[int]:
    if len(left) * len(right) > _MOST_WORK // 10:
        raise TooLargeError
    total: Die[int] = left + right
    return total


def times(count: int, die: Die[int]) -> Die[int]:
    total, work = Die([0]), 0
    for _ in range(count):
        work += len(total) * len(die)
        if work > _MOST_WORK:
            raise TooLargeError
        total = add(total, die)
    return total


@lru_cache(maxsize=4096)
def total_of(roll: Roll) -> Die[int]:
    die = _one_die(roll)
    if roll.best >= roll.dice:
        return times(roll.dice, die)
    if (len(die) * roll.dice) ** 2 * roll.best > _MOST_WORK:
        raise TooLargeError
    # Dice are ranked by their damage, which is the lowest count in each result.
    ranked = sorted(die.outcomes(), key=lambda worth: (_count(worth, DAMAGE), worth))
    lead = _CHECKS * _WIDTH**7
    ranks = Die({rank * lead + worth: die.quantity(worth) for rank, worth in enumerate(ranked)})
    best: Die[int] = ranks.highest(roll.dice, roll.best) % lead
    return best


def _one_die(roll: Roll) -> Die[int]:
    """A face that earns a re-roll is followed until the chance of getting there is negligible."""
    rerolled = {face - 1 for face in roll.reroll_on}
    chance = len(rerolled) / len(roll.first)
    needed = math.log(_NEGLIGIBLE) / math.log(chance) if 0 < chance < 1 else math.inf
    depth = math.ceil(min(roll.rerolls, needed)) if rerolled else 0
    if depth > _MOST_REROLLS:
        raise TooLargeError
    later: Die[int] = Die([0])
    for faces in [roll.again] * depth + [roll.first]:
        if len(later) * len(rerolled) > _MOST_WORK // 100:
            raise TooLargeError
        later = Die([later + worth if at in rerolled else worth for at, worth in enumerate(faces)])
    return later


def _count(worth: int, unit: int) -> int:
    return worth // unit % _WIDTH


def chances_of(die: Die[int]) -> dict[int, Fraction]:
    return {result: Fraction(ways, die.denominator()) for result, ways in die.items()}


def damage_in(worth: int) -> int:
    return _count(worth, DAMAGE)


def outcome_of(worth: int, burn_out_dice: int) -> Outcome:
    checks = (number for number in range(1, 7) if _count(worth, check_on(number)))
    return Outcome(
        armour=_count(worth, DAMAGE),
        hull=_count(worth, PIERCING),
        knock_out=_count(worth, KNOCK_OUT) > 0,
        threshold_check=next(checks, 0) if worth >= _CHECKS else 0,
        burn_out=_count(worth, BURN_OUT) >= burn_out_dice,
        backfire=_count(worth, BACKFIRE) > 0,
    )
