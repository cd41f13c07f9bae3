"""Rolls, with every formula already worked out, as exact distributions."""

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from icepool import Die

from ftsim.dice.outcome import Outcome

MOST_DICE = 100
_MOST_REROLLS = 50
_RAREST = 10**13
"""Endless re-rolls are followed until they are this unlikely."""
_MOST_WORK = 2_500_000
_MOST_BITS = 600
"""Longer weights are rounded, to some forty digits, since they make sums crawl."""

# A die's result is several counts side by side in one integer, so that adding dice adds them all.
_WIDTH = 1 << 64
DAMAGE, PIERCING, KNOCK_OUT, BURN_OUT, BACKFIRE, TRIGGER, _CHECKS = (
    1 << 64 * field for field in range(7)
)
_ABOVE_ALL = _CHECKS << 64 * 6


class TooLargeError(Exception):
    """The roll has too many results to list."""


class Roll(NamedTuple):
    dice: int
    first: tuple[int, ...]
    """What each face is worth."""
    weights: tuple[int, ...]
    """How likely each face is on the first throw."""
    keep: int = MOST_DICE
    """How many dice count: the best or, if this is negative, the worst."""
    again: tuple[int, ...] = ()
    """What each face is worth on a re-roll."""
    reroll_on: tuple[int, ...] = ()
    rerolls: int = 0


def check_on(number: int) -> int:
    """A die's worth if it forces a threshold check that fails on `number` or more."""
    return _CHECKS << 64 * (number - 1) if number else 0


def count_in(worth: int, unit: int) -> int:
    return worth // unit % _WIDTH


def total_in(worth: int) -> int:
    return count_in(worth, DAMAGE) + count_in(worth, PIERCING)


def with_total(worth: int, total: int) -> int:
    """What pierces armour still does, as far as the new total allows."""
    piercing = count_in(worth, PIERCING)
    effects = worth - count_in(worth, DAMAGE) - piercing * PIERCING
    return effects + min(piercing, total) * PIERCING + max(0, total - piercing) * DAMAGE


def outcome_of(worth: int, burn_out_dice: int) -> Outcome:
    if worth < KNOCK_OUT:
        return Outcome(worth % _WIDTH, worth // _WIDTH)
    return Outcome(
        armour=count_in(worth, DAMAGE),
        hull=count_in(worth, PIERCING),
        knock_out=count_in(worth, KNOCK_OUT) > 0,
        threshold_check=next((n for n in range(1, 7) if count_in(worth, check_on(n))), 0),
        burn_out=count_in(worth, BURN_OUT) >= burn_out_dice,
        backfire=count_in(worth, BACKFIRE) > 0,
    )


class Sums:
    """Adds up and mixes dice, and gives up once that is too much work."""

    def __init__(self) -> None:
        self._work = 0
        self._multiples: dict[int, list[Die[int]]] = {}

    def charge(self, work: int) -> None:
        self._work += work
        if self._work > _MOST_WORK:
            raise TooLargeError

    def add(self, left: Die[int], right: Die[int]) -> Die[int]:
        self.charge(len(left) * len(right) + 50)
        return _trimmed(left + right)

    def times(self, count: int, die: Die[int]) -> Die[int]:
        multiples = self._multiples.setdefault(id(die), [NOTHING, die])
        while len(multiples) <= count:
            # Totals only grow, so a hopeless sum can be given up at once.
            if (count - len(multiples)) * len(multiples[-1]) * len(die) > _MOST_WORK // 3:
                raise TooLargeError
            multiples.append(self.add(multiples[-1], die))
        return multiples[count]

    def mix(self, branches: Iterable[tuple[Die[int], Fraction | int]]) -> Die[int]:
        """One of several dice, each as likely as its weight."""
        dice, weights = zip(*branches, strict=True)
        self.charge(5 * sum(map(len, dice)))
        scale = math.lcm(*(weight.denominator for weight in weights))
        mixed = Die(dice, times=[int(weight * scale) for weight in weights]).simplify()
        return _shortened(mixed)


NOTHING: Die[int] = Die([0])


def _shortened(die: Die[int]) -> Die[int]:
    bits = die.denominator().bit_length()
    if bits <= _MOST_BITS:
        return die
    return Die({worth: ways >> bits - _MOST_BITS // 4 for worth, ways in die.items()})


def _trimmed(die: Die[int]) -> Die[int]:
    """Results too rare to matter count as the highest of the rest. A blank keeps its chance."""
    die = _shortened(die)
    least = die.denominator() // (_RAREST * 10)
    kept = {worth: ways for worth, ways in die.items() if ways > least or not total_in(worth)}
    if len(kept) == len(die):
        return die
    kept[max(kept, key=total_in)] += die.denominator() - sum(kept.values())
    return Die(kept)


@lru_cache(maxsize=4096)
def total_of(roll: Roll) -> Die[int]:
    sums = Sums()
    die, keep = _one_die(roll._replace(dice=1, keep=1)), abs(roll.keep)
    if keep >= roll.dice:
        return sums.times(roll.dice, die)
    sums.charge((len(die) * roll.dice * keep) ** 2)
    ranked = sorted(die.outcomes(), key=lambda worth: (total_in(worth), worth))
    ranks = Die({at * _ABOVE_ALL + worth: die.quantity(worth) for at, worth in enumerate(ranked)})
    kept = ranks.highest(roll.dice, keep) if roll.keep > 0 else ranks.lowest(roll.dice, keep)
    return _trimmed(kept % _ABOVE_ALL)


def depth_of(roll: Roll) -> int:
    """How many re-rolls of one die are followed."""
    chance = len(roll.reroll_on) / len(roll.first)
    needed = math.log(_RAREST, 1 / chance) if 0 < chance < 1 else math.inf
    depth = math.ceil(min(roll.rerolls, needed)) if roll.reroll_on else 0
    if depth > _MOST_REROLLS:
        raise TooLargeError
    return depth


@lru_cache(maxsize=4096)
def _one_die(roll: Roll) -> Die[int]:
    rerolled, depth = {face - 1 for face in roll.reroll_on}, depth_of(roll)
    sums, later = Sums(), NOTHING
    for faces, weights in [(roll.again, 1)] * depth + [(roll.first, roll.weights)]:
        sums.charge(20 * len(later) * len(rerolled))
        results = [later + worth if at in rerolled else worth for at, worth in enumerate(faces)]
        later = Die(results, times=weights)
    return later


def chances_of(die: Die[int]) -> dict[int, Fraction]:
    return {result: Fraction(ways, die.denominator()) for result, ways in die.items()}
